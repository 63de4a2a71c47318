import * as z from 'zod';
import type { BotComment } from '../../core/run/pull-request';
import { linesOf } from '../../core/text/format';
import { sha256 } from '../../storage/files';
import { api, gh, locate } from './gh';

/** The comments on a pull request, which each function takes by its address. */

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

/** Every page of one list. */
async function commentsIn(folder: string, url: string, list: string) {
  const printed = await api(folder, url, list, ['--paginate', '--jq', '.[]']);
  return linesOf(printed).map((line) => comment.parse(JSON.parse(line)));
}

async function send(folder: string, url: string, method: string, path: string, body: string): Promise<void> {
  await api(folder, url, path, [`--method=${method}`, '--input=-'], JSON.stringify({ body }));
}

export function leaveComment(folder: string, url: string, body: string): Promise<void> {
  return send(folder, url, 'POST', `issues/${locate(url).number}/comments`, body);
}

/** Rewrites the signed-in account's comment that starts with `marker`, or leaves the first. Anyone can copy a marker. */
export async function keepComment(folder: string, url: string, marker: string, text: string): Promise<void> {
  const { host, number } = locate(url);
  // The REST API does not tell an app's token, such as a workflow's, whose it is.
  const query = ['api', 'graphql', `--hostname=${host}`, '--raw-field=query={viewer{login}}'];
  const login = (await gh(folder, [...query, '--jq', '.data.viewer.login'])).trim();
  const earlier = (await commentsIn(folder, url, `issues/${number}/comments`)).find(
    ({ user, body }) => user?.login === login && body?.startsWith(marker),
  );
  const body = marker + text;
  await (earlier
    ? send(folder, url, 'PATCH', `issues/comments/${earlier.id}`, body)
    : leaveComment(folder, url, body));
}

/** Anyone can comment, so a login that only starts with the bot's name must be an app's. */
export async function botComments(folder: string, url: string, bot: string): Promise<BotComment[]> {
  const { number } = locate(url);
  const lists = [`issues/${number}/comments`, `pulls/${number}/reviews`, `pulls/${number}/comments`];
  const listed = await Promise.all(lists.map((list) => commentsIn(folder, url, list)));
  const isBot = ({ login, type }: { login: string; type: string }) =>
    type === 'Bot' ? login.toLowerCase().startsWith(bot) : login.toLowerCase() === bot;
  const comments = listed
    .flat()
    .filter(({ user }) => user !== null && isBot(user))
    .map((said) => ({
      version: `${said.id} ${said.updated_at ?? ''}`,
      body: said.body ?? '',
      commit: said.original_commit_id ?? said.commit_id ?? null,
      path: said.path ?? null,
      line: said.original_line ?? null,
    }));
  return [...comments, ...(await botDescription(folder, url, bot))];
}

/** Greptile can keep its summary in the description, after a marker with its name. */
async function botDescription(folder: string, url: string, bot: string): Promise<BotComment[]> {
  const description = await api(folder, url, `pulls/${locate(url).number}`, ['--jq', '.body']);
  const start = description.lastIndexOf(`<!-- ${bot}_comment -->`);
  if (start < 0) return [];
  const [body = ''] = description.slice(start).split(`<!-- /${bot}_comment -->`);
  return [{ version: sha256(body), body, commit: null, isDescription: true, path: null, line: null }];
}
