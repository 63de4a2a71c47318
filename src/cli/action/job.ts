import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { type PullRequestEvent, pullRequestOfJob } from '../../workspace/github/event';

/** What the steps of action.yml share. Each is a process of its own, and gets only the secret that it needs. */
export interface Job {
  pullRequest: PullRequestEvent;
  /** The names of the pull request's two ends in the clone. */
  refs: { base: string; head: string };
  /** Holds all that the action writes, outside the job's workspace. */
  directory: string;
  clone: string;
  home: string;
  /** A file with the reason, if the review could not be done. */
  failure: string;
}

export function currentJob(): Job {
  const [pullRequest, temporary] = [pullRequestOfJob(), process.env.RUNNER_TEMP];
  if (!pullRequest || !temporary)
    throw new UserError(
      'This needs a job of GitHub Actions that `pull_request_target` or `pull_request` started. Anywhere else, run `gauntlet review`.',
    );
  const directory = join(temporary, 'gauntlet');
  return {
    pullRequest,
    refs: { base: `origin/${pullRequest.base.ref}`, head: `pull/${pullRequest.number}/head` },
    directory,
    clone: join(directory, 'clone'),
    home: join(directory, 'home'),
    failure: join(directory, 'failure.txt'),
  };
}

/** One of the action's inputs. A runner passes one that is not set as empty. */
export function input(name: string): string | undefined {
  return process.env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() || undefined;
}
