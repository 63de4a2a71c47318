import { defineMode } from '../../core/run/mode';
import type { Step } from '../../core/run/steps';
import { checkHistories, type CheckHistory } from '../../core/view/board';
import { account } from './board/account';
import { decisions } from './board/decisions';
import { checksOfBestBuild } from './board/delivered';
import { lanes } from './board/lanes';
import { judgedBuilds, outcome, remarks } from './board/outcome';
import { describePanel } from './board/panel';
import { loopEvent } from './events';
import { fold } from './fold';
import { reviseItem } from './plan/print';
import { readLoopPlan } from './plan/read';
import { loopPlan } from './plan/schema';
import { applyAnswers, recordAnswer } from './rules/answers';
import { advanceAspects, aspectSteps } from './rules/aspects';
import { bestBuild } from './rules/best-build';
import { advanceBaseline, firstChecksStep } from './rules/checks';
import {
  advanceIntegration,
  integratorStep,
  mergeChecksStep,
  mergeCriticStep,
  mergeStep,
} from './rules/integration';
import { pairStep, panelistSteps } from './rules/panel';
import { initialState, type Loop, type State } from './state';

/** The Gauntlet Loop: build until a blind panel clearly prefers the build to a reference. */
export const loopMode = defineMode({
  id: 'loop',
  roles: { builder: 'builds', critic: 'advises', integrator: 'builds', panelist: 'decides' },
  readPlan: readLoopPlan,
  storedPlan: loopPlan,
  event: loopEvent,
  initial: initialState,
  fold,
  advance,
  due,
  answer: recordAnswer,
  note({ state, emit }, lane, text) {
    if (state.lanes.has(lane)) emit({ type: 'note-added', lane, text });
  },
  ended: (state) => state.ending !== null,
  decisions,
  board: (state) => ({
    title: state.plan.title,
    ...outcome(state),
    lanes: lanes(state),
    panel: describePanel(state),
    checks: checks(state),
    decisions: decisions(state),
    account: account(state),
    remarks: remarks(state),
    builds: judgedBuilds(state),
  }),
  bestBuild,
  planRevisions,
});

function advance(loop: Loop): void {
  if (loop.state.ending !== null) return;
  advanceBaseline(loop);
  applyAnswers(loop);
  advanceAspects(loop);
  advanceIntegration(loop);
}

function due(loop: Loop): Step[] {
  switch (loop.state.phase) {
    case 'baseline':
      return [firstChecksStep(loop)];
    case 'aspects':
      return aspectSteps(loop);
    case 'merging':
      return [mergeStep(loop)];
    case 'integrating':
      return [integratorStep(loop)];
    case 'checking':
      return [mergeChecksStep(loop)];
    case 'reviewing':
      return [mergeCriticStep(loop)];
    case 'pairing':
      return [pairStep(loop)];
    case 'voting':
      return panelistSteps(loop);
  }
}

function checks(state: State): CheckHistory[] {
  const delivered = state.ending === null ? [] : checksOfBestBuild(state);
  const checked = state.checked.map((each) => ({ ...each, delivered: delivered.includes(each) }));
  return checkHistories(state.start.commands.checks, checked);
}

function planRevisions({ start, rewrites }: State): string[] {
  let text = start.planText;
  return rewrites.map((item) => (text = reviseItem(text, item)));
}
