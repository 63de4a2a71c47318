import { describeMeasure, describeMeasurement, type Measurement } from '../../core/measures/measure';
import { count } from '../../core/text/format';
import type { Board } from '../../core/view/board';
import { currentMeasurement, plotOf } from '../../core/view/measure-history';
import { colors, icon, type Node } from './node';

const maxRuns = 20;

const verdictIcons: Record<Measurement['verdict'], [string, string]> = {
  met: ['pass-filled', colors.good],
  missed: ['issues', colors.attention],
  'cannot-tell': ['question', colors.attention],
  failed: ['error', colors.bad],
};

/** A row for each measure, with a plot of its values. Under it is each measurement, which opens its samples. */
export function measureNodes({ run, measures = [] }: Board): Node[] {
  return measures.map((history) => {
    const id = `${run}/:measure/${history.name}`;
    const current = currentMeasurement(history);
    const rows = history.runs.map((each, index): Node => ({
      id: `${id}/${index}`,
      run,
      location: each.log,
      label: each.on,
      description: describeMeasurement(history, each),
      hover: [`On ${each.on}, from ${count(each.samples, 'sample')}`, describeMeasurement(history, each)],
      icon: icon(...verdictIcons[each.verdict]),
    }));
    const standing = current ? describeMeasurement(history, current) : 'not measured yet';
    return {
      id,
      run,
      label: history.name,
      description: `${plotOf(history)} ${standing}`,
      hover: [describeMeasure(history), standing],
      icon: icon('graph-line', current && verdictIcons[current.verdict][1]),
      children: rows.slice(-maxRuns).reverse(),
    };
  });
}
