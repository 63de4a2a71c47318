import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Answer } from '../core/mode';
import { createOnce, statOf, unlessMissing } from '../storage/files';

const letter = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('answer'),
    decision: z.string(),
    choice: z.string(),
    note: z.string().nullable(),
  }),
  z.object({ type: z.literal('note'), id: z.string(), lane: z.string(), text: z.string() }),
]);
export type Letter = z.infer<typeof letter>;

/** How any process speaks to the one that holds a run. Letters stay, so that a second answer finds the first. */
export class Inbox {
  private readonly read = new Set<string>();

  constructor(private readonly folder: string) {}

  /** False if the decision already has an answer. */
  postAnswer(answer: Answer): boolean {
    return this.post(`answer-${encodeURIComponent(answer.decision)}`, { type: 'answer', ...answer });
  }

  postNote(lane: string, text: string): void {
    const id = `${Date.now()}-${randomUUID()}`;
    this.post(`note-${id}`, { type: 'note', id, lane, text });
  }

  postStop(): void {
    createOnce(join(this.folder, 'stop'), '');
  }

  takeStop(): boolean {
    const asked = statOf(join(this.folder, 'stop')) !== undefined;
    if (asked) rmSync(join(this.folder, 'stop'), { force: true });
    return asked;
  }

  /** The letters that this reader has not seen yet. */
  readNew(): Letter[] {
    return (unlessMissing(() => readdirSync(this.folder)) ?? [])
      .filter((name) => name.endsWith('.json') && !this.read.has(name))
      .sort()
      .flatMap((name) => {
        this.read.add(name);
        const text = readFileSync(join(this.folder, name), 'utf8');
        // A power cut can leave a new file empty.
        if (!text.endsWith('}')) rmSync(join(this.folder, name));
        return text.endsWith('}') ? [letter.parse(JSON.parse(text))] : [];
      });
  }

  private post(name: string, content: Letter): boolean {
    return createOnce(join(this.folder, `${name}.json`), JSON.stringify(content));
  }
}
