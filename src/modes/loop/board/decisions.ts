import { count } from '../../../core/text/format';
import type { Decision, Option } from '../../../core/view/board';
import { mergesWithoutGain } from '../contest/gain';
import type { Choice, Stall } from '../events';
import { choicesFor, mergesBeforeAsking } from '../rules/stalls';
import {
  allItems,
  isCheck,
  isEnding,
  isGuard,
  itemIn,
  itemOf,
  itemsOf,
  laneOf,
  needsWork,
  type State,
} from '../state';
import { describeDefect } from './outcome';

export function decisions(state: State): Decision[] {
  return state.stalls
    .filter(({ answer }) => answer === null && !isEnding(state))
    .map((stall) => {
      const choices = choicesFor(state, stall);
      const rounds = stall.lane === null ? [] : laneOf(state, stall.lane).rounds.slice(-3);
      return {
        id: stall.id,
        lane: stall.lane,
        item: stall.item,
        question: question(state, stall),
        problems: stuckItems(state, stall).flatMap(({ defects }) => defects.map(describeDefect)),
        attempts: rounds.flatMap(({ number, build }) => (build ? [`Round ${number}: ${build.summary}`] : [])),
        choices,
        options: choices.map((choice) => option(state, stall, choice)),
      };
    });
}

function stuckItems(state: State, { lane, item }: Stall) {
  if (lane !== null && item !== null) return [itemIn(state, { lane, item })];
  return (lane === null ? allItems(state) : itemsOf(state, laneOf(state, lane))).filter(needsWork);
}

function question(state: State, stall: Stall): string {
  const [lane, item] = [stall.lane ?? '', stall.item ?? ''];
  const cap = state.plan.cap ?? 0;
  switch (stall.reason) {
    case 'still-open':
      return `${item} of ${lane} is still open after three rounds in a row.`;
    case 'keeps-reopening':
      return `${item} of ${lane} has reopened for the third time.`;
    case 'keeps-returning':
      return `${item} of ${lane} was sent back from the merged build three times in a row.`;
    case 'already-judged':
      return `${item} of ${lane} lost a panel, and the build is again exactly what that panel saw.`;
    case 'blocked':
      return `The builder of ${lane} is blocked: ${laneOf(state, lane).rounds.at(-1)?.build?.blocked ?? ''}`;
    case 'round-cap':
      return `${lane} has used its ${count(cap, 'round')} and is not done.`;
    case 'many-merges':
      return `${mergesBeforeAsking} merged builds were sent back. With more tries, a win could be mere luck.`;
    case 'no-gain':
      return `The work has stopped improving: ${mergesWithoutGain} merges in a row gained nothing, in a match or on a slice.`;
    case 'rewards-length':
      return 'This judge rewards length: it preferred a padded copy of the build in both orders, so its verdict is no win.';
    case 'panel-cap':
      return `The build has lost ${count(cap, 'panel')}, which is the plan's cap.`;
  }
}

function option(state: State, { lane, item, reason }: Stall, choice: Choice): Option {
  switch (choice) {
    case 'keep-going': {
      if (reason === 'rewards-length') {
        const effect = 'Choose another model for the panelists, and a new panel judges the same build.';
        return { choice, label: 'Go On with Another Judge', effect, note: null, newModelFor: 'panelist' };
      }
      const effect =
        lane === null ? 'The run goes on.' : 'The same builder goes on, and the counts start again.';
      const reply = {
        prompt: 'What should the builder know? You may leave this empty.',
        required: false,
        initial: '',
      };
      return { choice, label: 'Keep Going', effect, note: reason === 'blocked' ? reply : null };
    }
    case 'new-angle': {
      const note = {
        prompt: 'What should the new builder try? You may leave this empty.',
        required: false,
        initial: '',
      };
      return { choice, label: 'New Angle', effect: 'A new builder hears what failed, and your note.', note };
    }
    case 'adjust-rubric': {
      const initial = item === null ? '' : itemOf(state, item).text;
      const note = { prompt: "The item's new text", required: true, initial };
      return {
        choice,
        label: 'Adjust Rubric',
        effect: 'You rewrite the item, and it is judged afresh.',
        note,
      };
    }
    case 'accept': {
      const effect =
        item !== null && isGuard(item)
          ? 'The change stands, and the report says so.'
          : item !== null && isCheck(item)
            ? 'The run may end although this check never ran, and the result will say so.'
            : item !== null && state.items.get(item)?.measure !== undefined
              ? `No more work on ${item}. The run cannot be won unless its bar is met.`
              : `No more work on ${item ?? 'what is open here'}. The panel still judges it.`;
      return { choice, label: 'Accept', effect, note: null };
    }
    case 'finish':
      return {
        choice,
        label: 'Finish',
        effect: state.contest
          ? 'The best build plays the plain pass, and the run ends. Work that is not merged yet is left out.'
          : 'The run ends now, with its best build.',
        note: null,
        final: true,
      };
  }
}
