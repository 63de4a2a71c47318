import { escapeRegExp } from './format';

export const usualStandIn = '[NAME]';

/** Hides names that would tell a blind judge whose work it sees. */
export function maskWords(text: string, words: readonly string[], standIn = usualStandIn): string {
  const found = findWords(text, words);
  let [masked, from] = ['', 0];
  for (const { start, end } of found) {
    // Marks of emphasis and line ends inside a name stay, so that the text around it keeps its form.
    masked += text.slice(from, start) + standIn + text.slice(start, end).replace(/[^*\n]/g, '');
    from = end;
  }
  return masked + text.slice(from);
}

/** Where the names stand in a text. `acme-cloud` also matches in `ACME_CLOUD_KEY` and `getAcmeCloudUrl`. */
export function findWords(text: string, words: readonly string[]): { start: number; end: number }[] {
  if (words.length === 0) return [];
  const longestFirst = words.toSorted((a, b) => b.length - a.length).map(inAnySpelling);
  return [...text.matchAll(new RegExp(longestFirst.join('|'), 'giu'))].flatMap(
    ({ 0: found, index: start }) => {
      const end = start + found.length;
      const plural = text.charAt(end) === 's' && isWordBreak(text, end + 1);
      return isWordBreak(text, start) && (isWordBreak(text, end) || plural) ? { start, end } : [];
    },
  );
}

const unseen = String.raw`(?:[\u00ad\u200b-\u200d\u2060]|\*){0,3}`;

/** A pattern for a name with any separators between its words, hidden marks between its letters, or its letters spaced out. */
function inAnySpelling(name: string): string {
  const words = name.split(/(?<=[\p{L}\d])[-_ ](?=[\p{L}\d])/u).map((word) => Array.from(word, escapeRegExp));
  const spaced = words.flat().length > 3 ? `|${words.flat().join(' {1,3}')}` : '';
  return words.map((letters) => letters.join(unseen)).join(`${unseen}(?:[-_]|\\s{0,80})${unseen}`) + spaced;
}

function isWordBreak(text: string, offset: number): boolean {
  const around = text.charAt(offset - 1) + text.slice(offset, offset + 2);
  return offset === 0 || !/^([\p{Ll}\p{Lu}]\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll}))/u.test(around);
}
