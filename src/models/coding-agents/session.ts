import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Usage, zeroTokens } from '../../core/run/cost';
import { partsOf, replyOf, toolCall } from '../blocks';
import {
  failure,
  type Failure,
  type ImageBlock,
  type Message,
  type ModelRequest,
  type Reply,
  type ReplyBlock,
  type TextBlock,
} from '../model';

export type Part = TextBlock | ImageBlock;

/** Starts an agent's program with none of its own tools, and gives the means to talk to it. */
export type Driver = (session: Session) => Promise<(parts: Part[]) => void>;

/**
 * One running coding agent, as a model that Gauntlet's own loop talks to. Each tool call of the agent becomes a reply, and
 * waits for the next request to bring its result. So the tools, the transcript and the checks of an answer stay Gauntlet's.
 */
export class Session {
  /** An empty folder for the agent to start in, where it finds no project and no settings. */
  readonly folder = mkdtempSync(join(tmpdir(), 'gauntlet-agent-'));
  private readonly ending = new AbortController();
  /** Aborted when the session is over. Whatever a driver starts must end with it. */
  readonly ended = this.ending.signal;
  private say: ((parts: Part[]) => void) | undefined;
  private readonly outcomes: { outcome: Reply | Failure; answer?: (parts: Part[]) => void }[] = [];
  private wake: () => void = () => undefined;
  /** Hands its result to the tool call that the last reply was. */
  private answer: ((parts: Part[]) => void) | undefined;
  /** How many blocks of the user's messages the agent has been given. */
  private told = 0;
  private said: ReplyBlock[] = [];
  private usage = zeroTokens;

  constructor(
    readonly request: ModelRequest,
    private readonly driver: Driver,
  ) {}

  /** The system prompt, with the name that other providers send as a header. */
  get system(): string {
    return `${this.request.system}\n\n(Gauntlet step ${this.request.step})`;
  }

  /** Writes a file for the agent into its folder, and gives its path. */
  writeFile(name: string, text: string): string {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  /** Gives the agent what is new in the conversation, and waits for its next move. */
  async next(messages: readonly Message[]): Promise<Reply | Failure> {
    const blocks = messages.flatMap((message) => (message.role === 'user' ? message.content : []));
    const fresh = blocks
      .slice(this.told)
      .flatMap((block) => (block.type === 'tool_result' ? partsOf(block) : block));
    this.told = blocks.length;
    if (this.say) (this.answer ?? this.say)(fresh);
    else (this.say = await this.driver(this))(retell(messages));

    let first;
    while (!(first = this.outcomes.shift())) await new Promise<void>((resolve) => (this.wake = resolve));
    this.answer = first.answer;
    return first.outcome;
  }

  noteSaid(block: ReplyBlock): void {
    this.said.push(block);
  }

  /** For an agent that says a text piece by piece. */
  noteWords(words: string): void {
    const last = this.said.at(-1);
    if (last?.type === 'text') last.text += words;
    else this.noteSaid({ type: 'text', text: words });
  }

  noteUsage(more: Partial<Usage>): void {
    const kinds = Object.keys(zeroTokens) as (keyof Usage)[];
    this.usage = Object.fromEntries(
      kinds.map((kind) => [kind, this.usage[kind] + (more[kind] ?? 0)]),
    ) as Usage;
  }

  /** The agent calls a tool. This resolves with the result. */
  call(name: string, input: unknown): Promise<Part[]> {
    this.noteSaid(toolCall(this.request, undefined, name, input ?? {}));
    return new Promise((answer) => this.push(this.takeReply('finished', null), answer));
  }

  /** The agent has stopped, and waits to be told more. */
  finishTurn(stop: Reply['stop'] = 'finished', explanation: string | null = null): void {
    this.push(this.takeReply(stop, explanation));
  }

  fail(cause: Failure['cause'], message: string): void {
    this.push(failure(cause, message, this.usage === zeroTokens ? null : this.usage));
    this.close();
  }

  close(): void {
    this.ending.abort();
    try {
      rmSync(this.folder, { recursive: true, force: true });
    } catch {
      // Windows keeps the folder for as long as the program is still ending in it.
    }
  }

  private takeReply(stop: Reply['stop'], explanation: string | null): Reply {
    const reply = replyOf(this.said, { stop, explanation, usage: this.usage });
    [this.said, this.usage] = [[], zeroTokens];
    return reply;
  }

  private push(outcome: Reply | Failure, answer?: (parts: Part[]) => void): void {
    this.outcomes.push({ outcome, answer });
    this.wake();
  }
}

/** An agent cannot be handed earlier turns, so a conversation that is under way is told to it as one message. */
function retell(messages: readonly Message[]): Part[] {
  const text = (words: string): Part => ({ type: 'text', text: words });
  const parts = messages.flatMap((message) =>
    message.content.flatMap((block): Part[] => {
      if (block.type === 'tool_use')
        return [text(`[You called ${block.name} with ${JSON.stringify(block.input)}]`)];
      if (block.type === 'tool_result') return [text('[Its result:]'), ...partsOf(block)];
      if (block.type === 'text')
        return [text(message.role === 'user' ? block.text : `[You said: ${block.text}]`)];
      return block.type === 'image' ? [block] : [];
    }),
  );
  return messages.length > 1
    ? [...parts, text('[That is the conversation so far. Go on from there.]')]
    : parts;
}
