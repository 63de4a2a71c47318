import type { Build, Started } from '../../core/run/entries';
import { isDefaultBranch } from '../../workspace/base';
import { commitOf, currentBranch } from '../../workspace/checkout';
import {
  changedBetween,
  checkedOutVersions,
  freeName,
  type Move,
  replay,
  requireFreeName,
  requireMovable,
} from '../../workspace/commits';
import { type Conflict, type Edit, mergeIntoFolder } from '../../workspace/three-way';
import type { HeldRun } from '../store/held-run';

/** Works out where a run's commits go. It adds objects to the user's repository, and changes nothing that they can see. */

export interface NeedsBranch {
  why: string;
  suggestion: string;
}

export interface Prepared {
  move: Move & { to: string };
  /** How many commits the branch gains. */
  commits: number;
  checkedOut: boolean;
  /** The files that cannot go on the branch, each with the reason. */
  unplaced: string[];
  /** The edits that update the working tree, if the branch is checked out. */
  edits: Edit[];
  conflicts: Conflict[];
}

export async function prepareTargetBranch(
  run: HeldRun,
  checkout: NonNullable<Started['checkout']>,
  build: Build,
  named: string | undefined,
): Promise<Prepared | NeedsBranch> {
  const {
    repository,
    paths: { folder },
    history,
  } = run;
  const all = build.commits ?? [];
  const earlier = history.applies.at(-1);
  const done = earlier?.landing ? all.findIndex(({ commit }) => commit === earlier.commit) + 1 : 0;
  const landed = done > 0 ? earlier?.landing : undefined;
  const [branch, onto] = landed ? [landed.branch, landed.tip] : [checkout.branch, checkout.head];

  let target = { branch: named ?? '', from: null as string | null };
  if (named !== undefined) await requireFreeName(folder, named);
  else {
    const suggestion = await freeName(folder, checkout.newBranch.name);
    const isOff = branch === null || (await isDefaultBranch(folder, branch));
    if (isOff && checkout.newBranch.ask)
      return { why: `Gauntlet does not commit to ${branch ?? 'a detached HEAD'}.`, suggestion };
    if (!isOff && (await commitOf(folder, `refs/heads/${branch}`)) !== onto)
      return {
        why: `${branch} has moved since this work was judged, so it cannot be fast-forwarded.`,
        suggestion,
      };
    target = isOff ? { branch: suggestion, from: null } : { branch, from: onto };
  }

  const from = all[done - 1]?.commit ?? history.started.folderCommit;
  const { tip, made, unplaced } = await replay(repository, folder, { from, onto, commits: all.slice(done) });
  const move = { ...target, to: tip };
  await requireMovable(folder, move);
  const checkedOut = (await currentBranch(folder)) === move.branch;
  const paths = checkedOut ? await changedBetween(folder, onto, tip) : [];
  const [before, after] = [
    await checkedOutVersions(folder, onto, paths),
    await checkedOutVersions(folder, tip, paths),
  ];
  return {
    move,
    commits: made,
    unplaced,
    checkedOut,
    ...(await mergeIntoFolder(repository, folder, paths, before, after)),
  };
}
