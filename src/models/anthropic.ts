import Anthropic from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Usage } from '../core/cost';
import { classifyError, provesUnusable } from './anthropic-errors';
import { type ModelProvider, type ModelRequest, type Reply, replyBlock } from './model';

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
  return {
    async check(model) {
      try {
        await client.models.retrieve(model, {}, { timeout: 15_000 });
        return undefined;
      } catch (error) {
        return provesUnusable(error, model) ? classifyError(error, client.baseURL, false).message : undefined;
      }
    },

    async send(request, signal) {
      const seen: { usage: Anthropic.Usage | null } = { usage: null };
      try {
        const headers = { 'x-gauntlet-step': request.step };
        const stream = client.messages.stream(toParameters(request), { signal, headers });
        stream.on('streamEvent', (_, snapshot) => (seen.usage = snapshot.usage));
        return toReply(await stream.finalMessage(), request);
      } catch (error) {
        const usage = seen.usage && toUsage(seen.usage, request);
        return { kind: 'failure', ...classifyError(error, client.baseURL, usage !== null), usage };
      }
    },
  };
}

function toParameters(request: ModelRequest): Anthropic.MessageStreamParams {
  const cache_control = { type: 'ephemeral', ttl: request.longLived ? '1h' : '5m' } as const;
  const last = request.messages.at(-1);
  return {
    model: request.model,
    max_tokens: request.roomy ? 128_000 : 64_000,
    thinking: { type: 'adaptive', display: 'summarized' },
    output_config: { effort: request.effort },
    system: [{ type: 'text', text: request.system, cache_control }],
    tools: request.tools.map(({ name, description, schema, strict }) => ({
      name,
      description,
      input_schema: { ...(strict ? transformJSONSchema(schema) : schema), type: 'object' },
      ...(strict && { strict }),
    })),
    messages: request.messages.map((message) => {
      if (message !== last || message.role !== 'user') return message;
      const end = message.content.at(-1);
      return { ...message, content: message.content.map((b) => (b === end ? { ...b, cache_control } : b)) };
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
