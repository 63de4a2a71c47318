import { mkdirSync } from 'node:fs';
import { messageOf, UserError } from '../../core/errors';
import { userGit } from '../../workspace/checkout';
import { exitCodes } from '../drive';
import type { Job } from './job';

/**
 * Clones the base branch, and fetches the pull request's commit without checking it out. So whatever Gauntlet or a
 * program outside the sandbox reads from the folder is the base's: settings, instructions, criteria and git's attributes.
 */
export async function fetchPullRequest({ pullRequest, refs, clone }: Job): Promise<number> {
  const { base, head } = pullRequest;
  const address = base.repo.html_url;
  const credentials = Buffer.from(`x-access-token:${process.env.GH_TOKEN ?? ''}`).toString('base64');
  // In variables, the token is in no file and on no command line.
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${address}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${credentials}`,
  };
  // By its id, since the pull request may have moved on from the commit that a maintainer let the job run for.
  const wanted = [`refs/heads/${base.ref}:refs/remotes/${refs.base}`, `${head.sha}:refs/${refs.head}`];

  mkdirSync(clone);
  await userGit(clone, ['init', '--quiet']);
  await userGit(clone, ['remote', 'add', 'origin', address]);
  await userGit(clone, ['fetch', '--quiet', '--no-tags', 'origin', ...wanted], { env }).catch(
    (error: unknown) => {
      throw new UserError(
        `The pull request could not be fetched. See that the job has the permission \`contents: read\`. ${messageOf(error)}`,
      );
    },
  );
  await userGit(clone, ['switch', '--quiet', '--detach', refs.base], { env: { GIT_LFS_SKIP_SMUDGE: '1' } });
  return exitCodes.ok;
}
