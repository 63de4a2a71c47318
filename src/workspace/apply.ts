import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { replaceFile, statOf, unlessMissing } from '../storage/files';
import type { Edit } from './three-way';
import { obstacleTo, sameVersion, type Version, versionOnDisk, writeVersion } from './versions';

const storedVersion = z
  .object({ kind: z.enum(['file', 'executable', 'link']), base64: z.string() })
  .transform(({ kind, base64 }) => ({ kind, content: Buffer.from(base64, 'base64') }))
  .nullable();

const intent = z.object({
  commit: z.string(),
  edits: z.array(z.object({ path: z.string(), before: storedVersion, after: storedVersion })),
});

export interface Applied {
  commit: string;
  written: string[];
  /** Files that changed after the intent was recorded, and so were left alone. */
  spared: string[];
}

/**
 * Writes edits into the user's folder. What it means to do, with each file as it was, is on disk before the first
 * byte changes, so an Apply that is killed can be finished.
 */
export class Applier {
  private readonly pending: string;

  constructor(
    private readonly records: string,
    private readonly folder: string,
  ) {
    this.pending = join(records, 'pending.json');
  }

  intend(commit: string, edits: readonly Edit[]): void {
    const store = (version: Version) =>
      version && { kind: version.kind, base64: version.content.toString('base64') };
    const stored = edits.map(({ path, before, after }) => ({
      path,
      before: store(before),
      after: store(after),
    }));
    mkdirSync(this.records, { recursive: true });
    replaceFile(this.pending, JSON.stringify({ commit, edits: stored }), `${this.pending}.tmp`);
  }

  interrupted(): boolean {
    return statOf(this.pending) !== undefined;
  }

  /** Carries out the recorded intent, if there is one. It is safe to do so again until `close`. */
  carryOut(): Applied | undefined {
    const text = unlessMissing(() => readFileSync(this.pending, 'utf8'));
    if (text === undefined) return undefined;
    const { commit, edits } = intent.parse(JSON.parse(text));
    const applied: Applied = { commit, written: [], spared: [] };
    const removalsFirst = edits.toSorted((a, b) => Number(b.after === null) - Number(a.after === null));
    for (const { path, before, after } of removalsFirst) {
      const current = versionOnDisk(this.folder, path);
      const untouched = sameVersion(current, before) && obstacleTo(this.folder, path) === undefined;
      if (untouched) writeVersion(this.folder, path, after);
      (untouched || sameVersion(current, after) ? applied.written : applied.spared).push(path);
    }
    return applied;
  }

  /** Keeps the record, as the backup of what was replaced. */
  close(): void {
    renameSync(this.pending, join(this.records, `${Date.now()}.json`));
  }
}
