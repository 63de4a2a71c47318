import * as z from 'zod';

/** The steps that push a build to a pull request and fetch a review bot's comments. */

/** Applies the best build to its branch, pushes that, and opens or reuses its pull request. Needs the user's consent. */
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
  /** The `version` of each comment that the bot had made before this push. */
  known: z.array(z.string()),
  at: z.number(),
});
export type PublishResult = z.infer<typeof publishResult>;

export interface PollTask {
  /** The pull request's address. */
  url: string;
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
  /** Set for the part of the pull request's description that the bot keeps. */
  isDescription?: boolean;
  /** Set for a comment on a file. */
  path: string | null;
  line: number | null;
}

export interface PollResult {
  comments: BotComment[];
  at: number;
}
