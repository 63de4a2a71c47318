import { escapeRegExp } from './format';

export const usualStandIn = '[NAME]';

/** Hides names that would tell a blind judge whose work it sees. */
export function maskWords(text: string, words: readonly string[], standIn = usualStandIn): string {
  const found = findWords(text, words);
  const kept = [0, ...found.map(({ end }) => end)].map((from, index) =>
    text.slice(from, found[index]?.start),
  );
  return kept.join(standIn);
}

/** Where the names stand in a text. `acme-cloud` also matches in `ACME_CLOUD_KEY` and `getAcmeCloudUrl`. */
export function findWords(text: string, words: readonly string[]): { start: number; end: number }[] {
  if (words.length === 0) return [];
  const inAnySpelling = (word: string) =>
    word
      .split(/(?<=[\p{L}\d])[-_ ](?=[\p{L}\d])/u)
      .map(escapeRegExp)
      .join('[-_ \u00a0]?');
  const longestFirst = words.toSorted((a, b) => b.length - a.length).map(inAnySpelling);
  return [...text.matchAll(new RegExp(longestFirst.join('|'), 'giu'))].flatMap(
    ({ 0: found, index: start }) => {
      const end = start + found.length;
      const plural = text.charAt(end) === 's' && isWordBreak(text, end + 1);
      return isWordBreak(text, start) && (isWordBreak(text, end) || plural) ? { start, end } : [];
    },
  );
}

function isWordBreak(text: string, offset: number): boolean {
  const around = text.charAt(offset - 1) + text.slice(offset, offset + 2);
  return offset === 0 || !/^([\p{Ll}\p{Lu}]\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll}))/u.test(around);
}
