import { cpSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { frozen, type Frozen } from '../evidence/exhibit';
import { readJson, replaceFile, sha256, statOf, unlessMissing } from '../storage/files';
import { takeLock } from '../storage/lock';
import { draft, type Draft } from './draft';

/**
 * Where an unfinished interview is kept, with the planner's transcripts. A folder has numbered slots for each mode, and an
 * open wizard holds one, so that two windows never write to the same.
 */
export class DraftStore {
  readonly transcripts: string;
  private savedPreview: Draft['preview'] | undefined;

  private constructor(
    readonly slot: number,
    private readonly directory: string,
    private readonly unlock: () => void,
  ) {
    this.transcripts = join(directory, 'transcripts');
  }

  /** Takes a free slot: the wanted one, else one that has a draft. If the wanted one is held, its draft is copied. */
  static claim(draftsFolder: string, folder: string, mode: string, wanted?: number): DraftStore {
    const name = `${sha256(folder).slice(0, 16)}-${mode}`;
    const directoryOf = (slot: number) => join(draftsFolder, slot === 0 ? name : `${name}-${slot}`);
    const take = (slot: number) => {
      const lock = join(directoryOf(slot), 'lock');
      mkdirSync(lock, { recursive: true, mode: 0o700 });
      const unlock = takeLock(lock);
      return unlock && new DraftStore(slot, directoryOf(slot), unlock);
    };
    const filled = (unlessMissing(() => readdirSync(draftsFolder)) ?? [])
      .filter((entry) => entry.startsWith(name) && statOf(join(draftsFolder, entry, 'draft.json')))
      .map((entry) => Number(entry.slice(name.length + 1)));
    for (const slot of wanted === undefined ? filled : [wanted]) {
      const store = take(slot);
      if (store) return store;
    }
    for (let slot = 0; ; slot++) {
      const store = filled.includes(slot) ? undefined : take(slot);
      if (!store) continue;
      if (wanted !== undefined)
        cpSync(directoryOf(wanted), store.directory, {
          recursive: true,
          filter: (path) => !path.endsWith('lock'),
        });
      return store;
    }
  }

  load(): Draft | undefined {
    const stored = z.looseObject({}).safeParse(this.read('draft.json')).data;
    return (
      stored && draft.safeParse({ ...fromFirstRelease(stored), preview: this.read('preview.json') }).data
    );
  }

  /** The preview is large and seldom changes, so it has a file of its own. */
  save({ preview, ...rest }: Draft): void {
    if (preview !== this.savedPreview) this.write('preview.json', (this.savedPreview = preview));
    this.write('draft.json', rest);
  }

  /** The copy of the reference that the confirmation page last showed. */
  get frozen(): Frozen | null {
    return frozen.safeParse(this.read('reference.json')).data ?? null;
  }

  set frozen(value: Frozen | null) {
    this.write('reference.json', value);
  }

  copyTranscriptsTo(folder: string): void {
    if (statOf(this.transcripts)) cpSync(this.transcripts, folder, { recursive: true });
  }

  discard(): void {
    this.savedPreview = undefined;
    for (const name of unlessMissing(() => readdirSync(this.directory)) ?? [])
      if (name !== 'lock') rmSync(join(this.directory, name), { recursive: true, force: true });
  }

  /** Frees the slot. Its draft stays, for the next wizard that is opened. */
  release(): void {
    if (statOf(join(this.directory, 'draft.json'))) this.unlock();
    else rmSync(this.directory, { recursive: true, force: true });
  }

  private read(name: string): unknown {
    return readJson(join(this.directory, name));
  }

  private write(name: string, value: unknown): void {
    const file = join(this.directory, name);
    replaceFile(file, JSON.stringify(value), `${file}.${process.pid}`, 0o600);
  }
}

const firstRelease = z.object({
  answers: draft.shape.answers,
  found: z.object({ title: z.string().optional(), audience: z.string().optional() }),
});

/** Version 0.1.0 kept the title and the audience among what was found, where the user could not edit them. */
function fromFirstRelease(stored: object): object {
  const { answers, found } = firstRelease.safeParse(stored).data ?? {};
  return answers ? { ...stored, answers: { ...answers, values: { ...found, ...answers.values } } } : stored;
}
