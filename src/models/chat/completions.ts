import type OpenAI from 'openai';
import * as z from 'zod';
import { zeroTokens } from '../../core/run/cost';
import type { Attempt } from '../api';
import {
  dataUrl,
  nativeOf,
  parseArguments,
  replyOf,
  textIn,
  toolCall,
  withNative,
  withPicturesApart,
} from '../blocks';
import type { Message, ModelRequest, Reply, ReplyBlock } from '../model';
import { splitInput } from '../openai/responses';

/** The fields in which servers send their thinking. It goes back in the one that it came in. */
const thinkingFields = ['reasoning_content', 'reasoning', 'reasoning_text'] as const;

/** A piece of a reply. Servers leave out much that OpenAI always sends, and add fields of their own. */
const delta = z.looseObject({
  content: z.string().nullish(),
  refusal: z.string().nullish(),
  reasoning_details: z
    .array(z.looseObject({ index: z.int().optional(), text: z.string().nullish() }))
    .nullish(),
  tool_calls: z
    .array(
      z.object({
        index: z.int().nullish(),
        id: z.string().nullish(),
        function: z.object({ name: z.string().nullish(), arguments: z.unknown().optional() }).optional(),
        extra_content: z.unknown().optional(),
      }),
    )
    .nullish(),
});

interface Gathered {
  text: string;
  refusal: string;
  thinking: Record<string, string>;
  details: NonNullable<z.infer<typeof delta>['reasoning_details']>;
  calls: {
    index: number | null | undefined;
    id: string | undefined;
    name: string;
    json: string;
    extra: unknown;
  }[];
}

const stops: Partial<Record<string, Reply['stop']>> = {
  length: 'cut-off',
  content_filter: 'refused',
  error: 'malformed',
};

/** One request to a Chat Completions server. It names no limit on the reply, since a local model's context may be small. */
export async function askCompletions(client: OpenAI, attempt: Attempt): Promise<Reply> {
  const { request, features, signal, headers, onUsage } = attempt;
  const effort = request.effort === 'xhigh' || request.effort === 'max' ? 'high' : request.effort;
  const stream = await client.chat.completions.create(
    {
      model: request.model,
      stream: true,
      stream_options: { include_usage: true },
      messages: [
        { role: 'system', content: request.system },
        ...request.messages.flatMap((message) => toMessages(message, attempt)),
      ],
      tools: request.tools.map(({ name, description, schema }) => ({
        type: 'function',
        function: { name, description, parameters: schema },
      })),
      ...(features.effort && { reasoning_effort: effort }),
    },
    { signal, headers },
  );

  const reply: Gathered = { text: '', refusal: '', thinking: {}, details: [], calls: [] };
  let [usage, finish] = [zeroTokens, ''];
  for await (const chunk of stream as AsyncIterable<Partial<OpenAI.ChatCompletionChunk>>) {
    if (chunk.usage)
      usage = splitInput(
        chunk.usage.prompt_tokens,
        chunk.usage.completion_tokens,
        chunk.usage.prompt_tokens_details,
      );
    onUsage(usage);
    const [choice] = chunk.choices ?? [];
    gather(reply, delta.parse(choice?.delta ?? {}));
    finish = choice?.finish_reason ?? finish;
  }
  if (finish === '') throw new Error('The stream ended early.');
  const stop = reply.refusal === '' ? (stops[finish] ?? 'finished') : 'refused';
  return replyOf(toBlocks(reply, request), { stop, explanation: reply.refusal || null, usage });
}

function gather(reply: Gathered, piece: z.infer<typeof delta>): void {
  reply.text += piece.content ?? '';
  reply.refusal += piece.refusal ?? '';
  for (const field of thinkingFields)
    if (typeof piece[field] === 'string')
      reply.thinking[field] = (reply.thinking[field] ?? '') + piece[field];
  for (const detail of piece.reasoning_details ?? []) {
    const last = reply.details.at(-1);
    if (last && detail.type === 'reasoning.text' && last.type === detail.type && last.index === detail.index)
      Object.assign(last, detail, { text: (last.text ?? '') + (detail.text ?? '') });
    else reply.details.push(detail);
  }
  for (const { index, id, function: given, extra_content: extra } of piece.tool_calls ?? []) {
    // Some servers number every call 0, and some number none. A new id, or a name with no id, then starts the next.
    const open = reply.calls.findLast((call) => call.index === index);
    const isNext =
      !open ||
      (id
        ? id !== open.id
        : Boolean(given?.name) && parseArguments(open.json) !== undefined && open.json !== '');
    const call = isNext ? { index, id: id ?? undefined, name: '', json: '', extra } : open;
    if (isNext) reply.calls.push(call);
    call.name ||= given?.name ?? '';
    call.extra ??= extra;
    const json = given?.arguments ?? '';
    call.json += typeof json === 'string' ? json : JSON.stringify(json);
  }
}

function toBlocks({ text, thinking, details, calls }: Gathered, request: ModelRequest): ReplyBlock[] {
  const kept = { ...thinking, ...(details.length > 0 && { reasoning_details: details }) };
  const thought = withNative(
    { type: 'thinking', thinking: Object.values(thinking)[0] ?? '', signature: '' },
    request,
    kept,
  );
  return [
    ...(Object.keys(kept).length > 0 ? [thought] : []),
    { type: 'text', text },
    ...calls.map(({ id, name, json, extra }, index) => {
      const isFirstOfId = calls.findIndex((other) => other.id === id) === index;
      const call = toolCall(request, isFirstOfId ? id : undefined, name, parseArguments(json));
      return extra === undefined ? call : withNative(call, request, { extra_content: extra });
    }),
  ];
}

function toMessages(message: Message, { request, features }: Attempt): OpenAI.ChatCompletionMessageParam[] {
  const extras = (block: ReplyBlock | undefined) => block && (nativeOf(block, request) as object | undefined);
  if (message.role === 'assistant') {
    const calls = message.content
      .filter((block) => block.type === 'tool_use')
      .map((call) => ({
        ...extras(call),
        id: call.id,
        type: 'function' as const,
        function: { name: call.name, arguments: JSON.stringify(call.input) },
      }));
    const thought = features.thinking ? message.content.find(({ type }) => type === 'thinking') : undefined;
    return [
      {
        ...extras(thought),
        role: 'assistant',
        content: textIn(message.content),
        ...(calls.length > 0 && { tool_calls: calls }),
      },
    ];
  }
  const { results, rest } = withPicturesApart(message.content);
  const content = rest.every(({ type }) => type === 'text')
    ? textIn(rest)
    : rest.map((part) =>
        part.type === 'text' ? part : ({ type: 'image_url', image_url: { url: dataUrl(part) } } as const),
      );
  return [
    ...results.map(({ id, text }) => ({ role: 'tool' as const, tool_call_id: id, content: text })),
    ...(rest.length > 0 ? [{ role: 'user' as const, content }] : []),
  ];
}
