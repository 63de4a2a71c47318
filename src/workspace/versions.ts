import { mkdirSync, readFileSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ProjectFiles } from '../core/checks/definition';
import { expect } from '../core/errors';
import { ancestors } from '../core/paths';
import { decodeText } from '../storage/encoding';
import { rename, replaceFile, statOf } from '../storage/files';
import { findAliases } from './listing';
import type { Repository, TreeEntry } from './repository';

/** What a path holds. A link's content is its target. Null means that there is no file. */
export type Version = { kind: TreeEntry['kind']; content: Buffer } | null;

/** Windows has no executable bit, and git checks a link out there as a file that holds its target. */
const hasKinds = process.platform !== 'win32';

export function sameVersion(a: Version, b: Version): boolean {
  return a === null || b === null ? a === b : (a.kind === b.kind || !hasKinds) && a.content.equals(b.content);
}

export async function versionsAt(repository: Repository, commit: string, paths: readonly string[]) {
  return versionsIn(repository, paths.length > 0 ? await repository.tree(commit, paths) : new Map(), paths);
}

/** The same, from a commit's files that have been listed already. */
export async function versionsIn(
  repository: Repository,
  tree: ReadonlyMap<string, TreeEntry>,
  paths: readonly string[],
) {
  const contents = await repository.contents(paths.flatMap((path) => tree.get(path)?.object ?? []));
  return (path: string) => versionOf(tree.get(path), contents);
}

/** Each path that differs between two commits, in both versions. */
export async function changedVersions(repository: Repository, from: string, to: string) {
  const differences = await repository.differences(from, to);
  const contents = await repository.contents(
    differences.flatMap(({ before, after }) => [before?.object ?? [], after?.object ?? []].flat()),
  );
  return differences.map(({ path, before, after }) => ({
    path,
    before: versionOf(before, contents),
    after: versionOf(after, contents),
  }));
}

function versionOf(entry: TreeEntry | null | undefined, contents: ReadonlyMap<string, Buffer>): Version {
  return entry
    ? { kind: entry.kind, content: expect(contents.get(entry.object), `the object ${entry.object}`) }
    : null;
}

/** The outermost parent of `path` that is a file or a link instead of a folder, if there is one. */
export function obstacleTo(folder: string, path: string): string | undefined {
  return ancestors(path).find((parent) => statOf(join(folder, parent))?.isDirectory() === false);
}

export function versionOnDisk(folder: string, path: string): Version {
  return obstacleTo(folder, path) === undefined ? versionOfFile(join(folder, path)) : null;
}

/** Reads some paths of a folder, of which two may differ only in letter case. */
export function versionsOnDisk(folder: string, paths: readonly string[]): (path: string) => Version {
  const aliases = new Set(findAliases(folder, paths));
  return (path) => (aliases.has(path) ? null : versionOnDisk(folder, path));
}

/** These files of a folder, each read when it is asked for. */
export function filesOnDisk(folder: string, paths: readonly string[]): ProjectFiles {
  const known = new Set(paths);
  return {
    paths,
    textOf(path) {
      const version = known.has(path) ? versionOnDisk(folder, path) : null;
      return version && version.kind !== 'link' ? decodeText(version.content)?.text : undefined;
    },
  };
}

export function versionOfFile(file: string, stats = statOf(file)): Version {
  if (stats?.isSymbolicLink()) return { kind: 'link', content: readlinkSync(file, 'buffer') };
  if (!stats?.isFile()) return null;
  return { kind: stats.mode & 0o100 ? 'executable' : 'file', content: readFileSync(file) };
}

/** Replaces a path in one step. A file keeps its permissions, save for being executable. A new one gets `mode`. */
export function writeVersion(folder: string, path: string, version: Version, mode?: number): void {
  const file = join(folder, path);
  const temporary = temporaryFor(file);
  if (version === null) {
    rmSync(file, { force: true });
    removeEmptyFolders(folder, path);
  } else if (version.kind === 'link' && hasKinds) {
    mkdirSync(dirname(file), { recursive: true });
    rmSync(temporary, { force: true });
    symlinkSync(version.content, temporary);
    rename(temporary, file);
  } else {
    const stats = statOf(file);
    const current = stats?.isFile() ? stats.mode & 0o777 : mode;
    replaceFile(file, version.content, temporary, permissions(current, version.kind === 'executable'));
  }
}

function temporaryFor(file: string): string {
  // A name may have 255 bytes, and each of these 80 takes up to three.
  return join(dirname(file), `.${basename(file).slice(0, 80)}.gauntlet`);
}

/** Removes what a `writeVersion` that failed or was killed has left: its temporary file, and the folders for a new file. */
export function clearAfterWrite(folder: string, path: string, isNew: boolean): void {
  if (obstacleTo(folder, path) !== undefined) return;
  const temporary = temporaryFor(join(folder, path));
  if (statOf(temporary)?.isDirectory() === false) rmSync(temporary);
  if (isNew) removeEmptyFolders(folder, path);
}

function permissions(current: number | undefined, executable: boolean): number | undefined {
  if (current === undefined) return executable ? 0o755 : undefined;
  if (executable === Boolean(current & 0o100)) return current;
  return executable ? current | ((current & 0o444) >> 2) : current & ~0o111;
}

export function removeEmptyFolders(folder: string, path: string): void {
  try {
    for (const parent of ancestors(path).reverse()) rmdirSync(join(folder, parent));
  } catch {
    // The first folder that is not empty ends the climb.
  }
}
