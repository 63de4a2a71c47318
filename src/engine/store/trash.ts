import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeTreeGradually, rename, statOf, unlessMissing } from '../../storage/files';
import type { Copy } from '../../workspace/copy';
import type { HeldRun } from './held-run';

/**
 * Deletes the copies that a run is done with, and their home folders. They move to the run's trash at once, which is
 * emptied in the background. All that counts of a copy is in the run's repository, and a step makes a missing one anew.
 * So this only saves space, and no error here fails a run.
 */

export function removeFinishedCopies(run: HeldRun): void {
  const names = run.history.rules.finishedCopies().flatMap((name) => [name, `${name}.scratch`]);
  const copies = names.map((name) => run.copy(name)).filter(({ folder }) => statOf(folder));
  if (copies.length > 0) discard(run, copies);
}

/** For a run that has ended, once its last step has returned. */
export function removeAllCopies(run: HeldRun): void {
  // A copy with a random name may be in use by a process that only reads the run.
  const names = namesIn(run.paths.copies).filter((name) => !/^_[\da-f-]{36}$/.test(name));
  discard(
    run,
    names.map((name) => run.copy(name)),
  );
}

function discard({ paths }: HeldRun, copies: readonly Copy[]): void {
  for (const copy of copies) {
    try {
      mkdirSync(paths.trash, { recursive: true });
      // The home folder goes first, because it says which dependencies the copy has.
      for (const folder of [join(paths.homes, copy.name), copy.folder])
        unlessMissing(() => rename(folder, join(paths.trash, randomUUID())));
      copy.remove();
    } catch {
      // Windows cannot move a folder that another program has open.
    }
  }
  empty(paths.trash).catch(() => undefined);
}

/** It also deletes what a killed process left there. */
async function empty(trash: string): Promise<void> {
  for (const name of namesIn(trash)) await removeTreeGradually(join(trash, name));
}

function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}
