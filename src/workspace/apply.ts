import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, messageOf, UserError } from '../core/errors';
import { flush, rename, replaceFile, statOf } from '../storage/files';
import { move, moveBranch, undoMove } from './commits';
import type { Repository } from './repository';
import { keepDisplaced, planReversal } from './revert';
import type { Edit } from './three-way';
import {
  clearAfterWrite,
  obstacleTo,
  sameVersion,
  type Version,
  versionOnDisk,
  writeVersion,
} from './versions';

const storedVersion = z
  .object({ kind: z.enum(['file', 'executable', 'link']), base64: z.string() })
  .transform(({ kind, base64 }) => ({ kind, content: Buffer.from(base64, 'base64') }))
  .nullable();

const intent = z.object({
  id: z.string(),
  purpose: z.union([z.object({ applies: z.string() }), z.object({ undoes: z.string() })]),
  edits: z.array(
    z.object({ path: z.string(), before: storedVersion, after: storedVersion, mode: z.int().optional() }),
  ),
  /** A branch to move after the edits are written. */
  move: move.optional(),
  /** Whether the branch that moves is checked out. If missing, it is assumed to be whenever there are edits. */
  checkedOut: z.boolean().optional(),
});
/** A record, written before the user's files change, of a commit to apply or of an earlier Apply to undo. */
export type Intent = z.infer<typeof intent>;

export interface Written {
  written: string[];
  /** Files of the user's that were left as they are. */
  spared: string[];
  /** The folder with backups of the user's conflict resolutions, and of spared files as they were before the Apply. */
  copies?: string | undefined;
}

/**
 * Writes edits into the user's folder. The intended edits and each file's old content are saved before anything
 * changes, so that an interrupted write can be rolled back.
 */
export class Applier {
  constructor(
    private readonly records: string,
    private readonly folder: string,
    /** Where file versions that an undo or rollback would lose are backed up. */
    private readonly rescued: string,
  ) {}

  intend(
    purpose: Intent['purpose'],
    edits: readonly Edit[],
    branch: Pick<Intent, 'move' | 'checkedOut'> = {},
  ): void {
    const store = (version: Version) =>
      version && { kind: version.kind, base64: version.content.toString('base64') };
    const stored = edits.map(({ path, before, after, mode }) => ({
      path,
      before: store(before),
      after: store(after),
      mode: before?.kind === 'link' ? undefined : before ? this.permissionsOf(path) : mode,
    }));
    const json = JSON.stringify({ id: String(Date.now()), purpose, edits: stored, ...branch });
    replaceFile(this.pathOf('pending'), json, this.pathOf('writing'), 0o600);
    flush(this.records);
  }

  isPending(): boolean {
    return statOf(this.pathOf('pending')) !== undefined;
  }

  /** Carries out the pending intent, whole or not at all. It counts as done once `onDone` has returned. */
  async carryOut(repository: Repository, onDone: (done: Intent) => void): Promise<Written> {
    const pending = this.read('pending');
    let result;
    try {
      result = this.write(pending.edits);
      if (pending.move) await moveBranch(this.folder, pending.move);
      onDone(pending);
    } catch (cause) {
      const outcome = await this.rollBack(repository).then(
        () => 'Your folder is as it was. Remove the cause, and try again.',
        () => 'Some files were changed, and could not be put back. Remove the cause, then apply or undo.',
      );
      throw new UserError(`${messageOf(cause).replace(/\.?$/, '.')} ${outcome}`);
    }
    this.close();
    return result;
  }

  /** Marks the pending intent as done. */
  close(): void {
    rename(this.pathOf('pending'), this.pathOf(this.read('pending').id));
  }

  /** Takes back whatever part of the pending intent was carried out, and drops it. It is safe to do again. */
  async rollBack(repository: Repository): Promise<Written> {
    const pending = this.read('pending');
    for (const { path, before } of pending.edits) clearAfterWrite(this.folder, path, before === null);
    const { edits, spared, copies } = await this.reversalOf(repository, pending, false);
    const result = this.write(edits);
    if (pending.move) await undoMove(this.folder, pending.move);
    rmSync(this.pathOf('pending'));
    return { ...result, spared: [...spared, ...result.spared], copies };
  }

  /** The edits that undo an intent. Any content that they would lose is backed up first. */
  async reversalOf(repository: Repository, { id, edits }: Intent, wasCompleted: boolean) {
    const reversal = await planReversal(repository, this.folder, edits, wasCompleted);
    return { ...reversal, copies: keepDisplaced(join(this.rescued, id), reversal) };
  }

  /** The user's files that the pending intent may have replaced, and of which it then holds the only copy. */
  replacedByPending(): string[] {
    return (this.isPending() ? this.read('pending').edits : [])
      .filter(({ path, before }) => before && !sameVersion(versionOnDisk(this.folder, path), before))
      .map(({ path }) => path);
  }

  read(id: string): Intent {
    return intent.parse(JSON.parse(readFileSync(this.pathOf(id), 'utf8')));
  }

  /** Skips a file whose content is no longer the edit's `before`, and reports it as spared. */
  private write(edits: readonly Edit[]): Written {
    const result: Written = { written: [], spared: [] };
    const removalsFirst = edits.toSorted((a, b) => Number(b.after === null) - Number(a.after === null));
    for (const { path, before, after, mode } of removalsFirst) {
      try {
        const current = versionOnDisk(this.folder, path);
        const untouched = sameVersion(current, before) && obstacleTo(this.folder, path) === undefined;
        if (untouched) writeVersion(this.folder, path, after, mode);
        (untouched || sameVersion(current, after) ? result.written : result.spared).push(path);
      } catch (cause) {
        throw new UserError(`${path} cannot be written: ${whyUnwritable(cause)}`, { cause });
      }
    }
    return result;
  }

  private permissionsOf(path: string): number | undefined {
    const mode = statOf(join(this.folder, path))?.mode;
    return mode === undefined ? undefined : mode & 0o777;
  }

  private pathOf(id: string): string {
    return join(this.records, `${id}.json`);
  }
}

function whyUnwritable(error: unknown): string {
  const causes: Partial<Record<string, string>> = {
    ENOSPC: 'its disk is full',
    EDQUOT: 'its disk is full',
    EACCES: 'you have no permission',
    EPERM: 'you have no permission, or a program has it open',
    EBUSY: 'a program has it open',
    EROFS: 'its disk is read-only',
  };
  return causes[codeOf(error) ?? ''] ?? messageOf(error);
}
