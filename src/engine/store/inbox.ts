import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { budget } from '../../core/run/cost';
import { ownVote } from '../../core/run/entries';
import type { Answer } from '../../core/run/mode';
import { createOnce, readJson, statOf, unlessMissing } from '../../storage/files';

const message = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('answer'),
    decision: z.string(),
    choice: z.string(),
    note: z.string().nullable(),
  }),
  z.object({ type: z.literal('vote'), ...ownVote.shape }),
  z.object({ type: z.literal('note'), id: z.string(), lane: z.string(), text: z.string() }),
  z.object({ type: z.literal('budget'), id: z.string(), budget }),
  z.object({ type: z.literal('host'), id: z.string(), host: z.string() }),
]);
export type InboxMessage = z.infer<typeof message>;
type WithoutId<Message> = Message extends { id: string } ? Omit<Message, 'id'> : never;

/** Messages, as files, to the process that has a run's lock. They stay on disk, so a second answer to a decision is refused. */
export class Inbox {
  private readonly read = new Set<string>();

  constructor(private readonly folder: string) {}

  /** False if the decision already has an answer. */
  postAnswer(answer: Answer): boolean {
    return this.write(`answer-${encodeURIComponent(answer.decision)}`, { type: 'answer', ...answer });
  }

  /** False if that pair already has a vote. */
  postVote(vote: z.infer<typeof ownVote>): boolean {
    return this.write(`vote-${vote.digest}`, { type: 'vote', ...vote });
  }

  /** The ids sort by time, so messages are read in the order in which they were sent. */
  post(content: WithoutId<InboxMessage>): void {
    const id = `${Date.now()}-${randomUUID()}`;
    this.write(id, { ...content, id });
  }

  postStop(): void {
    createOnce(join(this.folder, 'stop'), '');
  }

  takeStop(): boolean {
    const asked = statOf(join(this.folder, 'stop')) !== undefined;
    if (asked) rmSync(join(this.folder, 'stop'), { force: true });
    return asked;
  }

  /** The messages that this reader has not seen yet. */
  readNew(): InboxMessage[] {
    return (unlessMissing(() => readdirSync(this.folder)) ?? [])
      .filter((name) => name.endsWith('.json') && !this.read.has(name))
      .sort()
      .flatMap((name) => {
        this.read.add(name);
        const found = message.optional().parse(readJson(join(this.folder, name)));
        if (!found) rmSync(join(this.folder, name), { force: true });
        return found ?? [];
      });
  }

  private write(name: string, content: InboxMessage): boolean {
    return createOnce(join(this.folder, `${name}.json`), JSON.stringify(content));
  }
}
