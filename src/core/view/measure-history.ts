import { describeMeasurement } from '../measures/measure';
import { sparkline } from '../text/format';
import type { MeasureHistory } from './board';

/** The measurement of the delivered build or, while the run goes on, the latest. */
export function currentMeasurement({ runs }: MeasureHistory): MeasureHistory['runs'][number] | undefined {
  return runs.findLast(({ delivered }) => delivered) ?? runs.at(-1);
}

export function describeCurrentMeasurement(history: MeasureHistory): string {
  const run = currentMeasurement(history);
  return run ? `${describeMeasurement(history, run)}, on ${run.on}` : 'not measured yet';
}

/** Its values in order, on a scale that includes the bar. */
export function plotOf({ runs }: MeasureHistory): string {
  const intervals = runs.flatMap(({ interval }) => interval ?? []);
  const values = intervals.map(({ value }) => value);
  return sparkline(values, [...values, ...intervals.map(({ bar }) => bar)]);
}
