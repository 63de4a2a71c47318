import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../core/errors';
import { ancestors, isWithin } from '../core/paths';
import type { Commit } from '../core/run/entries';
import { askGit, commitOf, currentBranch, userGit } from './checkout';
import { type GitOptions, outputFields, outputLine, submoduleMode, treeRows } from './git';
import { gitModes, kindOfMode, type Repository } from './repository';
import type { Version } from './versions';

/** Putting a run's commits into the user's repository. */

/** A branch goes from one commit to another. Null where it does not exist. */
export const move = z.object({ branch: z.string(), from: z.string().nullable(), to: z.string().nullable() });
export type Move = z.infer<typeof move>;

export type IndexedGit = (args: string[], options?: Partial<GitOptions>) => ReturnType<typeof userGit>;

/** Runs git as the user on an index of our own that holds `commit`, so that theirs stays as it is. */
export async function withOwnIndex<T>(
  repository: Repository,
  folder: string,
  commit: string,
  work: (theirs: IndexedGit) => Promise<T>,
): Promise<T> {
  const index = join(repository.directory, 'indexes', `_branch-${randomUUID()}`);
  const theirs: IndexedGit = (args, options) =>
    userGit(folder, args, { env: { GIT_INDEX_FILE: index }, ...options });
  try {
    await theirs(['read-tree', commit]);
    return await work(theirs);
  } catch (error) {
    throw new UserError(`No commit was made. ${messageOf(error)}`);
  } finally {
    rmSync(index, { force: true });
  }
}

export async function requireFreeName(folder: string, name: string): Promise<void> {
  if ((await askGit(folder, 'check-ref-format', '--branch', name)) !== name)
    throw new UserError(`Git does not allow the name "${name}". Choose another.`);
  const clash = clashWith(await branchesOf(folder), name);
  if (clash === name) throw new UserError(`The branch ${name} exists. Choose another name.`);
  if (clash !== undefined)
    throw new UserError(`Git cannot have a branch ${name} beside your branch ${clash}. Choose another name.`);
}

export async function freeName(folder: string, wanted: string): Promise<string> {
  const branches = await branchesOf(folder);
  const stem = ancestors(wanted).some((parent) => branches.includes(parent))
    ? wanted.replaceAll('/', '-')
    : wanted;
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (clashWith(branches, name) === undefined) return name;
  }
}

async function branchesOf(folder: string): Promise<string[]> {
  const listed = await askGit(folder, 'for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads');
  return listed?.split('\n').filter(Boolean) ?? [];
}

/** Git keeps branches as files, so `feat` and `feat/a` cannot both exist. */
function clashWith(branches: readonly string[], name: string): string | undefined {
  return branches.find((branch) => isWithin(name, branch) || isWithin(branch, name));
}

/**
 * The changes that cannot be applied to a commit of the user's, each with the reason: the path lies under a submodule,
 * a link or a file, or is a folder there.
 */
export async function findUnplaceable(
  folder: string,
  commit: string,
  changes: readonly { path: string; removes: boolean }[],
): Promise<Map<string, string>> {
  const staying = await modesAt(folder, commit);
  for (const { path, removes } of changes)
    if (removes && staying.get(path) !== submoduleMode) staying.delete(path);
  const folders = new Set([...staying.keys()].flatMap(ancestors));
  const kinds: Partial<Record<string, string>> = {
    [submoduleMode]: 'a submodule',
    [gitModes.link]: 'a link',
  };
  return new Map(
    changes.flatMap(({ path, removes }) => {
      const above = [...ancestors(path), ...(staying.get(path) === submoduleMode ? [path] : [])].find(
        (each) => staying.has(each),
      );
      if (above !== undefined)
        return [[path, `${above} is ${kinds[staying.get(above) ?? ''] ?? 'a file'} there`] as const];
      return !removes && folders.has(path) ? [[path, 'it is a folder there'] as const] : [];
    }),
  );
}

async function modesAt(folder: string, commit: string): Promise<Map<string, string>> {
  const rows = treeRows(await userGit(folder, ['ls-tree', '-r', '-z', commit]));
  return new Map(rows.map(({ path, mode }) => [path, mode]));
}

/**
 * Recreates the run's commits under the user's name on top of `onto`, the user's commit that matches the run's `from`.
 * No branch moves. Empty commits are skipped, and so are the files that `findUnplaceable` reports.
 */
