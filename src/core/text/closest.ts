import { distance } from 'fastest-levenshtein';

/** The name that a mistyped one most likely stands for, if any is near enough. */
export function closestName(typed: string, known: readonly string[]): string | undefined {
  const near = known
    .map((name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.min(2, typed.length / 2));
  return near.sort((a, b) => a.edits - b.edits)[0]?.name;
}
