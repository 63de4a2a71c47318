import { askGit } from './checkout';

/** Which of the user's remotes is for what. In a fork's clone, branches go to one, and pull requests to another. */

async function remotesOf(folder: string): Promise<string[]> {
  return (await askGit(folder, 'remote'))?.split('\n').filter(Boolean) ?? [];
}

export async function mainRemote(folder: string): Promise<string | undefined> {
  const remotes = await remotesOf(folder);
  return remotes.includes('origin') ? 'origin' : remotes[0];
}

/** The remote that takes pull requests, if that is not the main one: the choice of `gh repo set-default`, or else `upstream`. */
export async function upstreamRemote(folder: string): Promise<string | undefined> {
  const chosen = await askGit(folder, 'config', '--get-regexp', '^remote\\..*\\.gh-resolved$', '^base$');
  const name = /^remote\.(.+)\.gh-resolved /.exec(chosen ?? '')?.[1] ?? 'upstream';
  return (await remotesOf(folder)).includes(name) && name !== (await mainRemote(folder)) ? name : undefined;
}

/** Where a branch is pushed to, as a remote's name or an address. A branch that only follows the upstream is not pushed there. */
export async function pushRemote(folder: string, branch: string): Promise<string | undefined> {
  const setting = (name: string) => askGit(folder, 'config', '--get', name);
  const chosen = (await setting(`branch.${branch}.pushRemote`)) ?? (await setting('remote.pushDefault'));
  if (chosen !== undefined) return chosen;
  const followed = await setting(`branch.${branch}.remote`);
  const isOwn =
    (await setting(`branch.${branch}.merge`)) === `refs/heads/${branch}` &&
    followed !== (await upstreamRemote(folder));
  return (isOwn ? followed : undefined) ?? mainRemote(folder);
}

/** `OWNER/NAME`, from the address that a remote pushes to. The host is left out, since it may be an alias of SSH's. */
export async function repositoryNameOf(folder: string, remote: string): Promise<string | undefined> {
  const address =
    (await askGit(folder, 'config', '--get', `remote.${remote}.pushurl`)) ??
    (await askGit(folder, 'ls-remote', '--get-url', '--', remote));
  return /^(?:\w+:\/\/[^/]+\/|[^/]+:\/?)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(address ?? '')?.[1];
}

/** The pull request that a commit was fetched as, from `refs/pull/N/head` or `refs/pull/N/merge`. */
export async function fetchedPullRequest(folder: string, commit: string) {
  const refs = await askGit(folder, 'for-each-ref', `--points-at=${commit}`, '--format=%(refname)');
  const [, number, kind] = /^refs\/(?:remotes\/(?:.+\/)?)?pull\/(\d+)\/(head|merge)$/m.exec(refs ?? '') ?? [];
  return number === undefined ? undefined : { number: Number(number), isMerge: kind === 'merge' };
}
