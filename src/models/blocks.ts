import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import type {
  ImageBlock,
  Message,
  ModelRequest,
  Reply,
  ReplyBlock,
  TextBlock,
  ToolCall,
  UserBlock,
} from './model';

/** Helps providers to turn a conversation's blocks into their own form, and back. */

const native = z.object({ model: z.string(), item: z.unknown() });

/** Keeps a part of a reply as its provider sent it, since reasoning must go back unchanged. */
export function withNative<Block extends ReplyBlock>(
  block: Block,
  { model }: ModelRequest,
  item: unknown,
): Block {
  return { ...block, native: { model, item } };
}

/** What `withNative` kept, if this very model sent it. Another could not read it. */
export function nativeOf(block: ReplyBlock, { model }: ModelRequest): unknown {
  const kept = native.safeParse(block.native).data;
  return kept?.model === model ? kept.item : undefined;
}

/** A tool call whose id is of a form that every provider takes, and is new to the conversation. */
export function toolCall(
  { messages }: ModelRequest,
  id: string | undefined,
  name: string,
  input: unknown,
): ToolCall {
  const isUsable = id !== undefined && /^[\w-]{1,64}$/.test(id) && !callIn(messages, id);
  return { type: 'tool_use', id: isUsable ? id : `call_${randomUUID().replaceAll('-', '')}`, name, input };
}

export function callIn(messages: readonly Message[], id: string): ToolCall | undefined {
  return messages
    .flatMap((message) => (message.role === 'assistant' ? message.content : []))
    .find((block): block is ToolCall => block.type === 'tool_use' && block.id === id);
}

/** A tool call's arguments. `undefined` if they are not a JSON object, and no text at all is an empty one. */
export function parseArguments(json: string): Record<string, unknown> | undefined {
  try {
    return z.record(z.string(), z.unknown()).safeParse(JSON.parse(json.trim() || '{}')).data;
  } catch {
    return undefined;
  }
}

/** A reply without blank text, which no API takes back. One with a call that has no input is malformed. */
export function replyOf(content: ReplyBlock[], rest: Omit<Reply, 'kind' | 'content'>): Reply {
  const isBroken = content.some((block) => block.type === 'tool_use' && block.input === undefined);
  return {
    kind: 'reply',
    content: content.filter((block) => block.type !== 'text' || block.text.trim() !== ''),
    ...rest,
    stop: isBroken && rest.stop === 'finished' ? 'malformed' : rest.stop,
  };
}

export type ToolResult = Extract<UserBlock, { type: 'tool_result' }>;

/** A result's text and pictures. Where an API has no flag for an error, the text must say so. */
export function partsOf({ content, is_error }: ToolResult): (TextBlock | ImageBlock)[] {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content } as const] : content;
  return is_error ? [{ type: 'text', text: 'Error:' }, ...parts] : parts;
}

export function textIn(parts: readonly (UserBlock | ReplyBlock)[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');
}

export function dataUrl({ source }: ImageBlock): string {
  return `data:${source.media_type};base64,${source.data}`;
}

/**
 * Splits a user's message for an API whose tool results hold only text. The pictures of those results go into `rest`, each
 * after the line that names it.
 */
export function withPicturesApart(content: readonly UserBlock[]) {
  const results = content.filter((block) => block.type === 'tool_result');
  const isOfPicture = (
    part: TextBlock | ImageBlock,
    index: number,
    parts: readonly (TextBlock | ImageBlock)[],
  ) => part.type === 'image' || parts[index + 1]?.type === 'image';
  return {
    results: results.map((result) => ({
      id: result.tool_use_id,
      text: textIn(partsOf(result).filter((...each) => !isOfPicture(...each))),
    })),
    rest: [
      ...results.flatMap((result) => partsOf(result).filter(isOfPicture)),
      ...content.filter((block) => block.type !== 'tool_result'),
    ],
  };
}

export function picturesIn(messages: readonly Message[]): number {
  return messages
    .flatMap((message) => (message.role === 'user' ? message.content : []))
    .flatMap((block) => (block.type === 'tool_result' ? partsOf(block) : block))
    .filter(({ type }) => type === 'image').length;
}

const charactersPerToken = 4;
const tokensPerPicture = 1600;

/** For a provider that does not count them. */
export function estimateTokens(value: unknown): number {
  let pictures = 0;
  const text = JSON.stringify(value, (key, inner: unknown) => {
    if (key === 'source') pictures += 1;
    return ['source', 'native', 'signature'].includes(key) ? undefined : inner;
  });
  return Math.ceil(text.length / charactersPerToken) + pictures * tokensPerPicture;
}

export function estimateInput({ system, tools, messages }: ModelRequest): number {
  return estimateTokens([system, tools, messages]);
}
