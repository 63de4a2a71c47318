import type { Build } from '../core/entries';
import { UserError } from '../core/errors';
import { count, oneLine } from '../core/text';
import { Applier, type Written } from '../workspace/apply';
import { commitToBranch } from '../workspace/branch';
import { commitOf, currentBranch } from '../workspace/checkout';
import { type Move, requireMovable } from '../workspace/commits';
import { requireGit } from '../workspace/git';
import { Repository } from '../workspace/repository';
import {
  type Conflict,
  type Edit,
  mergeVersions,
  mergeWithFolder,
  type Resolution,
  resolve,
} from '../workspace/three-way';
import { versionsOnDisk } from '../workspace/versions';
import { deliverIfEnded, requireBuild, type RunView } from './delivery';
import { HeldRun, holding } from './held-run';
import { type NeedsBranch, prepareLanding } from './landing';
import type { RunPaths, Store } from './store';

/** The ways in which a build reaches the user. Nothing else in Gauntlet writes to their folder, but for the plan. */

export interface ApplyOptions {
  /** One of the board's builds, in place of the best. */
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
  landed?: { branch: string; commits: number; checkedOut: boolean };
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
  const applier = await readyApplier(run);
  await deliverIfEnded(run);
  const build = await requireBuild(run, commit);
  const { checkout } = run.history.started;
  const landing = checkout && (await prepareLanding(run, checkout, build, branch));
  if (landing && 'why' in landing) return { kind: 'needs-branch', ...landing };
  const { edits, conflicts } = landing ?? (await editsFor(run, build));
  if (conflicts.length > 0 && !resolution) return { kind: 'conflict', build, conflicts };

  const resolved = conflicts.flatMap((conflict) => resolve(conflict, resolution ?? 'mine') ?? []);
  const kept = conflicts
    .map(({ path }) => path)
    .filter((path) => !resolved.some((edit) => edit.path === path));
  const landed = landing && {
    branch: landing.move.branch,
    commits: landing.commits,
    checkedOut: landing.checkedOut,
  };
  const applied = { kind: 'applied', build, conflicts, landed } as const;
  const changesNothing = landing
    ? landing.move.from === landing.move.to
    : edits.length + resolved.length === 0 && run.history.applies.at(-1)?.commit === build.commit;
  if (changesNothing) return { ...applied, written: [], spared: kept };
  applier.intend({ applies: build.commit }, [...edits, ...resolved], {
    move: landing?.move,
    checkedOut: landing?.checkedOut,
  });
  const { written, spared } = await carryOut(run, applier);
  return { ...applied, written, spared: [...kept, ...spared] };
}

/** What an Apply did, in a sentence. */
export function describeApplied({ build, written, spared, landed }: Applied): string {
  if (!landed) {
    if (written.length > 0) return `Applied ${build.description}: ${count(written.length, 'file')} changed.`;
    return spared.length > 0 ? 'No file was changed.' : 'The folder already holds this build.';
  }
  const { branch, commits, checkedOut } = landed;
  const added =
    commits === 0 ? `${branch} holds this build.` : `Added ${count(commits, 'commit')} to ${branch}.`;
  return checkedOut ? added : `${added} Your files are as they were: switch to that branch to see the build.`;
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

/** Takes back the last Apply. Later edits survive, and a file in which they cannot is left alone. */
export async function undoApply(store: Store, paths: RunPaths): Promise<Written> {
  await requireGit(paths.directory);
  return holding(HeldRun.take(paths, store.modes), async (run) => {
    const applier = await readyApplier(run);
    const last = run.history.applies.at(-1);
    if (!last) throw new UserError('Nothing of this run is applied.');
    const done = applier.read(last.id);
    const back = done.move && { ...done.move, from: done.move.to, to: done.move.from };
    if (back) await requireUndoable(paths.folder, back, done.checkedOut ?? done.edits.length > 0);
    const edits: Edit[] = [];
    const kept: string[] = [];
    const onDisk = versionsOnDisk(
      paths.folder,
      done.edits.map(({ path }) => path),
    );
    for (const { path, before, after } of done.edits) {
      const current = onDisk(path);
      const { merged, clean } = await mergeVersions(run.repository, after, current, before);
      if (clean) edits.push({ path, before: current, after: merged });
      else kept.push(path);
    }
    applier.intend({ undoes: last.id }, edits, { move: back });
    const { written, spared } = await carryOut(run, applier);
    return { written, spared: [...kept, ...spared] };
  });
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
export async function applyAsBranch(store: Store, run: RunView, name: string): Promise<string> {
  const { paths, history } = run;
  if (history.started.checkout) {
    const outcome = await applyRun(store, paths, { branch: name });
    if (outcome.kind !== 'applied') throw new Error('Nothing can stand in the way of a new branch.');
    return describeApplied(outcome);
  }
  const { commit, description } = await requireBuild(run);
  const { title, headline } = history.rules.board();
  const message = `${oneLine(title)}\n\nBuilt with Gauntlet: ${description}.\n${headline}\n`;
  const request = { name, message, from: history.started.folderCommit, to: commit };
  const takenWhole = await commitToBranch(new Repository(paths.repository), paths.folder, request);
  const caveat =
    takenWhole.length > 0
      ? ` The change did not merge with HEAD in ${takenWhole.join(', ')}, so the branch has the build's whole file.`
      : '';
  return `The build is on the branch ${name}.${caveat}`;
}

/** Finishes an Apply that was killed half way, if there was one. */
export async function finishInterruptedApply(store: Store, paths: RunPaths): Promise<Written | undefined> {
  const applier = new Applier(paths.applies, paths.folder);
  const run = applier.isPending() ? HeldRun.tryTake(paths, store.modes) : undefined;
  return run && holding(run, async () => (applier.isPending() ? carryOut(run, applier) : undefined));
}

async function readyApplier(run: HeldRun): Promise<Applier> {
  const applier = new Applier(run.paths.applies, run.paths.folder);
  if (applier.isPending()) await carryOut(run, applier);
  return applier;
}

function carryOut(run: HeldRun, applier: Applier): Promise<Written> {
  return applier.carryOut(({ id, purpose, move }) => {
    const at = Date.now();
    const landing = move?.to ? { branch: move.branch, tip: move.to } : undefined;
    run.record(
      'applies' in purpose
        ? { type: 'applied', at, id, commit: purpose.applies, landing }
        : { type: 'unapplied', at, id: purpose.undoes },
    );
  });
}
