import { execFile } from 'node:child_process';
import * as z from 'zod';
import { UserError } from '../core/errors';
import type { BotComment } from '../core/run/pull-request';
import type { Range } from '../core/run/start';
import { oneLine, truncate } from '../core/text/format';
import { sha256 } from '../storage/files';
import { findOnPath, inheritedVariables } from '../storage/programs';

/** GitHub, through the user's own `gh` program. No agent can reach it. */

const pullRequest = z.object({ number: z.int(), url: z.string(), title: z.string(), body: z.string() });

const comment = z.object({
  id: z.number(),
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  body: z.string().nullable(),
  updated_at: z.string().optional(),
  commit_id: z.string().nullish(),
  original_commit_id: z.string().nullish(),
  path: z.string().optional(),
  original_line: z.int().nullish(),
});

function gh(folder: string, args: readonly string[], { input = '', timeout = 60_000 } = {}): Promise<string> {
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

export async function findPullRequest(folder: string, branch: string, timeout?: number) {
  const args = [
    'pr',
    'list',
    `--head=${branch}`,
    '--state=open',
    '--json=number,url,title,body,isCrossRepository',
  ];
  const listed = z
    .array(pullRequest.extend({ isCrossRepository: z.boolean() }))
    .parse(JSON.parse(await gh(folder, args, { timeout })));
  // A stranger's fork can have a branch of the same name.
  return listed.find(({ isCrossRepository }) => !isCrossRepository);
}

/** Null whenever `gh` cannot say, as when it is missing or signed out. */
export async function pullRequestText(folder: string, branch: string): Promise<Range['pullRequest']> {
  const found = await findPullRequest(folder, branch, 8000).catch(() => undefined);
  return found ? { title: found.title, body: truncate(found.body, 20_000) } : null;
}

export async function createPullRequest(folder: string, branch: string, title: string, body: string) {
  const printed = await gh(
    folder,
    ['pr', 'create', `--head=${branch}`, `--title=${title}`, '--body-file=-'],
    { input: body },
  );
  const [url, number] = /\S+\/pull\/(\d+)/.exec(printed) ?? [];
  if (url === undefined)
    throw new UserError(`gh did not say which pull request it opened: ${truncate(oneLine(printed), 200)}`);
  return { number: Number(number), url };
}

export async function leaveComment(folder: string, number: number, body: string): Promise<void> {
  await gh(folder, ['pr', 'comment', String(number), '--body-file=-'], { input: body });
}

/** Anyone can comment, so a login that only starts with the bot's name must be an app's. */
export async function botComments(folder: string, number: number, bot: string): Promise<BotComment[]> {
  const lists = [`issues/${number}/comments`, `pulls/${number}/reviews`, `pulls/${number}/comments`];
  const printed = await Promise.all(
    lists.map((list) => gh(folder, ['api', '--paginate', `repos/{owner}/{repo}/${list}`, '--jq', '.[]'])),
  );
  const isBot = ({ login, type }: { login: string; type: string }) =>
    type === 'Bot' ? login.toLowerCase().startsWith(bot) : login.toLowerCase() === bot;
  const comments = printed
    .flatMap((lines) => lines.split('\n').filter(Boolean))
    .map((line) => comment.parse(JSON.parse(line)))
    .filter(({ user }) => user !== null && isBot(user))
    .map((said) => ({
      version: `${said.id} ${said.updated_at ?? ''}`,
      body: said.body ?? '',
      commit: said.original_commit_id ?? said.commit_id ?? null,
      path: said.path ?? null,
      line: said.original_line ?? null,
    }));
  return [...comments, ...(await botDescription(folder, number, bot))];
}

/** Greptile can keep its summary in the description, after a marker with its name. */
async function botDescription(folder: string, number: number, bot: string): Promise<BotComment[]> {
  const description = await gh(folder, ['api', `repos/{owner}/{repo}/pulls/${number}`, '--jq', '.body']);
  const start = description.lastIndexOf(`<!-- ${bot}_comment -->`);
  if (start < 0) return [];
  const [body = ''] = description.slice(start).split(`<!-- /${bot}_comment -->`);
  return [{ version: sha256(body), body, commit: null, isDescription: true, path: null, line: null }];
}
