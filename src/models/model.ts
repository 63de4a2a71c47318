import * as z from 'zod';
import type { Usage } from '../core/run/cost';
import type { ModelChoice } from '../core/run/settings';

/** Blocks are loose, because a reply must go back to its provider with every field that it came with. */
export const replyBlock = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('text'), text: z.string() }),
  z.looseObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().default('') }),
  z.looseObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.looseObject({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
]);
export type ReplyBlock = z.infer<typeof replyBlock>;
export type ToolCall = Extract<ReplyBlock, { type: 'tool_use' }>;

export type TextBlock = { type: 'text'; text: string };
export type ImageBlock = {
  type: 'image';
  source: { type: 'base64'; media_type: 'image/jpeg'; data: string };
};

export type UserBlock =
  | TextBlock
  | ImageBlock
  | {
      type: 'tool_result';
      tool_use_id: string;
      content: string | (TextBlock | ImageBlock)[];
      is_error: boolean;
    };

export type Message = { role: 'user'; content: UserBlock[] } | { role: 'assistant'; content: ReplyBlock[] };

export const toolDefinition = z.object({
  name: z.string(),
  description: z.string(),
  schema: z.record(z.string(), z.unknown()),
  /** Whether the provider should hold the model to the schema, if it can. */
  strict: z.boolean(),
});
export type ToolDefinition = z.infer<typeof toolDefinition>;

export interface ModelRequest extends ModelChoice {
  /** `<lane>/<round>/<role>` */
  step: string;
  system: string;
  tools: readonly ToolDefinition[];
  messages: readonly Message[];
  /** The conversation will go on after long pauses, so its cache should last. */
  longLived: boolean;
  /** An earlier reply was cut off, so this one gets all the room there is. */
  roomy: boolean;
  /** The agent's job is to look at pictures, so a model that cannot must not be asked. */
  needsPictures: boolean;
  /** The longest reply that the model can give, in tokens, if that is known. */
  maxOutput?: number | undefined;
}

export interface Reply {
  kind: 'reply';
  content: ReplyBlock[];
  stop: 'finished' | 'cut-off' | 'refused' | 'malformed' | 'out-of-context';
  /** The provider's own word on a refusal. */
  explanation: string | null;
  usage: Usage;
}

export interface Failure {
  kind: 'failure';
  /**
   * `busy` and `unreachable` may pass. `history` means that this conversation cannot go on, but a new one could.
   * `fatal` needs the user.
   */
  cause: 'busy' | 'unreachable' | 'history' | 'fatal' | 'aborted';
  message: string;
  /** The server refused the key itself. */
  badKey?: boolean;
  retryAfterMs: number | null;
  /** What was used before the stream broke, if it had begun. */
  usage: Usage | null;
}

export interface OfferedModel {
  id: string;
  name: string;
  efforts: ModelChoice['effort'][];
}

export interface ModelProvider {
  /** The models that the provider lists, if it does. */
  list(): Promise<OfferedModel[]>;
  /** Why this model cannot be used, as far as can be told without spending. */
  check(model: string): Promise<string | undefined>;
  /** One request, without retries. It never rejects. */
  send(
    request: ModelRequest,
    signal: AbortSignal,
    onNotice?: (text: string) => void,
  ): Promise<Reply | Failure>;
  /** Says that no request will follow on these messages for a while, so that what was kept for them can go. */
  release?(messages: readonly Message[]): void;
  /** Set if a reply's tokens may be counted with a later one, so that a usage of zero is no sign of a gap. */
  countsLate?: boolean;
}

export function failure(cause: Failure['cause'], message: string, usage: Usage | null = null): Failure {
  return { kind: 'failure', cause, message, retryAfterMs: null, usage };
}

export function cannotSee(model: string): Failure {
  return failure(
    'fatal',
    `${model} cannot see images, and this job depends on them. Choose another model for it.`,
  );
}

/** For a model that cannot see them. It is told so, and does not have to guess. */
export function withoutPictures(messages: readonly Message[]): Message[] {
  const told = <Block extends UserBlock>(block: Block): Block | TextBlock =>
    block.type === 'image' ? { type: 'text', text: '[A picture, which you cannot see.]' } : block;
  return messages.map((message) => {
    if (message.role !== 'user') return message;
    const content = message.content.map((block) =>
      block.type === 'tool_result' && Array.isArray(block.content)
        ? { ...block, content: block.content.map(told) }
        : told(block),
    );
    return { ...message, content };
  });
}