export function replay(
  repository: Repository,
  folder: string,
  { from, onto, commits }: { from: string; onto: string; commits: readonly Commit[] },
): Promise<{ tip: string; made: number; unplaced: string[] }> {
  return withOwnIndex(repository, folder, onto, async (theirs) => {
    const prefix = outputLine(await theirs(['rev-parse', '--show-prefix']));
    let [previous, tip, made] = [from, onto, 0];
    const unplaced = new Set<string>();
    for (const { commit, message } of commits) {
      const all = await repository.indexRows(previous, commit, prefix);
      const blocked = await findUnplaceable(
        folder,
        tip,
        all.map(({ path, object }) => ({ path, removes: object === null })),
      );
      for (const [path, why] of blocked) unplaced.add(`${path} (${why})`);
      const rows = all.filter(({ path }) => !blocked.has(path));
      previous = commit;
      if (rows.length === 0) continue;
      const objects = rows.flatMap(({ object }) => (object === null ? [] : [`${object}\n`])).join('');
      const pack = await repository.git(['pack-objects', '--quiet', '--stdout'], { input: objects });
      await theirs(['unpack-objects', '-q'], { input: pack.stdout });
      await theirs(['update-index', '-z', '--index-info'], { input: rows.map(({ row }) => row).join('') });
      const tree = outputLine(await theirs(['write-tree']));
      tip = outputLine(
        await theirs(['commit-tree', tree, '-p', tip], { input: `${message.replaceAll('\0', '').trim()}\n` }),
      );
      made += 1;
    }
    return { tip, made, unplaced: [...unplaced] };
  });
}

/** These files of one of the user's commits as they would be on disk, with the user's line ends and filters. */
export async function checkedOutVersions(folder: string, commit: string, paths: readonly string[]) {
  const modes = await modesAt(folder, commit);
  const versions = new Map<string, Version>();
  for (const path of paths) {
    const mode = modes.get(path);
    if (mode === undefined || mode === submoduleMode) continue;
    const { stdout } = await userGit(folder, ['cat-file', '--filters', `${commit}:./${path}`]);
    versions.set(path, { kind: kindOfMode(mode), content: stdout });
  }
  return (path: string): Version => versions.get(path) ?? null;
}

export async function changedBetween(folder: string, from: string, to: string): Promise<string[]> {
  return outputFields(
    await userGit(folder, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--relative', from, to]),
  );
}

/** Throws if the move would cost the user something: what they have staged, a merge under way, another checkout. */
export async function requireMovable(folder: string, { branch, from, to }: Move): Promise<void> {
  if (from === null) return;
  if ((await currentBranch(folder)) !== branch) {
    const trees = (await askGit(folder, 'worktree', 'list', '--porcelain')) ?? '';
    if (trees.split('\n').includes(`branch refs/heads/${branch}`))
      throw new UserError(
        `${branch} is checked out in another worktree. Switch away from it there, and try again.`,
      );
    return;
  }
  if (to === null) throw new UserError(`${branch} is checked out. Switch to another branch, and try again.`);
  if (await commitOf(folder, 'MERGE_HEAD'))
    throw new UserError('A merge is under way. Finish it, and try again.');
  const staged = outputFields(
    await userGit(folder, ['diff-index', '--cached', '-z', '--name-only', '--relative', from]),
  );
  const clashes = (await changedBetween(folder, from, to)).filter((path) => staged.includes(path));
  if (clashes.length > 0)
    throw new UserError(
      `You have staged changes in ${clashes.join(', ')}. Unstage them, and try again. Nothing was written.`,
    );
}

/** Moves the branch, and the index with it if it is checked out. It is safe to do again, and spares a branch that has moved on. */
export async function moveBranch(folder: string, { branch, from, to }: Move): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if (((await commitOf(folder, ref)) ?? null) !== from) return;
  if (from !== null && to !== null && (await currentBranch(folder)) === branch)
    await userGit(folder, ['read-tree', '-m', '-i', from, to]);
  await userGit(folder, [
    'update-ref',
    '-m',
    'Gauntlet',
    ...(to === null ? ['-d', ref] : [ref, to]),
    from ?? '',
  ]);
}

/** Takes a move back, however far it got. */
export async function undoMove(folder: string, { branch, from, to }: Move): Promise<void> {
  const isAtStart = ((await commitOf(folder, `refs/heads/${branch}`)) ?? null) === from;
  const isCheckedOut = (await currentBranch(folder)) === branch;
  // A new branch that the user has switched to since is theirs.
  if (!isAtStart && (from !== null || !isCheckedOut))
    await moveBranch(folder, { branch, from: to, to: from });
  // The index moves first. If git will not move it back, it had refused to move it at all.
  else if (isAtStart && isCheckedOut && from !== null && to !== null)
    await askGit(folder, 'read-tree', '-m', '-i', to, from);
}
