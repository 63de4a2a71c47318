import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../storage/files';
import type { Repository } from './repository';
import { obstacleTo, sameVersion, type Version, versionOnDisk, versionsAt } from './versions';

export interface Edit {
  path: string;
  before: Version;
  after: Version;
}

/** The user and the build changed the same place. */
export interface Conflict {
  path: string;
  base: Version;
  mine: Version;
  build: Version;
}

export interface Commits {
  snapshot: string;
  /** A build of this run that was applied before, if any. */
  applied: string | null;
  build: string;
}

/** Works out what bringing a build into the user's folder would change. It writes nothing there. */
export async function mergeWithFolder(repository: Repository, folder: string, commits: Commits) {
  const earlier = commits.applied ?? commits.snapshot;
  const changed = await Promise.all(
    [commits.snapshot, earlier].map((commit) => repository.changedPaths(commit, commits.build)),
  );
  const paths = [...new Set(changed.flat())].sort();
  const [inSnapshot, inEarlier, inBuild] = await Promise.all([
    versionsAt(repository, commits.snapshot, paths),
    versionsAt(repository, earlier, paths),
    versionsAt(repository, commits.build, paths),
  ]);

  const edits: Edit[] = [];
  const conflicts: Conflict[] = [];
  for (const path of paths) {
    const [mine, build] = [versionOnDisk(folder, path), inBuild(path)];
    // A user who has taken back an earlier Apply is at the snapshot again.
    const base = sameVersion(mine, inSnapshot(path)) ? mine : inEarlier(path);
    const after = await mergeVersions(repository, base, mine, build);
    if (after === undefined) conflicts.push({ path, base, mine, build });
    else if (!sameVersion(after, mine)) edits.push({ path, before: mine, after });
  }

  const removed = new Set(edits.filter(({ after }) => after === null).map(({ path }) => path));
  const blocked = edits.filter(({ path, after }) => after !== null && isBlocked(folder, path, removed));
  return {
    edits: edits.filter((edit) => !blocked.includes(edit)),
    conflicts: [
      ...conflicts,
      ...blocked.map(({ path, after }) => ({ path, base: null, mine: null, build: after })),
    ],
  };
}

/** Whether something of the user's, which Apply does not remove, stands where this file or its folders belong. */
function isBlocked(folder: string, path: string, removed: ReadonlySet<string>): boolean {
  const obstacle = obstacleTo(folder, path);
  if (obstacle !== undefined) return !removed.has(obstacle);
  const stats = statOf(join(folder, path));
  if (!stats?.isDirectory()) return stats !== undefined && !stats.isFile() && !stats.isSymbolicLink();
  const inside = readdirSync(join(folder, path)).map((name) => `${path}/${name}`);
  const stays = (inner: string) =>
    !removed.has(inner) && (!statOf(join(folder, inner))?.isDirectory() || isBlocked(folder, inner, removed));
  return inside.length === 0 || inside.some(stays);
}

/** `undefined` is a conflict. */
async function mergeVersions(repository: Repository, base: Version, mine: Version, build: Version) {
  if (sameVersion(mine, base) || sameVersion(mine, build)) return build;
  if (sameVersion(build, base)) return mine;
  if (!base || !mine || !build || [base, mine, build].some(({ kind }) => kind === 'link')) return undefined;

  const scratch = mkdtempSync(join(repository.directory, 'merge-'));
  try {
    for (const [name, { content }] of Object.entries({ mine, base, build }))
      writeFileSync(join(scratch, name), content);
    const args = ['merge-file', '--stdout', 'mine', 'base', 'build'];
    const { code, stdout } = await repository.git(args, { cwd: scratch, allow: () => true });
    return code === 0
      ? { kind: mine.kind === base.kind ? build.kind : mine.kind, content: stdout }
      : undefined;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
