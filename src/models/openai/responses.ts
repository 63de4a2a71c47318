import { createHash } from 'node:crypto';
import type OpenAI from 'openai';
import { type Usage, zeroTokens } from '../../core/run/cost';
import type { Attempt } from '../api';
import { dataUrl, nativeOf, parseArguments, partsOf, replyOf, toolCall, withNative } from '../blocks';
import { RefusalError } from '../failures';
import type { ImageBlock, Message, ModelRequest, Reply, ReplyBlock, TextBlock } from '../model';

type Input = OpenAI.Responses.ResponseInputItem;
type Output = OpenAI.Responses.ResponseOutputItem;

/** One request to the Responses API. OpenAI stores nothing: each request carries the whole conversation. */
export async function askResponses(client: OpenAI, attempt: Attempt): Promise<Reply> {
  const { request, features, maxTokens, signal, headers, onUsage } = attempt;
  const reasoning = {
    ...(features.effort && { effort: request.effort }),
    ...(features.thinking && { summary: 'auto' as const }),
  };
  const stream = await client.responses.create(
    {
      model: request.model,
      stream: true,
      store: false,
      instructions: request.system,
      input: request.messages.flatMap((message) => toInput(message, request)),
      tools: request.tools.map(({ name, description, schema }) => ({
        type: 'function',
        name,
        description,
        parameters: schema,
        strict: false,
      })),
      max_output_tokens: maxTokens,
      ...(Object.keys(reasoning).length > 0 && { reasoning, include: ['reasoning.encrypted_content'] }),
      ...(features.caching && {
        prompt_cache_key: createHash('sha256').update(request.system).digest('hex').slice(0, 32),
      }),
    },
    { signal, headers },
  );

  // An item is whole only in its own last event.
  const items: Output[] = [];
  for await (const event of stream) {
    if (event.type === 'response.output_item.added') onUsage(zeroTokens);
    if (event.type === 'response.output_item.done') items.push(event.item);
    if (event.type === 'error' || event.type === 'response.failed') {
      const { code, message } = (event.type === 'error' ? event : event.response.error) ?? {};
      throw new RefusalError({
        status: undefined,
        kind: code ?? '',
        message: message ?? 'It failed.',
        retryAfterMs: null,
      });
    }
    if (event.type === 'response.completed' || event.type === 'response.incomplete')
      return toReply(event.response, items, request);
  }
  throw new Error('The stream ended early.');
}

function toInput(message: Message, request: ModelRequest): Input[] {
  if (message.role === 'assistant') return message.content.flatMap((block) => fromReply(block, request));
  const toPart = (block: TextBlock | ImageBlock) =>
    block.type === 'text'
      ? ({ type: 'input_text', text: block.text } as const)
      : ({ type: 'input_image', image_url: dataUrl(block), detail: 'auto' } as const);
  const told = message.content.filter((block) => block.type !== 'tool_result');
  const results = message.content.flatMap((block): Input[] =>
    block.type === 'tool_result'
      ? [{ type: 'function_call_output', call_id: block.tool_use_id, output: partsOf(block).map(toPart) }]
      : [],
  );
  return told.length > 0 ? [...results, { role: 'user', content: told.map(toPart) }] : results;
}

function fromReply(block: ReplyBlock, request: ModelRequest): Input[] {
  const native = nativeOf(block, request) as Input | undefined;
  if (block.type === 'tool_use') {
    const made = { type: 'function_call', name: block.name, arguments: JSON.stringify(block.input) } as const;
    return [{ ...made, ...(native as Partial<typeof made> | undefined), call_id: block.id }];
  }
  if (native) return [native];
  return block.type === 'text' ? [{ role: 'assistant', content: block.text }] : [];
}

function toReply(
  response: OpenAI.Responses.Response,
  items: readonly Output[],
  request: ModelRequest,
): Reply {
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
  const refusal = parts.find((part) => part.type === 'refusal')?.refusal;
  const reason = response.incomplete_details?.reason;
  const isRefused = refusal !== undefined || reason === 'content_filter';
  return replyOf(
    items.flatMap((item) => toBlock(item, request) ?? []),
    {
      stop: isRefused ? 'refused' : response.status === 'incomplete' ? 'cut-off' : 'finished',
      explanation: refusal ?? reason ?? null,
      usage: toUsage(response.usage),
    },
  );
}

function toBlock(item: Output, request: ModelRequest): ReplyBlock | undefined {
  switch (item.type) {
    case 'reasoning': {
      const block = {
        type: 'thinking',
        thinking: item.summary.map(({ text }) => text).join('\n\n'),
        signature: '',
      } as const;
      // Without its content, the server would look the item up by its id, and it has stored none.
      return item.encrypted_content ? withNative(block, request, item) : block;
    }
    case 'message': {
      const text = item.content.flatMap((part) => (part.type === 'output_text' ? part.text : [])).join('');
      return withNative({ type: 'text', text }, request, item);
    }
    case 'function_call':
      return withNative(toolCall(request, item.call_id, item.name, parseArguments(item.arguments)), request, {
        id: item.id,
      });
    default:
      return undefined;
  }
}

/** OpenAI's count of input includes what was read from the cache and written to it. */
export function splitInput(
  input: number,
  output: number,
  details?: { cached_tokens?: number; cache_write_tokens?: number } | null,
): Usage {
  const [cacheRead, cacheWrite5m] = [details?.cached_tokens ?? 0, details?.cache_write_tokens ?? 0];
  return {
    ...zeroTokens,
    input: Math.max(0, input - cacheRead - cacheWrite5m),
    output,
    cacheRead,
    cacheWrite5m,
  };
}

function toUsage(usage: Partial<OpenAI.Responses.ResponseUsage> | undefined): Usage {
  return splitInput(usage?.input_tokens ?? 0, usage?.output_tokens ?? 0, usage?.input_tokens_details);
}
