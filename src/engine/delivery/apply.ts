import { UserError } from '../../core/errors';
import type { Build } from '../../core/run/entries';
import { count, oneLine, sentences } from '../../core/text/format';
import { describeConflicts } from '../../core/view/applied';
import type { Written } from '../../workspace/apply';
import { commitToBranch } from '../../workspace/branch';
import { commitOf, currentBranch } from '../../workspace/checkout';
import { type Move, requireMovable } from '../../workspace/commits';
import { requireGit } from '../../workspace/git';
import { Repository } from '../../workspace/repository';
import {
  type Conflict,
  lackingIn,
  mergeWithFolder,
  type Resolution,
  resolve,
} from '../../workspace/three-way';
import { HeldRun, holding } from '../store/held-run';
import type { RunPaths } from '../store/paths';
import { recover } from '../store/recovery';
import type { Store } from '../store/store';
import { deliverIfEnded, requireBuild, type RunView } from './build';
import { type NeedsBranch, prepareTargetBranch } from './target-branch';
import { applierOf, isInterrupted, unresolvedIn } from './unfinished-apply';

/** Writes a run's result to the user's folder or to a branch. Apart from saving a plan, nothing else writes there. */

export interface ApplyOptions {
  /** The commit of one of the run's builds, to apply in place of the best. */
  commit?: string;
  resolution?: Resolution;
  /** A new branch, for a run that delivers commits. */
  branch?: string;
}

export interface Applied extends Written {
  kind: 'applied';
  build: Build;
  conflicts: Conflict[];
  /** Set if the build went in as commits. */
  landed?: { branch: string; commits: number; checkedOut: boolean; unplaced: string[] };
  /** The files in which the folder still lacks some of the build, because the user's own edits stand there. */
  lacking: string[];
  /** The files that hold conflict markers. */
  unresolved: string[];
}

export type ApplyOutcome =
  | Applied
  | { kind: 'conflict'; build: Build; conflicts: Conflict[] }
  | ({ kind: 'needs-branch' } & NeedsBranch);

/**
 * Merges a build into the working tree, and stages nothing. For a run that delivers commits, it also fast-forwards the
 * branch. A conflict without a resolution writes nothing.
 */
export async function applyRun(
  store: Store,
  paths: RunPaths,
  options: ApplyOptions = {},
): Promise<ApplyOutcome> {
  await requireGit(paths.directory);
  return holding(HeldRun.take(paths, store.modes), (run) => applyHeld(run, options));
}

export async function applyHeld(
  run: HeldRun,
  { commit, resolution, branch }: ApplyOptions,
): Promise<ApplyOutcome> {
  await recover(run);
  const applier = applierOf(run);
  if (isInterrupted(run)) await applier.rollBack(run.repository);
  else if (applier.isPending()) applier.close();
  await deliverIfEnded(run);
  const build = await requireBuild(run, commit);
  const { checkout } = run.history.started;
  const landing = checkout && (await prepareTargetBranch(run, checkout, build, branch));
  if (landing && 'why' in landing) return { kind: 'needs-branch', ...landing };
  const { edits, conflicts } = landing ?? (await editsFor(run, build));
  if (conflicts.length > 0 && !resolution) return { kind: 'conflict', build, conflicts };

  const resolved = conflicts.flatMap((conflict) => resolve(conflict, resolution ?? 'mine') ?? []);
  const conflicting = conflicts.map(({ path }) => path);
  const kept = conflicting.filter((path) => !resolved.some((edit) => edit.path === path));
  const landed = landing && {
    branch: landing.move.branch,
    commits: landing.commits,
    checkedOut: landing.checkedOut,
    unplaced: landing.unplaced,
  };
  const applied = { kind: 'applied', build, conflicts, landed } as const;
  const isMarked = ({ marked, blocked }: Conflict) => resolution === 'markers' && marked !== null && !blocked;
  const marked = conflicts.filter(isMarked).map(({ path }) => path);
  const overruled = conflicting.filter((path) => resolution === 'mine' || kept.includes(path));
  const leftOver = async () => {
    const commits = { snapshot: run.history.started.folderCommit, build: build.commit };
    const lacking = landing ? overruled : await lackingIn(run.repository, run.paths.folder, commits);
    const unresolved = unresolvedIn(run);
    return { lacking: lacking.filter((path) => !unresolved.includes(path)), unresolved };
  };
  const isRecorded = run.history.applies.at(-1)?.commit === build.commit;
  const changesNothing = landing
    ? landing.move.from === landing.move.to
    : edits.length + resolved.length === 0 && (isRecorded || overruled.length > 0);
  if (changesNothing) return { ...applied, written: [], spared: kept, ...(await leftOver()) };
  applier.intend({ applies: build.commit }, [...edits, ...resolved], {
    move: landing?.move,
    checkedOut: landing?.checkedOut,
  });
  const { written, spared } = await applier.carryOut(run.repository, ({ id, move, checkedOut }) =>
    run.record({
      type: 'applied',
      at: Date.now(),
      id,
      commit: build.commit,
      parts: build.parts,
      overruled,
      marked,
      landing: move?.to ? { branch: move.branch, tip: move.to, checkedOut } : undefined,
    }),
  );
  return { ...applied, written, spared: [...kept, ...spared], ...(await leftOver()) };
}

