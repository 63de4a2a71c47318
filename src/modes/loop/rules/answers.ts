import { expect } from '../../../core/errors';
import type { Answer } from '../../../core/run/mode';
import { oneLine } from '../../../core/text/format';
import { choice } from '../events';
import {
  inRound,
  isGuard,
  type Item,
  itemIn,
  itemsOf,
  type Lane,
  laneOf,
  type Loop,
  nameOf,
  type OpenStall,
} from '../state';
import { excuse } from './checks';
import { end } from './ending';

export function recordAnswer(loop: Loop, answer: Answer): void {
  const chosen = choice.parse(answer.choice);
  loop.emit({
    type: 'stall-answered',
    stall: answer.decision,
    choice: chosen,
    note: answer.note,
    by: 'user',
  });
  if (chosen === 'finish') end(loop, 'finished');
}

/**
 * Carries out the answers that were given. One for an aspect in mid-round waits for that round to end, so that no
 * item is ever moved by a critic who was not shown it.
 */
export function applyAnswers(loop: Loop): void {
  const { state, emit } = loop;
  const ready = ({ answer, lane }: OpenStall) =>
    answer !== null && (lane === null || !inRound(laneOf(state, lane)));
  for (let stall; (stall = state.stalls.find(ready));) {
    emit({ type: 'stall-cleared', stall: stall.id });
    if (stall.lane === null) emit({ type: 'counters-reset', lane: null });
    else applyToAspect(loop, laneOf(state, stall.lane), stall);
  }
}

function applyToAspect(loop: Loop, lane: Lane, { item, answer }: OpenStall): void {
  const { emit } = loop;
  const { choice, note } = expect(answer, 'an answer');
  if (choice === 'adjust-rubric') {
    emit({
      type: 'item-rewritten',
      lane: lane.id,
      item: expect(item, 'an item'),
      text: oneLine(expect(note, 'the new text')),
    });
    return;
  }
  if (choice === 'accept') {
    if (item === null) acceptAspect(loop, lane);
    else accept(loop, itemIn(loop.state, { lane: lane.id, item }));
    return;
  }
  if (item !== null) emit({ type: 'item-resumed', lane: lane.id, item });
  emit({ type: 'counters-reset', lane: lane.id });
  if (choice === 'new-angle') emit({ type: 'builder-replaced', lane: lane.id });
  if (note !== null) emit({ type: 'note-added', lane: lane.id, text: note });
}

function acceptAspect(loop: Loop, lane: Lane): void {
  const { state, emit } = loop;
  for (const { id } of state.stalls.filter((stall) => stall.lane === lane.id)) {
    emit({ type: 'stall-cleared', stall: id });
  }
  for (const item of itemsOf(state, lane)) {
    if (item.state !== 'closed' && item.state !== 'accepted') accept(loop, item);
  }
}

function accept(loop: Loop, item: Item): void {
  if (isGuard(item.id)) excuse(loop, item, item.defects);
  loop.emit({ type: 'item-accepted', ...nameOf(item) });
}
