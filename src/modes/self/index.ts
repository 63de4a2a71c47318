import { defineMode } from '../../core/run/mode';
import { board } from './board';
import { selfEvent } from './events';
import { readSelfPlan, selfPlan } from './plan';
import { bestIteration } from './rules/judge';
import { dueStep } from './rules/steps';
import { fold, initialState } from './state';

/** Self-Loop: one deliverable, fixed until every criterion scores 8 of 10. It asks nothing. */
export const selfMode = defineMode({
  id: 'self',
  roles: { builder: 'builds', grader: 'decides' },
  readPlan: readSelfPlan,
  storedPlan: selfPlan,
  event: selfEvent,
  initial: initialState,
  fold,
  due: (self) => [dueStep(self)],
  note: ({ emit }, _lane, text) => emit({ type: 'note-added', text }),
  ended: (state) => state.ending !== null,
  board,
  bestBuild(state) {
    const best = bestIteration(state);
    if (!best) return null;
    const description = `iteration ${best.number}${best.breaches.length > 0 ? ', which breaks policy' : ''}`;
    return { description, parts: [{ name: 'build', commit: best.commit }] };
  },
});
