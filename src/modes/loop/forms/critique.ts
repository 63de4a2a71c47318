import * as z from 'zod';
import { normalizePath, pathMatcher } from '../../../core/paths';
import { word } from '../../../core/plan/keys';
import type { Form, TextOf } from '../../../core/run/steps';
import { idAmong, line, missingPlace, path, statement, unknownItem } from '../../shared/fields';
import type { Defect } from '../events';
import type { State } from '../state';

const severities = ['blocking', 'minor'] as const;

/** Only a contest's critics give a severity. In a classic run every defect blocks. */
export type GradedDefect = Defect & { severity?: (typeof severities)[number] };

export function critiqueForm(state: State, items: readonly string[]): Form<{ defects: GradedDefect[] }> {
  const defect = z.object({
    item: idAmong(items),
    path,
    line,
    problem: statement.describe('What is wrong at this place, and what would satisfy the item.'),
  });
  return {
    name: 'submit_critique',
    description: `Give your verdict: every defect that you found. ${state.contest ? 'A list with no blocking one' : 'An empty list'} passes the work.`,
    schema: z.object({
      defects: z.array(state.contest ? defect.extend({ severity: word(severities) }) : defect),
    }),
    problems: ({ defects }, textOf) =>
      defects.flatMap((defect) => [unknownItem(defect.item, items), misplaced(state, defect, textOf)]),
  };
}

/** A place must exist in the work, or be a deliverable that should. */
export function misplaced(state: State, place: { path: string; line: number | null }, textOf: TextOf) {
  const shouldExist =
    normalizePath(place.path) !== undefined && pathMatcher(state.plan.deliverable)(place.path);
  return shouldExist && textOf(place.path) === undefined
    ? undefined
    : missingPlace(place.path, place.line, textOf);
}
