import type Anthropic from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { Usage } from '../../core/run/cost';
import type { Attempt } from '../api';
import { replyOf } from '../blocks';
import { type ModelRequest, type Reply, replyBlock, type ReplyBlock, type ToolDefinition } from '../model';

/** The Messages API, which Anthropic, Bedrock and Vertex all speak. */

/** Options for each of their clients. Retries are the caller's, so that all agents back off together. */
export const quietClient = { maxRetries: 0, logLevel: 'off', openTelemetry: false } as const;

export async function askClaude(
  messages: Pick<Anthropic.Messages, 'stream'>,
  attempt: Attempt,
): Promise<Reply> {
  const { request, signal, headers, onUsage } = attempt;
  const stream = messages.stream(toParameters(attempt), { signal, headers });
  stream.on('streamEvent', (_, snapshot) => onUsage(toUsage(snapshot.usage, request)));
  return toReply(await stream.finalMessage(), request);
}

function toParameters({ request, features, maxTokens }: Attempt): Anthropic.MessageStreamParams {
  const cached =
    features.caching &&
    ({ cache_control: { type: 'ephemeral', ttl: request.longLived ? '1h' : '5m' } } as const);
  const { messages } = request;
  // Thinking without a signature came from another provider.
  const belongs = (block: ReplyBlock) =>
    block.type === 'thinking'
      ? features.thinking && block.signature !== ''
      : block.type !== 'redacted_thinking' || features.thinking;
  return {
    model: request.model,
    max_tokens: maxTokens,
    ...(features.thinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(features.effort && { output_config: { effort: request.effort } }),
    system: [{ type: 'text', text: request.system, ...cached }],
    tools: request.tools.map(({ name, description, schema, strict }) => ({
      name,
      description,
      input_schema: { ...(strict ? strictFormOf(schema) : schema), type: 'object' },
      ...(strict && features.strictTools && { strict }),
    })),
    messages: messages.map((message) => {
      if (message.role === 'assistant') {
        const content = message.content.filter(belongs);
        return {
          ...message,
          content: content.map((block) => (block.native ? { ...block, native: undefined } : block)),
        };
      }
      const end = message === messages.at(-1) ? message.content.at(-1) : undefined;
      return end ? { ...message, content: message.content.with(-1, { ...end, ...cached }) } : message;
    }),
  };
}

type Schema = ToolDefinition['schema'];
const strictForms = new WeakMap<Schema, Schema>();

/** Every turn of a conversation sends the same schema, so it is converted once. */
function strictFormOf(schema: Schema): Schema {
  const form = strictForms.get(schema) ?? transformJSONSchema(schema);
  strictForms.set(schema, form);
  return form;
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

const replyContent = replyBlock.array();

function toReply(message: Anthropic.Message, request: ModelRequest): Reply {
  const content = replyContent.safeParse(message.content);
  return replyOf(content.data ?? [], {
    stop: (content.success ? stops[message.stop_reason ?? ''] : undefined) ?? 'malformed',
    explanation: message.stop_details?.explanation ?? message.stop_details?.category ?? null,
    usage: toUsage(message.usage, request),
  });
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
