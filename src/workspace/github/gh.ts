import { execFile } from 'node:child_process';
import { UserError } from '../../core/errors';
import { oneLine, truncate } from '../../core/text/format';
import { findOnPath, inheritedVariables } from '../../storage/programs';

/** GitHub, through the user's own `gh` program. No agent can reach it. */

export function gh(
  folder: string,
  args: readonly string[],
  { input = '', timeout = 60_000 } = {},
): Promise<string> {
  const env = {
    ...inheritedVariables((name) => !/^ANTHROPIC_/i.test(name)),
    GH_PROMPT_DISABLED: '1',
    GH_NO_UPDATE_NOTIFIER: '1',
    NO_COLOR: '1',
  };
  return new Promise((resolve, reject) => {
    const program = findOnPath('gh');
    if (program === undefined)
      throw new UserError('The program gh is not on PATH. Install it, sign in, and resume.');
    const options = { cwd: folder, env, timeout, maxBuffer: 2 ** 26, windowsHide: true };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else
        reject(
          new UserError(
            `gh ${args.slice(0, 2).join(' ')} failed: ${truncate(oneLine(stderr || error.message), 400)}`,
          ),
        );
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Where a pull request is, from its address. In a fork's clone that is not the repository that holds the branch. */
export function locate(url: string) {
  const [, host, repository, number] = /^https?:\/\/([^/]+)\/([^/]+\/[^/]+)\/pull\/(\d+)$/.exec(url) ?? [];
  if (host === undefined || repository === undefined)
    throw new UserError(`"${truncate(oneLine(url), 200)}" is not the address of a pull request.`);
  return { host, repository, number: Number(number) };
}

/** Calls the REST API of a pull request's repository. */
export function api(folder: string, url: string, path: string, args: readonly string[], input?: string) {
  const { host, repository } = locate(url);
  return gh(folder, ['api', `repos/${repository}/${path}`, `--hostname=${host}`, ...args], { input });
}
