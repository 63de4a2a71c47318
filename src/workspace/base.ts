import { UserError } from '../core/errors';
import type { Range } from '../core/run/start';
import { sentences } from '../core/text/format';
import { askGit, type Checkout, commitOf, userGit } from './checkout';
import { outputFields } from './git';
import { fetchedPullRequest, mainRemote, upstreamRemote } from './remotes';

/** The branch that work is compared with, and what the work has beyond it. */

export interface BranchRange extends Omit<Range, 'files' | 'pullRequest'> {
  base: string;
  files: { path: string; lines: number }[];
}

const maxMessages = 200;
const usualNames = ['main', 'master'];

/** A remote's default branch, as in `origin/main`, and then the usual names for one. */
async function defaultsOf(folder: string, remote: string | undefined, between: string[] = []) {
  if (remote === undefined) return between;
  const named = await askGit(folder, 'symbolic-ref', '--quiet', '--short', `refs/remotes/${remote}/HEAD`);
  return [
    ...(named === undefined ? [] : [named]),
    ...between,
    ...usualNames.map((name) => `${remote}/${name}`),
  ];
}

/** Gauntlet never commits to such a branch, and never pushes one. A repository's only branch is its default one. */
export async function isDefaultBranch(folder: string, branch: string): Promise<boolean> {
  if (usualNames.includes(branch)) return true;
  const format = '--format=%(symref:lstrip=3)';
  if ((await askGit(folder, 'for-each-ref', format, 'refs/remotes/*/HEAD'))?.split('\n').includes(branch))
    return true;
  return (
    (await askGit(folder, 'for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes')) ===
    `refs/heads/${branch}`
  );
}

/** What the branch has beyond `given`, or else beyond the default branch. It throws if there is nothing. */
export async function inspectRange(
  folder: string,
  checkout: Checkout,
  given: string | null,
): Promise<BranchRange> {
  const { name: branch, head } = checkout;
  const { baseName, base } = await findBase(
    folder,
    checkout,
    given ?? (await mergedInto(folder, checkout.name)),
  );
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

/** GitHub's trial merge of a pull request has the base as its first parent, so no branch need be fetched. This names that parent. */
export async function mergedInto(folder: string, name: string): Promise<string | null> {
  const commit = await commitOf(folder, name);
  const isMerge = commit !== undefined && (await fetchedPullRequest(folder, commit))?.isMerge;
  return isMerge && (await commitOf(folder, `${commit}^2`)) ? `${name}^1` : null;
}

/** CI checks out no local branches, so a base is also looked for among the remotes'. */
async function findBase(folder: string, { name, head }: Checkout, given: string | null) {
  const [remote, upstream] = [await mainRemote(folder), await upstreamRemote(folder)];
  const lookIn = async (where: string | undefined, local: string[]) => {
    const candidates =
      given === null
        ? await defaultsOf(folder, where, local)
        : [given, ...(where ? [`${where}/${given}`] : [])];
    for (const baseName of candidates) {
      const tip = await commitOf(folder, baseName);
      if (tip !== undefined) return { baseName, base: await askGit(folder, 'merge-base', tip, head) };
    }
    return undefined;
  };
  const [own, theirs] = [await lookIn(remote, usualNames), upstream ? await lookIn(upstream, []) : undefined];
  const found = theirs && (await isNearer(folder, head, theirs.base, own?.base)) ? theirs : (own ?? theirs);
  if (found?.base !== undefined) return { baseName: found.baseName, base: found.base };

  const problem = found
    ? `${name} shares no history with ${found.baseName}. Name another base.`
    : given === null
      ? 'There is no default branch, and no main or master. Name the base: a branch, a tag or a commit.'
      : `Git does not know the base "${given}". Name a branch, a tag or a commit.`;
  const wanted = found?.baseName ?? given ?? 'main';
  const source = remote && wanted.startsWith(`${remote}/`) ? remote : (upstream ?? remote);
  throw new UserError(sentences(problem, source && (await describeFetch(folder, source, wanted))));
}

/**
 * Whether the work parts from the upstream later than from the fork's own default branch. That is often behind, or holds
 * the work itself. A fork that has gone its own way stays the base.
 */
async function isNearer(folder: string, head: string, theirs?: string, own?: string): Promise<boolean> {
  if (theirs === undefined || theirs === own) return false;
  if (own === undefined || own === head) return true;
  return (await askGit(folder, 'merge-base', own, theirs)) === own;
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
