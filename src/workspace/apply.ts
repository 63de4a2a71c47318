import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, messageOf, UserError } from '../core/errors';
import { rename, replaceFile, statOf } from '../storage/files';
import { move, moveBranch } from './commits';
import type { Edit } from './three-way';
import { obstacleTo, sameVersion, type Version, versionOnDisk, writeVersion } from './versions';

const storedVersion = z
  .object({ kind: z.enum(['file', 'executable', 'link']), base64: z.string() })
  .transform(({ kind, base64 }) => ({ kind, content: Buffer.from(base64, 'base64') }))
  .nullable();

const intent = z.object({
  id: z.string(),
  purpose: z.union([z.object({ applies: z.string() }), z.object({ undoes: z.string() })]),
  edits: z.array(z.object({ path: z.string(), before: storedVersion, after: storedVersion })),
  /** It follows the edits. */
  move: move.optional(),
  /** Whether the branch that moves is checked out. Where this is missing, it is if there are edits. */
  checkedOut: z.boolean().optional(),
});
/** It applies a commit, or undoes the intent with an id. */
export type Intent = z.infer<typeof intent>;

export interface Written {
  written: string[];
  /** Files of the user's that were left as they are. */
  spared: string[];
}

/**
 * Writes edits into the user's folder. What it means to do, with each file as it was, is on disk before the first
 * byte changes, so an Apply that is killed can be finished, and any can be undone.
 */
export class Applier {
  constructor(
    private readonly records: string,
    private readonly folder: string,
  ) {}

  intend(
    purpose: Intent['purpose'],
    edits: readonly Edit[],
    branch: Pick<Intent, 'move' | 'checkedOut'> = {},
  ): void {
    const store = (version: Version) =>
      version && { kind: version.kind, base64: version.content.toString('base64') };
    const stored = edits.map(({ path, before, after }) => ({
      path,
      before: store(before),
      after: store(after),
    }));
    const json = JSON.stringify({ id: String(Date.now()), purpose, edits: stored, ...branch });
    replaceFile(this.pathOf('pending'), json, this.pathOf('writing'), 0o600);
  }

  isPending(): boolean {
    return statOf(this.pathOf('pending')) !== undefined;
  }

  /** Carries out the pending intent. Until `onDone` has returned, it is safe to do so again. */
  async carryOut(onDone: (done: Intent) => void): Promise<Written> {
    const pending = this.read('pending');
    const result: Written = { written: [], spared: [] };
    const removalsFirst = pending.edits.toSorted(
      (a, b) => Number(b.after === null) - Number(a.after === null),
    );
    for (const { path, before, after } of removalsFirst) {
      const current = versionOnDisk(this.folder, path);
      const untouched = sameVersion(current, before) && obstacleTo(this.folder, path) === undefined;
      if (untouched) this.write(path, after);
      (untouched || sameVersion(current, after) ? result.written : result.spared).push(path);
    }
    if (pending.move) await moveBranch(this.folder, pending.move);
    onDone(pending);
    rename(this.pathOf('pending'), this.pathOf(pending.id));
    return result;
  }

  read(id: string): Intent {
    return intent.parse(JSON.parse(readFileSync(this.pathOf(id), 'utf8')));
  }

  private write(path: string, version: Version): void {
    try {
      writeVersion(this.folder, path, version);
    } catch (cause) {
      throw new UserError(
        `Apply stopped at ${path}, which cannot be written (${codeOf(cause) ?? messageOf(cause)}). Close any program that has it open, check its permissions and the free space, and apply again.`,
        { cause },
      );
    }
  }

  private pathOf(id: string): string {
    return join(this.records, `${id}.json`);
  }
}
