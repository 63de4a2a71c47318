import * as z from 'zod';

/** The steps by which a build goes to a pull request, and a review bot's words come back. */

/** Applies the best build to its branch, pushes that, and opens or reuses its pull request. Only ever on the user's word. */
export interface PublishTask {
  title: string;
  body: string;
  bot: string;
}

export const publishResult = z.object({
  number: z.int(),
  url: z.string(),
  /** The commit that was pushed, as the user's repository knows it. */
  pushed: z.string(),
  /** The versions of what the bot had said before. */
  known: z.array(z.string()),
  at: z.number(),
});
export type PublishResult = z.infer<typeof publishResult>;

export interface PollTask {
  number: number;
  bot: string;
  afterSeconds: number;
  /** A comment to leave first. */
  nudge: string | null;
}

export interface BotComment {
  /** Changes when the comment is edited. */
  version: string;
  body: string;
  /** The commit that it is about, where the service says so. */
  commit: string | null;
  /** Set for a comment on a file. */
  path: string | null;
  line: number | null;
}

export interface PollResult {
  comments: BotComment[];
  at: number;
}
