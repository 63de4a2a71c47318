import Anthropic from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Usage } from '../core/run/cost';
import { efforts } from '../core/run/settings';
import { classifyError, provesUnusable, refusalIn } from './anthropic-errors';
import { allFeatures, type Features, lessAfter } from './features';
import {
  cannotSee,
  type ModelProvider,
  type ModelRequest,
  type OfferedModel,
  type Reply,
  replyBlock,
  type ReplyBlock,
  withoutPictures,
} from './model';

export interface AnthropicOptions {
  apiKey: string;
  baseUrl: string | undefined;
  /** How long a stream may be silent before it counts as dropped. */
  silenceMs?: number;
}

export function anthropicProvider({ apiKey, baseUrl, silenceMs }: AnthropicOptions): ModelProvider {
  // Naming each option keeps the SDK from looking for credentials or settings elsewhere. Retries are the caller's,
  // so that all agents back off together.
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: baseUrl ?? 'https://api.anthropic.com',
    maxRetries: 0,
    logLevel: 'off',
    openTelemetry: false,
    streamIdleTimeout: silenceMs,
  });
  const known = new Map<string, Features>();
  const answered = new Set<string>();

  return {
    async list() {
      const models: OfferedModel[] = [];
      for await (const { id, display_name, lifecycle, capabilities } of client.models.list(
        {},
        { timeout: 15_000 },
      )) {
        const supported = efforts.filter((effort) => !capabilities || capabilities.effort[effort]?.supported);
        if (lifecycle !== 'retired') models.push({ id, name: display_name || id, efforts: supported });
      }
      return models;
    },

    async check(model) {
      try {
        await client.models.retrieve(model, {}, { timeout: 15_000 });
        return undefined;
      } catch (error) {
        return provesUnusable(error, model) ? classifyError(error, client.baseURL, false).message : undefined;
      }
    },

    async send(request, signal, onNotice) {
      const { model, step } = request;
      // What a guess drops is only kept once the server has taken the request without it.
      let features = known.get(model) ?? allFeatures;
      const dropped: string[] = [];
      for (;;) {
        if (request.needsPictures && !features.pictures) return cannotSee(model);
        const seen: { usage: Anthropic.Usage | null } = { usage: null };
        const parameters = toParameters(request, features);
        try {
          const stream = client.messages.stream(parameters, { signal, headers: { 'x-gauntlet-step': step } });
          stream.on('streamEvent', (_, snapshot) => (seen.usage = snapshot.usage));
          const reply = toReply(await stream.finalMessage(), request);
          if (dropped.length > 0 && JSON.stringify(known.get(model)) !== JSON.stringify(features)) {
            onNotice?.(`${model} does not take ${dropped.join(', ')}, so the run does without.`);
            known.set(model, features);
          }
          answered.add(model);
          return reply;
        } catch (error) {
          const usage = seen.usage && toUsage(seen.usage, request);
          const refusal = usage ? undefined : refusalIn(error);
          const less =
            refusal === undefined
              ? undefined
              : lessAfter(
                  refusal,
                  features,
                  parameters.max_tokens,
                  baseUrl !== undefined && !answered.has(model),
                );
          if (!less)
            return { kind: 'failure', ...classifyError(error, client.baseURL, usage !== null), usage };
          features = less.features;
          dropped.push(less.dropped);
        }
      }
    },
  };
}

function toParameters(request: ModelRequest, features: Features): Anthropic.MessageStreamParams {
  const cached =
    features.caching &&
    ({ cache_control: { type: 'ephemeral', ttl: request.longLived ? '1h' : '5m' } } as const);
  const messages = features.pictures ? request.messages : withoutPictures(request.messages);
  // Thinking without a signature came from another provider.
  const belongs = (block: ReplyBlock) =>
    block.type === 'thinking'
      ? features.thinking && block.signature !== ''
      : block.type !== 'redacted_thinking' || features.thinking;
  return {
    model: request.model,
    max_tokens: Math.min(request.roomy ? 128_000 : 64_000, features.maxTokens),
    ...(features.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(features.effort && { output_config: { effort: request.effort } }),
    system: [{ type: 'text', text: request.system, ...cached }],
    tools: request.tools.map(({ name, description, schema, strict }) => ({
      name,
      description,
      input_schema: { ...(strict ? transformJSONSchema(schema) : schema), type: 'object' },
      ...(strict && features.strictTools && { strict }),
    })),
    messages: messages.map((message) => {
      if (message.role === 'assistant') return { ...message, content: message.content.filter(belongs) };
      const end = message === messages.at(-1) ? message.content.at(-1) : undefined;
      return {
        ...message,
        content: message.content.map((block) => (block === end ? { ...block, ...cached } : block)),
      };
    }),
  };
}

const stops: Partial<Record<string, Reply['stop']>> = {
  end_turn: 'finished',
  stop_sequence: 'finished',
  tool_use: 'finished',
  pause_turn: 'finished',
  max_tokens: 'cut-off',
  refusal: 'refused',
  model_context_window_exceeded: 'out-of-context',
  schema_enforcement_failed: 'malformed',
};

function toReply(message: Anthropic.Message, request: ModelRequest): Reply {
  const content = replyBlock.array().safeParse(message.content);
  return {
    kind: 'reply',
    // The API can send a blank text block, but refuses to take one back.
    content: (content.data ?? []).filter((block) => block.type !== 'text' || block.text.trim() !== ''),
    stop: (content.success ? stops[message.stop_reason ?? ''] : undefined) ?? 'malformed',
    explanation: message.stop_details?.explanation ?? message.stop_details?.category ?? null,
    usage: toUsage(message.usage, request),
  };
}

/** Gateways leave out parts of the usage. Cache writes that are not split are of the kind that was asked for. */
function toUsage(usage: Partial<Anthropic.Usage>, { longLived }: ModelRequest): Usage {
  const written = usage.cache_creation_input_tokens ?? 0;
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens ?? (longLived ? written : 0);
  return {
    input: usage.input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite5m: Math.max(0, written - cacheWrite1h),
    cacheWrite1h,
  };
}
