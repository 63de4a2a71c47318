import { UserError } from '../../core/errors';
import { isWhole, markRepaired, removeDamage } from '../../workspace/damage';
import type { HeldRun } from './held-run';

/**
 * Puts right what a power cut may have left in a run's repository. A step's commits are flushed before the journal
 * names them, so usually only the step under way is affected. On a disk that lost more, the run goes back to the last
 * step whose work is whole. Charges stay, and so do the stored replies.
 */
export async function recover(run: HeldRun): Promise<void> {
  const { repository, history, paths } = run;
  if (!removeDamage(repository)) return;
  const { folderCommit, start } = history.started;
  for (const commit of [folderCommit, start.snapshot, start.range?.base ?? start.snapshot]) {
    if (!(await isWhole(repository, commit)))
      throw new UserError(
        `The run ${paths.id} has lost its copy of your folder, as after a power cut. Discard it, and start a new one.`,
      );
  }
  const broken = await firstWithLostWork(run);
  if (broken !== undefined) run.dropConclusionsFrom(broken);
  markRepaired(repository);
}

async function firstWithLostWork(run: HeldRun): Promise<number | undefined> {
  for (const [index, entry] of run.entries().entries()) {
    for (const [, commit = ''] of JSON.stringify(entry).matchAll(/"commit":"([0-9a-f]{40,64})"/g))
      if (!(await isWhole(run.repository, commit))) return index;
  }
  return undefined;
}
