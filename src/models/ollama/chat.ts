import type { ChatRequest, Message as OllamaMessage, Ollama, Tool } from 'ollama/browser';
import * as z from 'zod';
import { messageOf } from '../../core/errors';
import { zeroTokens } from '../../core/run/cost';
import type { Attempt } from '../api';
import {
  callIn,
  estimateInput,
  nativeOf,
  picturesIn,
  replyOf,
  textIn,
  toolCall,
  withNative,
  withPicturesApart,
} from '../blocks';
import { RefusalError } from '../failures';
import type { Message, ModelRequest, Reply, ReplyBlock } from '../model';

/** By model, the context that it was last loaded with. It only grows, since each change makes Ollama load the model again. */
export type ContextSizes = Map<string, number>;

const replyTokens = 4096;
const usualContext = 131_072;

/** One request, with a context that is large enough for it. A prompt that does not fit the model is an error. */
export async function askOllama(client: Ollama, attempt: Attempt, sizes: ContextSizes): Promise<Reply> {
  const { request } = attempt;
  const { capabilities, model_info } = await client.show({ model: request.model });
  if (picturesIn(request.messages) > 0 && !capabilities.includes('vision'))
    throw new RefusalError({
      status: 400,
      kind: '',
      message: 'This model does not support images.',
      retryAfterMs: null,
    });
  const stated = Object.entries(model_info).find(([key]) => key.endsWith('.context_length'))?.[1] as unknown;
  const most = z.int().catch(usualContext).parse(stated);
  const needed = 2 ** Math.ceil(Math.log2(estimateInput(request) * 1.3 + replyTokens));

  for (let size = Math.max(needed, sizes.get(request.model) ?? 0); ; size *= 2) {
    sizes.set(request.model, Math.min(size, most));
    try {
      return await chat(client, attempt, Math.min(size, most), capabilities.includes('thinking'));
    } catch (error) {
      if (size >= most || !/exceeds the context/.test(messageOf(error))) throw error;
    }
  }
}

async function chat(
  client: Ollama,
  { request, onUsage }: Attempt,
  context: number,
  think: boolean,
): Promise<Reply> {
  const parameters: ChatRequest & { stream: true; truncate: false; shift: false } = {
    model: request.model,
    stream: true,
    truncate: false,
    shift: false,
    options: { num_ctx: context },
    ...(think && { think }),
    messages: [
      { role: 'system', content: request.system },
      ...request.messages.flatMap((message) => toMessages(message, request)),
    ],
    tools: request.tools.map(({ name, description, schema }): Tool => ({
      type: 'function',
      function: { name, description, parameters: schema },
    })),
  };
  let [text, thinking] = ['', ''];
  const calls: ReplyBlock[] = [];
  for await (const { message, done, done_reason, prompt_eval_count, eval_count } of await client.chat(
    parameters,
  )) {
    onUsage(zeroTokens);
    text += message.content;
    thinking += message.thinking ?? '';
    for (const { function: call } of message.tool_calls ?? [])
      calls.push(toolCall(request, undefined, call.name, call.arguments));
    if (!done) continue;
    const thought =
      thinking === '' ? [] : [withNative({ type: 'thinking', thinking, signature: '' }, request, true)];
    return replyOf([...thought, { type: 'text', text }, ...calls], {
      stop: done_reason === 'length' ? 'cut-off' : 'finished',
      explanation: null,
      usage: { ...zeroTokens, input: prompt_eval_count || 0, output: eval_count || 0 },
    });
  }
  throw new Error('The stream ended early.');
}

function toMessages(message: Message, request: ModelRequest): OllamaMessage[] {
  if (message.role === 'assistant') {
    const thought = message.content.find((block) => block.type === 'thinking');
    const calls = message.content.filter((block) => block.type === 'tool_use');
    return [
      {
        role: 'assistant',
        content: textIn(message.content),
        thinking: thought && nativeOf(thought, request) ? thought.thinking : undefined,
        tool_calls: calls.map(({ name, input }) => ({
          function: { name, arguments: input as Record<string, unknown> },
        })),
      },
    ];
  }
  // A message shows its pictures before its text, so each picture gets one of its own, after the line that names it.
  const { results, rest } = withPicturesApart(message.content);
  return [
    ...results.map(({ id, text }) => ({
      role: 'tool',
      tool_name: callIn(request.messages, id)?.name,
      content: text,
    })),
    ...rest.map((part) =>
      part.type === 'text'
        ? { role: 'user', content: part.text }
        : { role: 'user', content: '', images: [part.source.data] },
    ),
  ];
}
