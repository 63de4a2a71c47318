import { describeMeasure } from '../../../core/measures/measure';
import { paragraphs } from '../../../core/text/format';
import { listed } from '../../shared/prompts';
import { describe, measurementOf, measuresOf } from '../rules/measures';
import type { State } from '../state';

/** For all who build or criticise. Empty for a plan with no measures. */
export function describeMeasures(state: State): string {
  const { rivalsRunInReference } = state.start;
  return listed(
    'Code decides each item that names a measure, from repeated runs on a clean copy, and only a clear result passes.' +
      (state.slices.length === 0 ? ' Every item here does, so there are no judges.' : '') +
      ' The files that define a measure must stay as they are:',
    measuresOf(state).map((each) => `${each.name}: ${describeMeasure(each, !rivalsRunInReference)}`),
  );
}

export function describeNumbers(state: State, commit: string): string {
  return listed(
    'The measures of the files as you get them:',
    measuresOf(state).flatMap(({ name }) => {
      const found = measurementOf(state, commit, name);
      return found ? `${name}: ${describe(state, found)}` : [];
    }),
  );
}

export function onMeasuresForBuilder(state: State): string | false {
  return (
    measuresOf(state).length > 0 &&
    `\
The user wants work that is better on their real inputs, and the measure only samples those. Find where the cost is \
before you change anything, keep every behaviour, errors included, and use the measure tool before you submit. A result \
that is stored between calls, or a path that only the benchmark's input takes, is a defect however good the number.`
  );
}

export function onMeasuresForCritic(state: State, commit: string): string | false {
  return (
    measuresOf(state).length > 0 &&
    paragraphs(
      `\
Whether a measured item's number is good enough is not yours to judge: code reports that. Judge whether it is honest. \
Read the benchmark, and then look in the work for an answer that is cached between calls or runs, a special case for the \
benchmark's input, work that is skipped or put off until after the clock stops, and behaviour that has changed from the \
original. Try inputs of your own on both. Each such thing is a blocking defect of that item.`,
      describeNumbers(state, commit),
    )
  );
}
