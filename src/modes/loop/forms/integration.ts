import * as z from 'zod';
import type { Form, TextOf } from '../../../core/run/steps';
import { countMarkerLines, firstMarkerLine } from '../../../core/text/conflict-markers';
import { idAmong, path, statement, unknownItem } from '../../shared/fields';
import { currentMerge, type State } from '../state';
import { misplaced } from './critique';

interface LostConflict {
  loser: string;
  item: string;
  path: string;
  problem: string;
}

export function integrationForm(state: State): Form<{ summary: string; conflicts: LostConflict[] }> {
  const aspects = [...state.lanes.keys()];
  const faults = ({ loser, item, path }: LostConflict, textOf: TextOf) => {
    const lane = state.lanes.get(loser);
    if (!lane) return [`"${loser}" is not an aspect. Use one of: ${aspects.join(', ')}.`];
    const conflicted = currentMerge(state).conflicts.some((conflict) => conflict.path === path);
    return [
      unknownItem(item, lane.items) &&
        `"${item}" is not an item of ${loser}. Its items: ${lane.items.join(', ')}.`,
      !conflicted && misplaced(state, { path, line: null }, textOf),
    ];
  };
  return {
    name: 'submit_integration',
    description: 'Hand over the merged files as they are now.',
    schema: z.object({
      summary: z.string().describe('What you changed and why, for the user.'),
      conflicts: z
        .array(
          z.object({
            loser: idAmong(aspects).describe('The id of the aspect that gave way.'),
            item: idAmong([...state.items.keys()]).describe("The loser's item that is no longer met."),
            path,
            problem: statement.describe('What was dropped, and what it must now fit with.'),
          }),
        )
        .describe('Only the conflicts in which one side lost something.'),
    }),
    problems: ({ conflicts }, textOf) => [
      ...survivingMarkers(state, textOf),
      ...conflicts.flatMap((conflict) => faults(conflict, textOf)),
    ],
  };
}

function survivingMarkers(state: State, textOf: TextOf): string[] {
  return currentMerge(state).conflicts.flatMap(({ path, lookalikes }) => {
    const text = textOf(path) ?? '';
    return countMarkerLines(text) > lookalikes
      ? [`"${path}" still has a conflict marker near line ${firstMarkerLine(text)}. Resolve it first.`]
      : [];
  });
}
