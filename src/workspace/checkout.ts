import { UserError } from '../core/errors';
import { git, type GitOptions, outputFields, outputLine, submoduleMode, treeRows } from './git';

/** Read-only queries of the user's git repository. */

export interface Checkout {
  /** What the user would call it: the branch, `HEAD`, or the name that they gave. */
  name: string;
  /** Null for a detached HEAD, and for a commit that was named. */
  branch: string | null;
  head: string;
  /** The paths with changes that are not committed. */
  uncommitted: string[];
  submodules: string[];
}

/** Runs git in the user's repository, with their configuration but not their hooks. */
export function userGit(folder: string, args: readonly string[], options?: Partial<GitOptions>) {
  return git(args, { cwd: folder, asUser: true, ...options });
}

/** What git prints, or `undefined` if it fails. */
export async function askGit(folder: string, ...args: string[]): Promise<string | undefined> {
  const result = await userGit(folder, args, { allow: () => true });
  return result.code === 0 ? outputLine(result) : undefined;
}

export function commitOf(folder: string, name: string): Promise<string | undefined> {
  return askGit(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
}

export async function currentBranch(folder: string): Promise<string | null> {
  return (await askGit(folder, 'symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '') ?? null;
}

/** `undefined` if no commit holds a file of this folder, unless the folder is the repository's top. */
export async function inspectCheckout(folder: string): Promise<Checkout | undefined> {
  const head = await commitOf(folder, 'HEAD');
  if (head === undefined) return undefined;
  const prefix = await prefixOf(folder);
  const rows = treeRows(await userGit(folder, ['ls-tree', '-r', '-z', head]));
  if (rows.length === 0 && prefix !== '') return undefined;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', '.'];
  const changed = outputFields(await userGit(folder, status, { allow: () => true }));
  const branch = await currentBranch(folder);
  return {
    name: branch ?? 'HEAD',
    branch,
    head,
    uncommitted: changed.map((row) => row.slice(3 + prefix.length)),
    submodules: submodulesIn(rows),
  };
}

/** The same for a commit that need not be checked out. */
export async function inspectCommit(folder: string, name: string): Promise<Checkout> {
  const head = await commitOf(folder, name);
  if (head === undefined)
    throw new UserError(`Git does not know the head "${name}". Fetch it, or name another branch or commit.`);
  return { name, branch: null, head, uncommitted: [], submodules: await submodulesAt(folder, head) };
}

/** The paths of a commit's submodules. None where there is no such commit, or no repository. */
export async function submodulesAt(folder: string, commit: string): Promise<string[]> {
  return submodulesIn(
    treeRows(await userGit(folder, ['ls-tree', '-r', '-d', '-z', commit], { allow: () => true })),
  );
}

function submodulesIn(rows: ReturnType<typeof treeRows>): string[] {
  return rows.filter(({ mode }) => mode === submoduleMode).map(({ path }) => path);
}

export function noRepository(): UserError {
  return new UserError(
    'This works on commits, and no commit holds this folder. Run `git init` if need be, commit your work, and try again.',
  );
}

/** The folder's path from the top of its repository, with a slash at its end. Empty at the top, and without a repository. */
export async function prefixOf(folder: string): Promise<string> {
  return (await askGit(folder, 'rev-parse', '--show-prefix')) ?? '';
}
