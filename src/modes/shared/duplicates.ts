/** Decides whether two findings are duplicates. In doubt it keeps both, since a wrong merge would hide a real problem. */

export interface Statement {
  path: string;
  line: number | null;
  /** What is wrong, in a sentence. */
  title: string;
  /** What causes the problem and what then happens, in modes that ask for these separately. */
  trigger?: string;
  actual?: string;
}

/** Words that carry no part of a finding's meaning. */
const filler = new Set(
  `a an and are as at be been being by can could do does for from has have if in into is it its of on one or so still
   that the there this to was when whenever where which while will with
   cause give given happen occur produce result yield`.split(/\s+/),
);

const synonyms: Partial<Record<string, string>> = {
  incorrect: 'wrong',
  bad: 'wrong',
  blank: 'empty',
  final: 'last',
};

/** Comparisons with their operands, other operators, flags, numbers, quoted text and negations. */
const literal =
  /[\w.]+\s*(?:[<>]=?|[=!]==?)\s*-?[\w.]+|[<>]=?|[=!]==?|&&|\|\||\s[+*/%]\s|(?<![\w-])--?[a-z][\w-]*|-?\d+(?:\.\d+)*|(?<!\w)(["'])[^"']*\1(?!\w)|\[\]|\{\}|\b(?:not|no|never|without|cannot)\b|n['’]t\b/gi;

const nearLines = 10;

function analyse(text: string): { literals: string; words: Set<string> } {
  const literals = (text.match(literal) ?? []).map((found) =>
    /^(not?|never|without|cannot|n.t)$/i.test(found) ? 'not' : found.replace(/\s+/g, '').replace(/\.$/, ''),
  );
  const words = (
    text
      .replace(literal, ' ')
      .toLowerCase()
      // Word order is ignored, so join these to the next word: "A to B" must differ from "B to A".
      .replace(/\b(?:in)?(to|from|than|before|after) (?:(?:an?|the) )?/g, '$1_')
      .match(/[\p{L}_]+/gu) ?? []
  )
    .filter((word) => ![word, word.replace(/(s|ed|d|ing)$/, '')].some((form) => filler.has(form)))
    .map((word) => (synonyms[word] ?? word).replace(/(?<=\p{L}{3})(es|s|ed|ing|e)$/u, ''));
  return { literals: literals.join(' '), words: new Set(words) };
}

/** How two texts relate. One `extends` the other if it only adds words, and they `contrast` if one detail is swapped. */
function compare(
  a: string,
  b: string,
  literalsDecide = false,
): 'same' | 'extends' | 'contrast' | 'unrelated' {
  const [ours, theirs] = [analyse(a), analyse(b)];
  const shared = [...ours.words].filter((word) => theirs.words.has(word)).length;
  const [fewer = 0, more = 0] = [ours, theirs].map(({ words }) => words.size - shared).sort((x, y) => x - y);
  if (ours.literals !== theirs.literals) return ours.literals && theirs.literals ? 'contrast' : 'unrelated';
  if (fewer > 0) return more === 1 && shared > 0 ? 'contrast' : 'unrelated';
  if (shared === 0 && ours.literals === '') return a === b ? 'same' : 'unrelated';
  if (more === 0) return 'same';
  return (literalsDecide && ours.literals !== '') || shared >= 2 * more ? 'extends' : 'unrelated';
}

/** Whether two triggers are the same. If they name the same call or values, one may have any number of extra words. */
export function isSameTrigger(a: string, b: string): boolean {
  return ['same', 'extends'].includes(compare(a, b, true));
}

export function isSameFinding(a: Statement, b: Statement): boolean {
  if (a.path !== b.path) return false;
  const titles = compare(a.title, b.title);
  if (a.trigger === undefined || b.trigger === undefined) return titles === 'same';

  const isNear = a.line === null || b.line === null || Math.abs(a.line - b.line) <= nearLines;
  const effects = [titles, compare(a.actual ?? '', b.actual ?? '', true)];
  return (
    isNear &&
    isSameTrigger(a.trigger, b.trigger) &&
    !effects.includes('contrast') &&
    effects.some((relation) => relation !== 'unrelated')
  );
}

/** Puts each entry with the first group whose every member is like it. Order is kept. */
export function groupDuplicates<T>(entries: readonly T[], same: (a: T, b: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const entry of entries) {
    const group = groups.find((members) => members.every((member) => same(member, entry)));
    if (group) group.push(entry);
    else groups.push([entry]);
  }
  return groups;
}
