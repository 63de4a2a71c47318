import type { Defect } from '../events';
import type { GradedDefect } from '../forms/critique';
import type { Loop } from '../state';

/** Returns the defects that block. A contest's minor ones are recorded, in place of the earlier ones on `items`. */
export function withoutMinor(
  { state, emit }: Loop,
  found: readonly GradedDefect[],
  items: string[],
  commit: string,
): Defect[] {
  const thatAre = (wanted: GradedDefect['severity']) =>
    found.flatMap(({ severity = 'blocking', ...defect }) => (severity === wanted ? [defect] : []));
  if (state.contest) emit({ type: 'minor-defects-found', items, commit, defects: thatAre('minor') });
  return thatAre('blocking');
}
