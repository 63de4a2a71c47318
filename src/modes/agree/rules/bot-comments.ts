import type { BotComment } from '../../../core/run/pull-request';
import { oneLine, truncate } from '../../../core/text/format';

/** Reads what a review bot writes. Whatever is in doubt has no score, so that it can never be agreement. */

/** A comment's own words: without quoted code, and without the HTML of its badges and links. */
function wordsOf(body: string): string {
  return body
    .replace(/^(`{3,})[^]*?^\1/gm, '')
    .replace(/<!--[^]*?-->|<\/?(a|img|picture|source|h\d|sub|sup|b|strong)\b[^>]*>/gi, '');
}

/**
 * Greptile edits one summary in place, so only the commit that its last line names tells which push the score is for.
 * Others can edit a description too, so there the commit must be named.
 */
export function isAbout({ body, commit, isDescription, path }: BotComment, pushed: string): boolean {
  const footer =
    path === null
      ? wordsOf(body)
          .match(/Last reviewed commit\b.*/gi)
          ?.at(-1)
      : undefined;
  if (footer === undefined) return !isDescription && (commit ?? pushed) === pushed;
  // The link's text is the commit's subject, which may hold anything.
  const named = [
    ...footer.matchAll(/(?:\/commit\/|^Last reviewed commit:\W*)([\da-f]{7,64})(?=[)`]|\s*(?:\||$))/gi),
  ].at(-1)?.[1];
  return named !== undefined && pushed.startsWith(named.toLowerCase());
}

/** A comment that gives two different scores gives none. */
export function scoreIn({ body }: BotComment): number[] {
  const words = wordsOf(body).replace(/Last reviewed commit\b.*/gi, '');
  const scores = new Set(
    [...words.matchAll(/score\D{0,40}?\b([0-5])\s*\/\s*5\b/gi)].map(([, score]) => Number(score)),
  );
  return scores.size === 1 ? [...scores] : [];
}

/** The bold words that a finding starts with, or else its first line. */
export function titleOf({ body }: BotComment): string {
  const [line = ''] = wordsOf(body).trim().split('\n');
  return truncate(oneLine(/^\*\*([^*]*[^*:])\*\*/.exec(line)?.[1] ?? line), 160);
}
