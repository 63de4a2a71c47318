import { locate, type MeasureHistory } from '../../../core/view/board';
import { bestBuild } from '../rules/best-build';
import { describe, measurementOf, measuresOf } from '../rules/measures';
import type { Item, State } from '../state';

export function measureHistories(state: State): MeasureHistory[] {
  const delivered = state.ending === null ? [] : (bestBuild(state)?.parts.map(({ commit }) => commit) ?? []);
  return measuresOf(state).map((measure) => ({
    ...measure,
    runs: state.measured.flatMap(({ on, commit, measurements }) =>
      measurements
        .filter(({ name }) => name === measure.name)
        .map(({ verdict, interval, samples, log }) => ({
          on,
          commit,
          verdict,
          interval,
          samples,
          log: locate({ path: log, line: null }, null),
          delivered: delivered.includes(commit),
        })),
    ),
  }));
}

/** A measured item's latest numbers or, once the run has ended, those of the delivered build. */
export function numbersOf(state: State, { measure }: Item): string | undefined {
  if (measure === undefined) return undefined;
  const builds = state.ending === null ? state.measured : (bestBuild(state)?.parts ?? []);
  const found = builds.map(({ commit }) => measurementOf(state, commit, measure)).findLast(Boolean);
  return found && describe(state, found);
}
