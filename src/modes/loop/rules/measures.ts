import { expect } from '../../../core/errors';
import { describeMeasurement, type Measure, type Measurement } from '../../../core/measures/measure';
import { compareIntervals } from '../../../core/measures/statistics';
import type { ChecksResult } from '../../../core/run/steps';
import { count, paragraphs } from '../../../core/text/format';
import type { Defect } from '../events';
import { inPlay, type Item, type Lane, type Loop, type State } from '../state';

/** What measurements mean. A measured item closes only if its bar is met, and no critic finds that it was met by a trick. */

export const measuresOf = ({ start }: State): Measure[] => start.commands.measures ?? [];

export function measuredItems(state: State, lane: Lane | null = null): Item[] {
  return [...state.items.values()].filter(
    (item) => item.measure !== undefined && (lane === null || (item.lane === lane.id && inPlay(item))),
  );
}

/** The measures of an aspect's items or, with no aspect, all. */
export function measuresFor(state: State, lane: Lane | null): Measure[] {
  const items = measuredItems(state, lane);
  return measuresOf(state).filter(({ name }) => items.some(({ measure }) => measure === name));
}

export function nextAttempt({ measured }: State): number {
  return measured.filter(({ isMerge }) => isMerge).length + 1;
}

/** Records a build's measurements. Those of one that fails a check or a guard do not count, so they are left out. */
export function recordMeasurements(
  { state, emit, say }: Loop,
  build: { on: string; commit: string; isMerge?: boolean },
  { measurements }: ChecksResult,
  faults: readonly Defect[],
): void {
  if (!measurements || faults.length > 0) return;
  emit({ type: 'measured', isMerge: false, ...build, measurements });
  for (const each of measurements)
    say({
      lane: null,
      round: null,
      text: `The measure ${each.name}, on ${build.on}: ${describe(state, each)}.`,
    });
}

/** The latest measurement of a commit. */
export function measurementOf(
  { measured }: State,
  commit: string,
  name: string | undefined,
): Measurement | undefined {
  return measured
    .flatMap((each) => (each.commit === commit ? each.measurements : []))
    .findLast((measurement) => measurement.name === name);
}

export function describe(state: State, measurement: Measurement): string {
  const measure = measuresOf(state).find(({ name }) => name === measurement.name);
  return describeMeasurement(expect(measure, 'a measure'), measurement);
}

/** A defect for each measured item whose bar a commit has been found not to meet. */
export function shortOfBars(state: State, commit: string, lane: Lane | null = null): Defect[] {
  return measuredItems(state, lane).flatMap(({ id, measure }) => {
    const found = measurementOf(state, commit, measure);
    if (!found || found.verdict === 'met') return [];
    const advice =
      found.verdict === 'cannot-tell' &&
      `After ${count(found.samples, 'sample')} it is too close to the bar. Only a clear lead passes.`;
    const problem = paragraphs(
      `The measure ${found.name}: ${describe(state, found)}.`,
      advice,
      found.excerpt,
    );
    return { item: id, path: found.log, line: null, problem };
  });
}

/** Whether the latest merge that is this commit met every bar. An accepted item is no exception. */
export function meetsEveryBar(state: State, commit: string): boolean {
  const last = state.measured.findLast((each) => each.isMerge && each.commit === commit);
  return measuresOf(state).every(({ name }) =>
    last?.measurements.some((each) => each.name === name && each.verdict === 'met'),
  );
}

/** Whether a critic has ever faulted how a measured item was reached. */
export function hasCriticDoubted(state: State): boolean {
  const logs = new Set(state.measured.flatMap(({ measurements }) => measurements.map(({ log }) => log)));
  return [...[...state.lanes.values()].flatMap(({ rounds }) => rounds), ...state.merges]
    .flatMap(({ defects }) => defects ?? [])
    .some(({ item, path }) => state.items.get(item)?.measure !== undefined && !logs.has(path));
}

/**
 * Positive if the first commit is ahead on some measure and behind on none, negative if the second is, and else 0.
 * Where a panel has items too, a lead beyond a bar that both meet is not worth more than its opinion.
 */
export function compareByMeasures(state: State, one: string, other: string): number {
  const leads = measuresOf(state).map((measure) => {
    const [a, b] = [one, other].map((commit) => measurementOf(state, commit, measure.name));
    const [aMeets, bMeets] = [a?.verdict === 'met', b?.verdict === 'met'];
    if (!a || !b || (aMeets && bMeets && state.slices.length > 0)) return 0;
    if (aMeets !== bMeets) return aMeets ? 1 : -1;
    if (!a.interval || !b.interval) return Number(a.interval !== null) - Number(b.interval !== null);
    return compareIntervals(measure, a.interval, b.interval);
  });
  return Number(leads.some((lead) => lead > 0)) - Number(leads.some((lead) => lead < 0));
}
