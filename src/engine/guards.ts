import { decodeText } from '../core/encoding';
import { findBentChecks } from '../core/guards/bent-checks';
import type { Change } from '../core/guards/change';
import type { ChecksTask, Finding } from '../core/steps';
import { type Version, versionsAt } from '../workspace/versions';
import type { HeldRun } from './held-run';

/** Holds what changed between two commits against the guards. */
export async function applyGuards(
  { repository, history }: HeldRun,
  { base, commit, guards }: ChecksTask,
): Promise<Finding[]> {
  const paths = guards.length === 0 ? [] : await repository.changedPaths(base, commit);
  if (paths.length === 0) return [];
  const [before, after, tree] = await Promise.all([
    versionsAt(repository, base, paths),
    versionsAt(repository, commit, paths),
    repository.tree(commit),
  ]);
  const textOf = (version: Version) => version && (decodeText(version.content)?.text ?? '');
  const changes = paths.map((path): Change => ({
    path,
    before: textOf(before(path)),
    after: textOf(after(path)),
  }));
  const commands = history.started.start.commands.checks.map(({ run }) => run);
  return findBentChecks(changes, [...tree.keys()], commands).map((found) => ({ guard: 'checks', ...found }));
}
