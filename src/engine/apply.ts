import type { Build } from '../core/entries';
import { UserError } from '../core/errors';
import { oneLine } from '../core/text';
import { Applier, type Written } from '../workspace/apply';
import { commitToBranch } from '../workspace/branch';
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
import { versionOnDisk } from '../workspace/versions';
import { deliverIfEnded, requireBuild, type RunView } from './delivery';
import { HeldRun, holding } from './held-run';
import type { RunPaths, Store } from './store';

/** The ways in which a build reaches the user. Nothing else in Gauntlet writes to their folder, but for the plan. */

export interface ApplyOptions {
  /** One of the board's builds, in place of the best. */
  commit?: string;
  resolution?: Resolution;
}

export type ApplyOutcome = { build: Build; conflicts: Conflict[] } & (
  { kind: 'conflict' } | ({ kind: 'applied' } & Written)
);

/** Merges a build into the working tree, and stages nothing. A conflict without a resolution writes nothing. */
export function applyRun(
  store: Store,
  paths: RunPaths,
  { commit, resolution }: ApplyOptions = {},
): Promise<ApplyOutcome> {
  return withApplier(store, paths, async (run, applier) => {
    await deliverIfEnded(run);
    const build = await requireBuild(run, commit);
    const { edits, conflicts } = await editsFor(run, build);
    if (conflicts.length > 0 && !resolution) return { kind: 'conflict', build, conflicts };

    const resolved = conflicts.flatMap((conflict) => resolve(conflict, resolution ?? 'mine') ?? []);
    const kept = conflicts
      .map(({ path }) => path)
      .filter((path) => !resolved.some((edit) => edit.path === path));
    const changesNothing =
      edits.length + resolved.length === 0 && run.history.applies.at(-1)?.commit === build.commit;
    if (changesNothing) return { kind: 'applied', build, conflicts, written: [], spared: kept };
    applier.intend({ applies: build.commit }, [...edits, ...resolved]);
    const { written, spared } = carryOut(run, applier);
    return { kind: 'applied', build, conflicts, written, spared: [...kept, ...spared] };
  });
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
export function undoApply(store: Store, paths: RunPaths): Promise<Written> {
  return withApplier(store, paths, async (run, applier) => {
    const last = run.history.applies.at(-1);
    if (!last) throw new UserError('Nothing of this run is applied.');
    const edits: Edit[] = [];
    const kept: string[] = [];
    for (const { path, before, after } of applier.read(last.id).edits) {
      const current = versionOnDisk(paths.folder, path);
      const { merged, clean } = await mergeVersions(run.repository, after, current, before);
      if (clean) edits.push({ path, before: current, after: merged });
      else kept.push(path);
    }
    applier.intend({ undoes: last.id }, edits);
    const { written, spared } = carryOut(run, applier);
    return { written, spared: [...kept, ...spared] };
  });
}

/** Gives the paths in which the branch also has changes that the user had not committed. */
export async function applyAsBranch(run: RunView, name: string): Promise<string[]> {
  const { commit, description } = await requireBuild(run);
  const { title, headline } = run.history.rules.board();
  const message = `${oneLine(title)}\n\nBuilt with Gauntlet: ${description}.\n${headline}\n`;
  const request = { name, message, from: run.history.started.folderCommit, to: commit };
  return commitToBranch(new Repository(run.paths.repository), run.paths.folder, request);
}

/** Finishes an Apply that was killed half way, if there was one. */
export function finishInterruptedApply(store: Store, paths: RunPaths): Written | undefined {
  const applier = new Applier(paths.applies, paths.folder);
  const run = applier.isPending() ? HeldRun.tryTake(paths, store.modes) : undefined;
  try {
    return run && applier.isPending() ? carryOut(run, applier) : undefined;
  } finally {
    run?.release();
  }
}

async function withApplier<T>(
  store: Store,
  paths: RunPaths,
  work: (run: HeldRun, applier: Applier) => Promise<T>,
) {
  await requireGit(paths.directory);
  return holding(HeldRun.take(paths, store.modes), (run) => {
    const applier = new Applier(paths.applies, paths.folder);
    if (applier.isPending()) carryOut(run, applier);
    return work(run, applier);
  });
}

function carryOut(run: HeldRun, applier: Applier): Written {
  return applier.carryOut(({ id, purpose }) => {
    const at = Date.now();
    run.record(
      'applies' in purpose
        ? { type: 'applied', at, id, commit: purpose.applies }
        : { type: 'unapplied', at, id: purpose.undoes },
    );
  });
}
