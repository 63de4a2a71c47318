import { defineMode } from '../../core/run/mode';
import { count, oneLine, paragraphs } from '../../core/text/format';
import { deliveredAs } from '../shared/board';
import { board } from './board';
import { polishEvent } from './events';
import { polishPlan, readPolishPlan } from './plan';
import { dueSteps } from './rules/steps';
import { fold, initialState, keptFixes } from './state';

/** Critic Overkill: three critics score existing work, and only what two of them agree on is changed. */
export const polishMode = defineMode({
  id: 'polish',
  roles: { critic: 'decides', grouper: 'advises', fixer: 'builds' },
  readPlan: readPolishPlan,
  storedPlan: polishPlan,
  event: polishEvent,
  initial: initialState,
  fold,
  due: dueSteps,
  note: ({ emit }, _lane, text) => emit({ type: 'note-added', text }),
  ended: (state) => state.ending !== null,
  board,
  bestBuild(state) {
    const commits = keptFixes(state).map(({ commit, subject, summary }) => ({
      commit,
      message: paragraphs(oneLine(subject), summary),
    }));
    return deliveredAs(commits, `the fixes of ${count(commits.length, 'round')}`);
  },
});
