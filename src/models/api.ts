import type { Usage } from '../core/run/cost';
import { diagnose, diagnoseSilence, type Refusal, refusalIn } from './failures';
import { allFeatures, type Features, lessAfter } from './features';
import {
  cannotSee,
  failure,
  type ModelProvider,
  type ModelRequest,
  type OfferedModel,
  type Reply,
  withoutPictures,
} from './model';

/** What differs between the HTTP APIs. `providerOver` adds all that is the same. */
export interface Api {
  baseUrl: string;
  /** Whether the server is not the vendor's own, and so may lack anything. */
  isCustom: boolean;
  /** Makes one request, and throws what its SDK throws. It calls `onUsage` once the reply has begun, and as it goes on. */
  ask: (attempt: Attempt) => Promise<Reply>;
  list?: () => Promise<OfferedModel[]>;
  /** Throws if the key or the model is wrong. It must cost nothing. */
  lookUp?: (model: string) => Promise<unknown>;
  /** For an SDK whose errors have another shape than Anthropic's and OpenAI's. */
  refusalIn?: (error: unknown) => Refusal | undefined;
  /** What to tell the user if the server does not know the address. */
  notFoundHint?: string | undefined;
}

export interface Attempt {
  request: ModelRequest;
  features: Features;
  maxTokens: number;
  signal: AbortSignal;
  headers: Record<string, string>;
  onUsage: (usage: Usage) => void;
}

export const lookUpMs = 15_000;

/** A provider that asks for less when a server refuses a feature, and remembers what each model takes. */
export function providerOver(api: Api): ModelProvider {
  const known = new Map<string, Features>();
  const answered = new Set<string>();
  const refusalOf = api.refusalIn ?? refusalIn;

  return {
    list: async () => (await api.list?.()) ?? [],

    async check(model) {
      try {
        await api.lookUp?.(model);
        return undefined;
      } catch (error) {
        const refusal = refusalOf(error);
        if (!refusal) return diagnoseSilence(error, api.baseUrl, false).message;
        // A gateway need not list models, so most failures to look one up prove nothing.
        const { badKey, message } = diagnose(refusal);
        return badKey ||
          (refusal.status === 404 &&
            refusal.message.includes(model) &&
            !refusal.message.includes(`/${model}`))
          ? message
          : undefined;
      }
    },

    async send(request, signal, onNotice) {
      const { model, step } = request;
      // What a guess drops is only kept once the server has taken the request without it.
      let features = known.get(model) ?? allFeatures;
      const dropped: string[] = [];
      for (;;) {
        if (request.needsPictures && !features.pictures) return cannotSee(model);
        const seen: { usage: Usage | null } = { usage: null };
        const maxTokens = Math.min(
          request.roomy ? 128_000 : 64_000,
          features.maxTokens,
          request.maxOutput ?? Infinity,
        );
        try {
          const reply = await api.ask({
            request: features.pictures
              ? request
              : { ...request, messages: withoutPictures(request.messages) },
            features,
            maxTokens,
            signal,
            headers: { 'x-gauntlet-step': step },
            onUsage: (usage) => (seen.usage = usage),
          });
          if (dropped.length > 0 && JSON.stringify(known.get(model)) !== JSON.stringify(features)) {
            onNotice?.(`${model} does not take ${dropped.join(', ')}, so the run does without.`);
            known.set(model, features);
          }
          answered.add(model);
          return reply;
        } catch (error) {
          const { usage } = seen;
          if (signal.aborted) return failure('aborted', 'The request was stopped.', usage);
          const refusal = refusalOf(error);
          if (!refusal)
            return { kind: 'failure', ...diagnoseSilence(error, api.baseUrl, usage !== null), usage };
          const less = usage
            ? undefined
            : lessAfter(refusal, features, maxTokens, api.isCustom && !answered.has(model));
          if (!less) return { kind: 'failure', ...diagnose(refusal, api.notFoundHint), usage };
          features = less.features;
          dropped.push(less.dropped);
        }
      }
    },
  };
}
