import { escapeRegExp } from './format';

/** Hides names that would tell a blind judge whose work it sees. `acme-cloud` also matches `ACME_CLOUD_KEY` and `getAcmeCloudUrl`. */
export function maskWords(text: string, words: readonly string[], standIn = '[NAME]'): string {
  if (words.length === 0) return text;
  const inAnySpelling = (word: string) =>
    word
      .split(/(?<=[\p{L}\d])[-_ ](?=[\p{L}\d])/u)
      .map(escapeRegExp)
      .join('[-_ ]?');
  const longestFirst = words.toSorted((a, b) => b.length - a.length).map(inAnySpelling);
  return text.replace(new RegExp(longestFirst.join('|'), 'giu'), (found, start: number) => {
    const end = start + found.length;
    const plural = text.charAt(end) === 's' && isWordBreak(text, end + 1);
    return isWordBreak(text, start) && (isWordBreak(text, end) || plural) ? standIn : found;
  });
}

function isWordBreak(text: string, offset: number): boolean {
  const around = text.charAt(offset - 1) + text.slice(offset, offset + 2);
  return offset === 0 || !/^([\p{Ll}\p{Lu}]\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll}))/u.test(around);
}
