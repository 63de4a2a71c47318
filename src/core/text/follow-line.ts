import { diffArrays } from 'diff';
import { linesOf } from './format';

/** Maps a line number to a later version of the text. A deleted line maps to whatever took its place. */
export function followLine(before: string, after: string, line: number): number {
  const lines = linesOf(after);
  let [old, current] = [1, 1];
  for (const { added, removed, count } of diffArrays(linesOf(before), lines, { maxEditLength: 5000 }) ?? []) {
    if (!added && line < old + count)
      return Math.max(1, Math.min(removed ? current : current + line - old, lines.length));
    if (!added) old += count;
    if (!removed) current += count;
  }
  return Math.max(1, Math.min(line, lines.length));
}
