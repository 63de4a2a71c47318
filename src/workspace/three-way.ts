import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { removeTree, statOf } from '../storage/files';
import type { Repository } from './repository';
import { obstacleTo, sameVersion, type Version, versionOnDisk, versionsAt, versionsOnDisk } from './versions';

export interface Edit {
  path: string;
  before: Version;
  after: Version;
  /** The permissions that the user's file had, for when it has to be made anew. */
  mode?: number | undefined;
}

/** The user and the build changed the same place. */
export interface Conflict {
  path: string;
  base: Version;
  mine: Version;
  build: Version;
  /** Both sides between conflict markers, if they are text. */
  marked: Version;
  /** The merged file with every conflict resolved for one side. A binary file is taken whole from that side. */
  settled: { mine: Version; build: Version };
  /** Something of the user's stands where the file belongs, so the build's version cannot be written. */
  blocked: boolean;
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
  // Merge from whichever the user's file is closer to. It is the snapshot if they reverted an earlier Apply by hand.
  const baseOf = (path: string, mine: Version) =>
    distance(mine, inSnapshot(path)) < distance(mine, inEarlier(path)) ? inSnapshot(path) : inEarlier(path);
  return mergeIntoFolder(repository, folder, paths, baseOf, inBuild);
}

/** The number of lines in which two versions differ. */
function distance(a: Version, b: Version): number {
  if (sameVersion(a, b)) return 0;
  const [ours = '', theirs = ''] = [a, b].map((version) => version?.content.toString('latin1'));
  const changes = a && b ? diffLines(ours, theirs, { maxEditLength: 2000 }) : undefined;
  return (
    changes?.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0.5) ?? Infinity
  );
}

/** The files in which the folder lacks some of a build's changes. */
export async function lackingIn(repository: Repository, folder: string, commits: Omit<Commits, 'applied'>) {
  const { edits, conflicts } = await mergeWithFolder(repository, folder, { ...commits, applied: null });
  return [...edits, ...conflicts].map(({ path }) => path).sort();
}

export async function mergeIntoFolder(
  repository: Repository,
  folder: string,
  paths: readonly string[],
  baseOf: (path: string, mine: Version) => Version,
  inBuild: (path: string) => Version,
): Promise<{ edits: Edit[]; conflicts: Conflict[] }> {
  const edits: Edit[] = [];
  const conflicts: Conflict[] = [];
  const onDisk = versionsOnDisk(folder, paths);
  for (const path of paths) {
    const [mine, build] = [onDisk(path), inBuild(path)];
    const base = baseOf(path, mine);
    const { merged, clean } = await mergeVersions(repository, base, mine, build);
    const favouring = async (side: 'ours' | 'theirs', whole: Version) =>
      merged ? (await mergeVersions(repository, base, mine, build, side)).merged : whole;
    if (!clean)
      conflicts.push({
        path,
        base,
        mine,
        build,
        marked: merged,
        settled: { mine: await favouring('ours', mine), build: await favouring('theirs', build) },
        blocked: isBlocked(folder, path, new Set()),
      });
    else if (!sameVersion(merged, mine)) edits.push({ path, before: mine, after: merged });
  }

  const removed = new Set(edits.filter(({ after }) => after === null).map(({ path }) => path));
  const blocked = edits.filter(({ path, after }) => after !== null && isBlocked(folder, path, removed));
  for (const { path, after } of blocked)
    conflicts.push({
      path,
      base: null,
      mine: null,
      build: after,
      marked: null,
      settled: { mine: null, build: after },
      blocked: true,
    });
  return { edits: edits.filter((edit) => !blocked.includes(edit)), conflicts };
}

/** How the user chose to settle every conflicting place. Where that cannot be done, their own file stays. */
export type Resolution = 'mine' | 'build' | 'markers';

export function resolve(
  { path, mine, marked, settled, blocked }: Conflict,
  resolution: Resolution,
): Edit | undefined {
  const after = resolution === 'markers' ? (marked ?? mine) : settled[resolution];
  return blocked || sameVersion(after, mine) ? undefined : { path, before: mine, after };
}

/** Whether a file of the folder holds the conflict markers that Apply writes. */
export function holdsMarkers(folder: string, path: string): boolean {
  return versionOnDisk(folder, path)?.content.includes('<<<<<<< yours') ?? false;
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

/**
 * If the merge is not clean, `merged` has conflict markers, or is null where there is no text to mark. `favour` gives
 * each conflicting place of a text to `mine` (ours) or to `build` (theirs).
 */
export async function mergeVersions(
  repository: Repository,
  base: Version,
  mine: Version,
  build: Version,
  favour?: 'ours' | 'theirs',
): Promise<{ merged: Version; clean: boolean }> {
  if (sameVersion(mine, base) || sameVersion(mine, build)) return { merged: build, clean: true };
  if (sameVersion(build, base)) return { merged: mine, clean: true };
  if (!mine || !build || [base, mine, build].some((version) => version?.kind === 'link'))
    return { merged: null, clean: false };

  const scratch = mkdtempSync(join(repository.directory, 'merge-'));
  try {
    for (const [name, version] of Object.entries({ yours: mine, base, build }))
      writeFileSync(join(scratch, name), version?.content ?? '');
    const args = ['merge-file', '--stdout', ...(favour ? [`--${favour}`] : []), 'yours', 'base', 'build'];
    // The exit code counts the conflicts, up to 127. Above that, the files were not text.
    const { code, stdout } = await repository.git(args, { cwd: scratch, allow: () => true });
    const kind = mine.kind === base?.kind ? build.kind : mine.kind;
    return { merged: code > 127 ? null : { kind, content: stdout }, clean: code === 0 };
  } finally {
    removeTree(scratch);
  }
}
