import { setTimeout as sleep } from 'node:timers/promises';
import { expect, messageOf, UserError } from '../../core/errors';
import type { PollResult, PollTask, PublishResult, PublishTask } from '../../core/run/pull-request';
import { isDefaultBranch } from '../../workspace/base';
import { userGit } from '../../workspace/checkout';
import { botComments, leaveComment } from '../../workspace/github/comments';
import { createPullRequest, findPullRequest, routeOf } from '../../workspace/github/pull-requests';
import { mainRemote, pushRemote } from '../../workspace/remotes';
import { applyHeld } from '../delivery/apply';
import type { StepContext } from './context';

export async function publish(
  { run, onActivity }: StepContext,
  { title, body, bot }: PublishTask,
): Promise<PublishResult> {
  const { folder } = run.paths;
  if ((await mainRemote(folder)) === undefined)
    throw new UserError('The repository has no remote to push to. Add one, and resume.');

  onActivity('applying the commits');
  const outcome = await applyHeld(run, {});
  if (outcome.kind === 'needs-branch')
    throw new UserError(`${outcome.why} Apply the build as a new branch, and resume.`);
  if (outcome.kind === 'conflict')
    throw new UserError('Your uncommitted changes conflict with the build. Apply it yourself, and resume.');
  const { branch, tip } = expect(run.history.applies.at(-1)?.landing, 'commits on a branch');
  if (await isDefaultBranch(folder, branch))
    throw new UserError(`Gauntlet does not push ${branch}, which is the default branch.`);

  const remote = expect(await pushRemote(folder, branch), 'a remote');
  const route = await routeOf(folder, branch);
  const open = await findPullRequest(folder, route);
  const known = open ? await botComments(folder, open.url, bot) : [];
  onActivity(`pushing ${branch}`);
  await userGit(folder, [
    'push',
    '--quiet',
    '--no-follow-tags',
    '--',
    remote,
    `${tip}:refs/heads/${branch}`,
  ]).catch((error: unknown) => {
    throw new UserError(`${branch} could not be pushed. Fix the cause, and resume. ${messageOf(error)}`);
  });
  const { number, url } = open ?? (await createPullRequest(folder, route, title, body));
  return { number, url, pushed: tip, known: known.map(({ version }) => version), at: Date.now() };
}

export async function poll(
  { run, stopped, onActivity }: StepContext,
  { url, bot, afterSeconds, nudge }: PollTask,
): Promise<PollResult> {
  const { folder } = run.paths;
  onActivity(`waiting for ${bot}`);
  // The wait comes first, so that stopping during it and resuming cannot post the reminder twice.
  await sleep(afterSeconds * 1000, undefined, { signal: stopped });
  const comments = await botComments(folder, url, bot);
  if (nudge !== null) await leaveComment(folder, url, nudge);
  return { comments, at: Date.now() };
}
