import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { expect } from '../core/errors';
import { charge, type Charge, inputTokens } from '../core/run/cost';
import type { Picture } from '../evidence/exhibit';
import {
  type ImageBlock,
  type Message,
  replyBlock,
  type TextBlock,
  type ToolCall,
  toolDefinition,
  type UserBlock,
} from '../models/model';
import { replaceFile, sha256, statOf } from '../storage/files';
import { JsonLines } from '../storage/json-lines';

const setup = z.object({ system: z.string(), tools: z.array(toolDefinition) });

/** `file` is in the folder `pictures` beside the transcript. */
const pictures = z.array(z.object({ path: z.string(), file: z.string() })).optional();
type StoredPictures = z.infer<typeof pictures>;

/** Stored runs depend on these shapes: add to them, and change nothing. */
export const transcriptEntry = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('prompt'),
    step: z.string(),
    /** The commit, or the pair in its order, that the call is about. */
    subject: z.string().optional(),
    attempt: z.int(),
    /** Set when a new agent starts here, who sees nothing above this line. */
    setup: setup.nullable(),
    texts: z.array(z.string()),
    /** The pictures are sent before the last text. */
    pictures,
  }),
  z.object({
    type: z.literal('reply'),
    content: z.array(replyBlock),
    stop: z.string(),
    charge,
    /** Whether the reply became part of the conversation. */
    kept: z.boolean(),
    /** What was wrong with the reply, as the agent is told. */
    fault: z.string().nullable(),
  }),
  z.object({ type: z.literal('broken'), message: z.string(), charge }),
  z.object({ type: z.literal('intent'), call: z.string(), fingerprint: z.string() }),
  z.object({
    type: z.literal('result'),
    call: z.string(),
    text: z.string(),
    pictures,
    outcome: z.enum(['done', 'failed', 'accepted', 'rejected']),
  }),
  z.object({ type: z.literal('gave-up') }),
]);
export type TranscriptEntry = z.infer<typeof transcriptEntry>;
type Result = Extract<TranscriptEntry, { type: 'result' }>;

/** The latest agent call of a conversation. */
export interface Call {
  step: string;
  subject: string | undefined;
  attempt: number;
  /** Why each answer of this attempt did not count. */
  faults: string[];
  cutOff: boolean;
  outOfContext: boolean;
  /** How often this attempt has had to start again from a summary. */
  restarts: number;
  gaveUp: boolean;
  answer: { input: unknown } | null;
  /** Every tool call that succeeded in this step, by whichever agent. */
  done: ToolCall[];
  /** What the `run` calls in `done` printed. */
  outputs: { input: unknown; text: string }[];
}

