import { UserError } from '../core/errors';
import type { Range } from '../core/run/start';
import { sentences } from '../core/text/format';
import { git, type GitOptions, outputFields, outputLine, submoduleMode, treeRows } from './git';

/** Read-only queries of the user's git repository. */

export interface Checkout {
  /** Null for a detached HEAD. */
  branch: string | null;
  head: string;
  /** The paths with changes that are not committed. */
  uncommitted: string[];
  submodules: string[];
}

export interface BranchRange extends Omit<Range, 'files' | 'pullRequest'> {
  base: string;
  files: { path: string; lines: number }[];
}

const maxMessages = 200;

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
  return {
    branch: await currentBranch(folder),
    head,
    uncommitted: changed.map((row) => row.slice(3 + prefix.length)),
    submodules: submodulesIn(rows),
  };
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

export async function mainRemote(folder: string): Promise<string | undefined> {
  const remotes = (await askGit(folder, 'remote'))?.split('\n').filter(Boolean) ?? [];
  return remotes.includes('origin') ? 'origin' : remotes[0];
}

/** The remote's default branch, as in `origin/main`, and then the usual names for one. */
async function defaultCandidates(folder: string): Promise<string[]> {
  const remote = await mainRemote(folder);
  if (remote === undefined) return ['main', 'master'];
  const named = await askGit(folder, 'symbolic-ref', '--quiet', '--short', `refs/remotes/${remote}/HEAD`);
  return [...(named === undefined ? [] : [named]), 'main', 'master', `${remote}/main`, `${remote}/master`];
}

/** Gauntlet never commits to such a branch, and never pushes one. A repository's only branch is its default one. */
export async function isDefaultBranch(folder: string, branch: string): Promise<boolean> {
  const [candidates, remote] = [await defaultCandidates(folder), await mainRemote(folder)];
  if (candidates.includes(branch) || candidates.includes(`${remote ?? ''}/${branch}`)) return true;
  return (
    (await askGit(folder, 'for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes')) ===
    `refs/heads/${branch}`
  );
}

/** What the branch has beyond `given`, or else beyond the default branch. It throws if there is nothing. */
export async function inspectRange(
  folder: string,
  { branch: checkedOut, head }: Checkout,
  given: string | null,
): Promise<BranchRange> {
  const branch = checkedOut ?? 'HEAD';
  const { baseName, base } = await findBase(folder, head, given);
  const numbers = ['diff-tree', '-r', '-z', '--numstat', '--no-renames', '--relative', base, head];
  const files = outputFields(await userGit(folder, numbers)).map((row) => {
    const [added, removed, ...path] = row.split('\t');
    return { path: path.join('\t'), lines: (Number(added) || 0) + (Number(removed) || 0) };
  });
  if (files.length === 0)
    throw new UserError(
      `${branch} changes nothing in this folder beyond ${baseName}. Commit your work, or name an earlier base, such as HEAD~1.`,
    );
  const log = [
    'log',
    '-z',
    '--reverse',
    '--no-merges',
    '--no-show-signature',
    `--max-count=${maxMessages}`,
    '--format=%B',
  ];
  const messages = outputFields(await userGit(folder, [...log, `${base}..${head}`, '--', '.']));
  return { branch, baseName, base, files, messages: messages.map((message) => message.trim()) };
}

/** CI checks out no local branches, so a base is also looked for among the remote's. */
async function findBase(folder: string, head: string, given: string | null) {
  const remote = await mainRemote(folder);
  const candidates =
    given === null ? await defaultCandidates(folder) : [given, ...(remote ? [`${remote}/${given}`] : [])];
  let problem =
    given === null
      ? 'There is no default branch, and no main or master. Name the base: a branch, a tag or a commit.'
      : `Git does not know the base "${given}". Name a branch, a tag or a commit.`;
  let wanted = given ?? 'main';
  for (const baseName of candidates) {
    const tip = await commitOf(folder, baseName);
    if (tip === undefined) continue;
    const base = await askGit(folder, 'merge-base', tip, head);
    if (base !== undefined) return { baseName, base };
    [problem, wanted] = [`HEAD shares no history with ${baseName}. Name another base.`, baseName];
    break;
  }
  throw new UserError(sentences(problem, remote && (await describeFetch(folder, remote, wanted))));
}

/** The fetch that gives a clone the history of a base, which it may lack. */
async function describeFetch(folder: string, remote: string, base: string): Promise<string | false> {
  const isShallow = (await askGit(folder, 'rev-parse', '--is-shallow-repository')) === 'true';
  const name = base.startsWith(`${remote}/`) ? base.slice(remote.length + 1) : base;
  const isBranch = /^\w[\w./-]*$/.test(name) && !/^(HEAD|[\da-f]{7,})$/.test(name);
  const command = `git fetch ${isShallow ? '--unshallow ' : ''}${remote}${isBranch ? ` +refs/heads/${name}:refs/remotes/${remote}/${name}` : ''}`;
  return (
    (isShallow || isBranch) &&
    `Or if this ${isShallow ? 'shallow ' : ''}clone only lacks it, run \`${command}\`.`
  );
}

/** The folder's path from the top of its repository, with a slash at its end. Empty at the top, and without a repository. */
export async function prefixOf(folder: string): Promise<string> {
  return (await askGit(folder, 'rev-parse', '--show-prefix')) ?? '';
}
