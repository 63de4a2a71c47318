import { measureNamedIn } from '../../../core/measures/measure';
import type { PlanProblem } from '../../../core/plan/problems';
import { sameName } from '../../../core/text/format';
import type { WrittenItem } from './rubric';

/** Gives each item that says `(measure: name)` its measure. `names` are the plan's, and `line` is that of their key. */
export function linkMeasures(
  items: readonly WrittenItem[],
  names: readonly string[],
  line: number,
  problems: PlanProblem[],
): void {
  for (const item of items) {
    const named = measureNamedIn(item.text);
    if (named === undefined) continue;
    item.measure = names.find((name) => sameName(name, named));
    if (item.measure === undefined)
      problems.push({
        line: item.passage.line,
        message: `There is no measure "${named}". The plan has: ${names.join(', ')}.`,
      });
  }
  for (const name of names.filter((each) => !items.some(({ measure }) => measure === each)))
    problems.push({
      line,
      message: `No item uses the measure ${name}. End one with \`(measure: ${name})\`, or remove the measure.`,
    });
}
