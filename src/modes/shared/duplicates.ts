/** Telling when two findings are one. */

const filler = new Set(
  'a an and are as at be by for from if in is it its of on or that the this to when with'.split(' '),
);
const leastOverlap = 0.6;

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/-?\d+|[\p{L}_]+/gu) ?? [];
  return new Set(
    words.filter((word) => !filler.has(word)).map((word) => word.replace(/(?<=\p{L}{3})(s|ed|ing)$/u, '')),
  );
}

/** Whether two short statements have most of their words in common. */
export function saysTheSame(a: string, b: string): boolean {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared >= leastOverlap * (ours.size + theirs.size - shared) && (shared > 0 || a === b);
}

/** Puts each entry with the first group that has one like it. Order is kept. */
export function groupDuplicates<T>(entries: readonly T[], same: (a: T, b: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const entry of entries) {
    const group = groups.find((members) => members.some((member) => same(member, entry)));
    if (group) group.push(entry);
    else groups.push([entry]);
  }
  return groups;
}
