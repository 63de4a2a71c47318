import * as z from 'zod';
import { readJson } from '../../storage/files';

const event = z.object({
  pull_request: z.object({
    number: z.int(),
    html_url: z.string(),
    title: z.string(),
    body: z.string().nullable(),
    head: z.object({ sha: z.string().regex(/^[\da-f]{40,64}$/) }),
    base: z.object({ ref: z.string(), repo: z.object({ html_url: z.string() }) }),
  }),
});
export type PullRequestEvent = z.infer<typeof event>['pull_request'];

/** The pull request that started this job of GitHub Actions, if one did. */
export function pullRequestOfJob(): PullRequestEvent | undefined {
  const path = process.env.GITHUB_EVENT_PATH;
  return path ? event.safeParse(readJson(path)).data?.pull_request : undefined;
}