/** A conversation on disk. The file only grows, and so do the messages of each agent in it. */
export class Transcript {
  readonly charges: Charge[] = [];
  setup: z.infer<typeof setup> | null = null;
  messages: Message[] = [];
  call: Call | null = null;
  /** The size of the conversation at its last reply. */
  tokens = 0;
  /** How many pictures the conversation has, and their size in base64. */
  load = { pictures: 0, bytes: 0 };
  private turn: { call: ToolCall; intent?: string; result?: Result }[] = [];
  private readonly file: JsonLines;
  private readonly picturesFolder: string;

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.picturesFolder = join(dirname(path), 'pictures');
    this.file = new JsonLines(path);
    for (const entry of this.file.readNew((value) => transcriptEntry.parse(value))) this.fold(entry);
  }

  append(entry: TranscriptEntry): void {
    this.file.append(entry);
    this.fold(entry);
  }

  flush(): void {
    this.file.flush();
  }

  /** Whether the latest call is for this step and subject. After a crash, a step can be redone for another commit. */
  isAt(step: string, subject: string | undefined): boolean {
    return this.call?.step === step && (this.call.subject ?? subject) === subject;
  }

  /** Puts pictures on disk, and gives what an entry needs to name them. */
  store(given: readonly Picture[] = []): { pictures?: StoredPictures } {
    const stored = given.map(({ path, base64 }) => {
      const file = `${sha256(base64).slice(0, 32)}.jpg`;
      const place = join(this.picturesFolder, file);
      if (!statOf(place)) replaceFile(place, Buffer.from(base64, 'base64'), `${this.file.path}.picture`);
      return { path, file };
    });
    return stored.length > 0 ? { pictures: stored } : {};
  }

  /** The tool calls of the last reply that have no result yet, each with what an interrupted run of it declared. */
  unanswered(): { call: ToolCall; intent?: string }[] {
    return this.turn.filter(({ result }) => !result);
  }

  private fold(entry: TranscriptEntry): void {
    if (entry.type === 'prompt') {
      this.foldPrompt(entry);
      return;
    }
    const call = expect(this.call, 'a prompt at the start of a transcript');
    switch (entry.type) {
      case 'reply':
        this.charges.push(entry.charge);
        this.tokens = inputTokens(entry.charge.usage) + entry.charge.usage.output;
        call.cutOff ||= entry.stop === 'cut-off';
        call.outOfContext = entry.stop === 'out-of-context';
        if (entry.kept) {
          this.messages.push({ role: 'assistant', content: entry.content });
          this.turn = entry.content.flatMap((block) => (block.type === 'tool_use' ? [{ call: block }] : []));
        }
        if (entry.fault !== null) {
          call.faults.push(entry.fault);
          this.tell([{ type: 'text', text: entry.fault }]);
        }
        break;
      case 'broken':
        this.charges.push(entry.charge);
        break;
      case 'intent':
        this.openCall(entry.call).intent = entry.fingerprint;
        break;
      case 'result':
        this.foldResult(call, entry);
        break;
      case 'gave-up':
        call.gaveUp = true;
        break;
    }
  }

  /** Whether a tool's result has brought the present agent these words. */
  hasTold(words: string): boolean {
    const told = JSON.stringify([this.messages, this.turn.map(({ result }) => result?.text)]);
    return told.includes(JSON.stringify(words).slice(1, -1));
  }

  private foldPrompt({
    step,
    subject,
    attempt,
    setup,
    texts,
    pictures,
  }: Extract<TranscriptEntry, { type: 'prompt' }>): void {
    if (setup) {
      this.setup = setup;
      this.messages = [];
      this.tokens = 0;
      this.load = { pictures: 0, bytes: 0 };
    }
    const sameStep = this.isAt(step, subject) ? this.call : null;
    const sameAttempt = sameStep?.attempt === attempt ? sameStep : null;
    this.call = {
      step,
      subject,
      attempt,
      faults: sameAttempt?.faults ?? [],
      cutOff: false,
      outOfContext: false,
      restarts: sameAttempt ? sameAttempt.restarts + 1 : 0,
      gaveUp: false,
      answer: null,
      done: sameStep?.done ?? [],
      outputs: sameStep?.outputs ?? [],
    };
    const told = texts.map((text): UserBlock => ({ type: 'text', text }));
    this.tell(told.toSpliced(-1, 0, ...this.blocksOf(pictures)));
  }

  private foldResult(call: Call, result: Result): void {
    const open = this.openCall(result.call);
    open.result = result;
    if (result.outcome === 'done') call.done.push(open.call);
    if (result.outcome === 'done' && open.call.name === 'run')
      call.outputs.push({ input: open.call.input, text: result.text });
    if (result.outcome === 'accepted') call.answer = { input: open.call.input };
    if (result.outcome === 'rejected') call.faults.push(result.text);

    const results = this.turn.flatMap((entry) => entry.result ?? []);
    if (results.length < this.turn.length) return;
    this.turn = [];
    this.tell(
      results.map(({ call, text, pictures, outcome }) => ({
        type: 'tool_result',
        tool_use_id: call,
        content: pictures ? [{ type: 'text', text }, ...this.blocksOf(pictures)] : text,
        is_error: outcome === 'failed' || outcome === 'rejected',
      })),
    );
  }

  private blocksOf(pictures: StoredPictures = []): (TextBlock | ImageBlock)[] {
    return pictures.flatMap(({ path, file }) => {
      const data = readFileSync(join(this.picturesFolder, file), 'base64');
      this.load = { pictures: this.load.pictures + 1, bytes: this.load.bytes + data.length };
      return [
        { type: 'text', text: `${path}:` },
        { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data } },
      ];
    });
  }

  private openCall(id: string) {
    return expect(
      this.turn.find(({ call, result }) => call.id === id && !result),
      `the tool call ${id}`,
    );
  }

  /** Adds to the last user message. No kept reply follows it yet, so the signatures of thinking blocks stay valid. */
  private tell(content: UserBlock[]): void {
    const last = this.messages.at(-1);
    if (last?.role === 'user') last.content.push(...content);
    else this.messages.push({ role: 'user', content });
  }
}
