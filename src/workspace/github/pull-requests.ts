import * as z from 'zod';
import { UserError } from '../../core/errors';
import type { Range } from '../../core/run/start';
import { oneLine, sameName, truncate } from '../../core/text/format';
import { askGit, type Checkout, commitOf } from '../checkout';
import { fetchedPullRequest, pushRemote, repositoryNameOf } from '../remotes';
import { pullRequestOfJob } from './event';
import { gh, locate } from './gh';

/** Finding and opening pull requests, also from a fork. */

const text = z.object({ title: z.string(), body: z.string().nullable() });
const listed = text.extend({
  number: z.int(),
  url: z.string(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
});
const repository = z.object({ url: z.string(), nameWithOwner: z.string() });

/** How long a review waits for each answer about a text that it can do without. */
const patience = 8000;

async function ask<T>(schema: z.ZodType<T>, folder: string, args: string[], timeout?: number): Promise<T> {
  return schema.parse(JSON.parse(await gh(folder, args, { timeout })));
}

/** The two ends of a branch's pull request. */
export interface Route {
  /** The address of the repository that takes it. */
  base: string;
  branch: string;
  /** Whose fork holds the branch. Null if the base repository does. */
  forkOwner: string | null;
}

/** `gh` chooses the base repository among the remotes, unless `GH_REPO` names one, and follows a repository that was renamed. */
export async function routeOf(folder: string, branch: string, timeout?: number): Promise<Route> {
  const view = (...which: string[]) =>
    ask(repository, folder, ['repo', 'view', ...which, '--json=url,nameWithOwner'], timeout);
  const base = await (process.env.GH_REPO ? view(process.env.GH_REPO) : view());
  const remote = await pushRemote(folder, branch);
  const name = remote && (await repositoryNameOf(folder, remote));
  const head =
    !name || sameName(name, base.nameWithOwner) ? base : await view(new URL(`/${name}`, base.url).href);
  return {
    base: base.url,
    branch,
    forkOwner: head.url === base.url ? null : head.nameWithOwner.replace(/\/.*/, ''),
  };
}

export async function findPullRequest(folder: string, { base, branch, forkOwner }: Route, timeout?: number) {
  // `--head` takes no owner here, and a stranger's fork can have a branch of the same name.
  const args = ['pr', 'list', `--repo=${base}`, `--head=${branch}`, '--state=open', '--limit=1000'];
  const fields = `--json=${Object.keys(listed.shape).join(',')}`;
  return (await ask(z.array(listed), folder, [...args, fields], timeout)).find(
    ({ isCrossRepository, headRepositoryOwner }) =>
      isCrossRepository ? headRepositoryOwner?.login === forkOwner : forkOwner === null,
  );
}

export async function createPullRequest(
  folder: string,
  { base, branch, forkOwner }: Route,
  title: string,
  body: string,
) {
  const head = forkOwner === null ? branch : `${forkOwner}:${branch}`;
  const args = ['pr', 'create', `--repo=${base}`, `--head=${head}`, `--title=${title}`, '--body-file=-'];
  const printed = await gh(folder, args, { input: body });
  const [url] = /\S+\/pull\/\d+/.exec(printed) ?? [];
  if (url === undefined)
    throw new UserError(`gh did not say which pull request it opened: ${truncate(oneLine(printed), 200)}`);
  return { number: locate(url).number, url };
}

/** Null whenever `gh` cannot say, as when it is missing or signed out. */
export async function pullRequestText(folder: string, checkout: Checkout): Promise<Range['pullRequest']> {
  const found = await pullRequestOf(folder, checkout).catch(() => undefined);
  return found ? { title: found.title, body: truncate(found.body ?? '', 20_000) } : null;
}

async function pullRequestOf(folder: string, { name, head }: Checkout) {
  // A job's own event needs no token. What the job has checked out may be the trial merge.
  const ofJob = pullRequestOfJob();
  if (ofJob && [head, await commitOf(folder, `${head}^2`)].includes(ofJob.head.sha)) return ofJob;

  const isBranch = (await commitOf(folder, `refs/heads/${name}`)) === head;
  // `gh pr checkout` can make a branch follow the pull request itself.
  const followed = isBranch ? await askGit(folder, 'config', '--get', `branch.${name}.merge`) : undefined;
  const number =
    /^refs\/pull\/(\d+)\/head$/.exec(followed ?? '')?.[1] ?? (await fetchedPullRequest(folder, head))?.number;
  if (number !== undefined)
    return ask(text, folder, ['pr', 'view', `${number}`, '--json=title,body'], patience);

  const ofBranch =
    isBranch && (await findPullRequest(folder, await routeOf(folder, name, patience), patience));
  return ofBranch || pullRequestEndingAt(folder, head);
}

/** A search also finds the pull requests that only contain or mention the commit. */
async function pullRequestEndingAt(folder: string, commit: string) {
  const args = ['pr', 'list', `--search=${commit}`, '--state=open', '--json=title,body,headRefOid'];
  const found = await ask(z.array(text.extend({ headRefOid: z.string() })), folder, args, patience);
  return found.find(({ headRefOid }) => headRefOid === commit);
}