/** What an Apply did, in a few sentences. */
export function describeApplied({ build, written, lacking, unresolved, landed }: Applied): string {
  const rest = describeConflicts(lacking, unresolved);
  if (!landed) {
    if (written.length > 0)
      return sentences(`Applied ${build.description}: ${count(written.length, 'file')} changed.`, rest);
    return rest === '' ? 'The folder already holds this build.' : `No file was changed. ${rest}`;
  }
  const { branch, commits, checkedOut, unplaced } = landed;
  return sentences(
    commits === 0 ? `${branch} holds this build.` : `Added ${count(commits, 'commit')} to ${branch}.`,
    !checkedOut && 'Your files are as they were: switch to that branch to see the build.',
    describeUnplaced(unplaced),
    rest,
  );
}

function describeUnplaced(unplaced: readonly string[]): string | false {
  return unplaced.length > 0 && `These cannot go on the branch, and were left out: ${unplaced.join(', ')}.`;
}

/** What applying a build would change in the folder as it is now. */
export function editsFor({ paths, history }: RunView, { commit }: Build) {
  const commits = {
    snapshot: history.started.folderCommit,
    applied: history.applies.at(-1)?.commit ?? null,
    build: commit,
  };
  return mergeWithFolder(new Repository(paths.repository), paths.folder, commits);
}

export interface Undone extends Written {
  /** The branch whose commits were taken back, if the build went in as commits. */
  branch?: string;
}

/** Takes back the last Apply, or one that was interrupted. Later edits survive, and a file in which they cannot is left alone. */
export async function undoApply(store: Store, paths: RunPaths): Promise<Undone> {
  await requireGit(paths.directory);
  return holding(HeldRun.take(paths, store.modes), async (run) => {
    const applier = applierOf(run);
    if (isInterrupted(run)) {
      const wasApplying = 'applies' in applier.read('pending').purpose;
      const rolledBack = await applier.rollBack(run.repository);
      if (wasApplying) return rolledBack;
    } else if (applier.isPending()) applier.close();

    const last = run.history.applies.at(-1);
    if (!last) throw new UserError('Nothing of this run is applied.');
    const done = applier.read(last.id);
    const back = done.move && { ...done.move, from: done.move.to, to: done.move.from };
    if (back) await requireUndoable(paths.folder, back, done.checkedOut ?? done.edits.length > 0);
    const reversal = await applier.reversalOf(run.repository, done, true);
    applier.intend({ undoes: last.id }, reversal.edits, { move: back });
    const { written, spared } = await applier.carryOut(run.repository, () =>
      run.record({ type: 'unapplied', at: Date.now(), id: last.id }),
    );
    return {
      written,
      spared: [...reversal.spared, ...spared],
      branch: back?.branch,
      copies: reversal.copies,
    };
  });
}

export function describeUndone({ written, spared, branch, copies }: Undone): string {
  return sentences(
    `Took back ${branch === undefined ? `the changes to ${count(written.length, 'file')}` : `the commits on ${branch}`}.`,
    spared.length > 0 && `Left as you edited them: ${spared.join(', ')}.`,
    copies !== undefined && `The versions that your folder no longer holds are kept in ${copies}`,
  );
}

async function requireUndoable(folder: string, back: Move, wasCheckedOut: boolean): Promise<void> {
  const { branch, from } = back;
  if ((await commitOf(folder, `refs/heads/${branch}`)) !== from)
    throw new UserError(`${branch} has moved on since. Take the commits back with \`git revert\`.`);
  if (((await currentBranch(folder)) === branch) !== wasCheckedOut)
    throw new UserError(`Switch ${wasCheckedOut ? 'to' : 'away from'} ${branch}, and try again.`);
  await requireMovable(folder, back);
}

/** Puts the build on a new branch, and leaves the user's files as they are. It says what it did. */
export async function applyAsBranch(
  store: Store,
  run: RunView,
  name: string,
  wanted?: string,
): Promise<string> {
  const { paths, history } = run;
  if (history.started.checkout) {
    const outcome = await applyRun(store, paths, { branch: name });
    if (outcome.kind !== 'applied') throw new Error('Nothing can stand in the way of a new branch.');
    return describeApplied(outcome);
  }
  const { commit, description } = await requireBuild(run, wanted);
  const { title, headline } = history.board(false);
  // The headline is about the best build.
  const message = `${oneLine(title)}\n\nBuilt with Gauntlet: ${description}.\n${wanted === undefined ? `${headline}\n` : ''}`;
  const request = { name, message, from: history.started.folderCommit, to: commit };
  const { overruled, unplaced } = await commitToBranch(
    new Repository(paths.repository),
    paths.folder,
    request,
  );
  return sentences(
    `The build is on the branch ${name}.`,
    overruled.length > 0 &&
      `It conflicted with HEAD in ${overruled.join(', ')}, and in those places the branch has the build's version.`,
    describeUnplaced(unplaced),
    unplaced.length > 0 && 'Apply writes them into your folder.',
  );
}
