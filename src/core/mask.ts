import { escapeRegExp } from './text';

/** Hides words that would give a side away: in any letter case, and also inside `acme_init` or `getAcmeUrl`. */
export function maskWords(text: string, words: readonly string[], standIn = '[NAME]'): string {
  if (words.length === 0) return text;
  const longestFirst = words.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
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
