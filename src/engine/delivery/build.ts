import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../core/errors';
import type { Build, Scope } from '../../core/run/entries';
import type { History } from '../../core/run/history';
import type { BestBuild } from '../../core/run/mode';
import { linesOf, sameName } from '../../core/text/format';
import type { ModeBoard } from '../../core/view/board';
import type { Builds } from '../../evidence/blind/pair';
import { statOf } from '../../storage/files';
import { Copy } from '../../workspace/copy';
import { mergeParts } from '../../workspace/merge';
import { Repository } from '../../workspace/repository';
import { changedVersions } from '../../workspace/versions';
import type { HeldRun } from '../store/held-run';
import type { RunPaths } from '../store/paths';
import { removeAllCopies } from '../store/trash';

/** Read-only access to a run, which needs no lock. */
export interface RunView {
  readonly paths: RunPaths;
  readonly history: History;
}

/** The run's result if it has ended, and otherwise its best build so far. With `commit`, the build that has that commit. */
export async function requireBuild(run: RunView, commit?: string): Promise<Build> {
  const { rules, delivered } = run.history;
  if (delivered && (commit ?? delivered.commit) === delivered.commit) return delivered;
  const other =
    commit === undefined ? undefined : rules.board().builds.find((build) => build.commit === commit);
  const wanted = other ? { ...other, parts: [{ name: 'build', commit: other.commit }] } : rules.bestBuild();
  if (!wanted) throw new UserError('This run has no build: nothing has been changed and judged.');
  return assemble(run, wanted);
}

/** One of the run's whole builds, by the id that its report gives. */
export function findBuild({ history }: RunView, id: string): ModeBoard['builds'][number] {
  const { builds } = history.rules.board();
  const build = builds.find((each) => sameName(each.id, id));
  if (build) return build;
  const others =
    builds.length > 0
      ? `Choose from: ${builds.map((each) => each.id).join(', ')}.`
      : 'It has none to choose from.';
  throw new UserError(`The run has no build "${id}". ${others}`);
}

/** Records an ended run's result, and removes its copies. No step may be under way. */
export async function deliverIfEnded(run: HeldRun): Promise<void> {
  const { rules, delivered } = run.history;
  if (!rules.ended()) return;
  const best = delivered ? null : rules.bestBuild();
  if (best) run.record({ type: 'delivered', at: Date.now(), build: await assemble(run, best) });
  removeAllCopies(run);
}

/** Merges the lanes' commits into one build. It works in a checkout of its own, so it needs no lock on the run. */
async function assemble(run: RunView, { parts, description, commits }: BestBuild): Promise<Build> {
  const copy = copyAt(run.paths, run.history.started.scope, `_${randomUUID()}`);
  try {
    const { commit, conflicts } = await mergeParts(copy, { parts, onConflict: 'leave-out' });
    const leftOut = conflicts.map(({ part, path }) => `${part} (in ${path})`);
    return {
      commit,
      description,
      leftOut,
      commits,
      parts: parts.map((part) => part.commit),
      placeholders: await findPlaceholders(copy.repository, run, commit),
    };
  } finally {
    copy.remove();
  }
}

/** A checkout for the user to try out. No agent works in it, and what they change there stays. */
export async function checkOut({ paths, history }: RunView, label: string, commit: string): Promise<Copy> {
  const name = `${label}-${commit.slice(0, 8)}`;
  const copy = copyAt(paths, history.started.scope, `_open-${name}`, join(paths.directory, 'opened', name));
  if (!statOf(copy.folder)) await copy.reset(commit);
  return copy;
}

export function buildsOf({ paths, history }: RunView): Builds {
  const { scope, presentation } = history.started;
  return { repository: new Repository(paths.repository), scope, presentation, directory: paths.directory };
}

export function copyAt(paths: RunPaths, scope: Scope, name: string, folder = join(paths.copies, name)): Copy {
  return new Copy(new Repository(paths.repository), name, folder, scope);
}

async function findPlaceholders(
  repository: Repository,
  { history }: RunView,
  commit: string,
): Promise<string[]> {
  const changed = await changedVersions(repository, history.started.folderCommit, commit);
  return changed.flatMap(({ path, after }) =>
    linesOf(after?.content.toString() ?? '').flatMap((line, index) =>
      [...line.matchAll(/\[PLACEHOLDER\b:?\s*([^\]]{0,300})\]/g)].map(
        ([, what = '']) => `${path}:${index + 1}: ${what}`,
      ),
    ),
  );
}
