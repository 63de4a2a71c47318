import * as z from 'zod';
import { defineMode } from '../../core/run/mode';
import type { Step } from '../../core/run/steps';
import type { CheckHistory } from '../../core/view/board';
import { checkHistories } from '../../core/view/check-history';
import { account } from './board/account';
import { contestAccount, contestBuilds, contestRemarks } from './board/contest-account';
import { decisions } from './board/decisions';
import { checksOfBestBuild } from './board/delivered';
import { baseline } from './board/earned';
import { lanes } from './board/lanes';
import { measureHistories } from './board/measures';
import { judgedBuilds, outcome, remarks } from './board/outcome';
import { describePanel, judgedPair } from './board/panel';
import { advanceContest, dueMatches } from './contest';
import { draftSteps } from './contest/drafts';
import { type ContestEvent, contestEvent } from './contest/events';
import { contestFolds } from './contest/fold';
import { plainPassOffers } from './contest/plain-pass';
import { type LoopEvent, loopEvent } from './events';
import { loopFolds } from './fold';
import { withAngles } from './plan/angles';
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
import { advancePanel, pairStep, panelistSteps } from './rules/panel';
import { initialState, isEnding, type Loop, type State } from './state';

const folds = { ...loopFolds, ...contestFolds };

export const loopRoles = {
  builder: 'builds',
  critic: 'advises',
  integrator: 'builds',
  panelist: 'decides',
  planner: 'advises',
} as const;

/** The Gauntlet Loop: build until a blind panel clearly prefers the build to a reference. */
export const loopMode = defineMode({
  id: 'loop',
  roles: loopRoles,
  readPlan: readLoopPlan,
  storedPlan: loopPlan,
  event: z.discriminatedUnion('type', [loopEvent, contestEvent]),
  initial: initialState,
  fold,
  advance,
  due,
  answer(loop, answer) {
    if (plainPassOffers(loop.state).some(({ id }) => id === answer.decision))
      loop.emit({ type: 'comparison-asked' });
    else recordAnswer(loop, answer);
  },
  note({ state, emit }, lane, text) {
    if (state.lanes.has(lane)) emit({ type: 'note-added', lane, text });
  },
  ended: (state) => state.ending !== null,
  decisions,
  offers: plainPassOffers,
  board: (state, cost) => ({
    title: state.plan.title,
    ...outcome(state, cost),
    lanes: lanes(state),
    ...(state.slices.length > 0 && { panel: describePanel(state) }),
    ...(state.start.commands.measures && { measures: measureHistories(state) }),
    checks: checks(state),
    decisions: decisions(state),
    account: [...contestAccount(state, cost), ...account(state)],
    remarks: [...remarks(state), ...contestRemarks(state)],
    builds: state.contest ? contestBuilds(state, state.contest) : judgedBuilds(state),
    baseline: baseline(state, cost),
    judged: judgedPair(state),
  }),
  bestBuild,
  finishedCopies: ({ contest }) =>
    contest?.isKnockoutOver ? ['plan', ...contest.drafts.map(({ id }) => id)] : [],
  planRevisions,
});

function fold(state: State, event: LoopEvent | ContestEvent): void {
  (folds[event.type] as (state: State, event: LoopEvent | ContestEvent) => void)(state, event);
}

/** One conclusion can lead to the next, so the rules are applied until none has anything to add. */
function advance({ state, emit, say }: Loop): void {
  let hasMoved = true;
  const loop: Loop = {
    state,
    say,
    emit(event) {
      hasMoved = true;
      emit(event);
    },
  };
  while (hasMoved) {
    hasMoved = false;
    if (state.contest && state.ending === null) advanceContest(loop);
    for (const rule of [advanceBaseline, applyAnswers, advancePanel, advanceAspects, advanceIntegration])
      if (!isEnding(state)) rule(loop);
  }
}

function due(loop: Loop): Step[] {
  return [
    ...(isEnding(loop.state) ? [] : stepsOfPhase(loop)),
    ...(loop.state.contest ? dueMatches(loop) : []),
  ];
}

function stepsOfPhase(loop: Loop): Step[] {
  switch (loop.state.phase) {
    case 'baseline':
      return [firstChecksStep(loop)];
    case 'drafting':
      return draftSteps(loop);
    case 'challenging':
      return [];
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
      return loop.state.stalls.length > 0 ? [] : [pairStep(loop)];
    case 'voting':
      return panelistSteps(loop);
  }
}

function checks(state: State): CheckHistory[] {
  const delivered = state.ending === null ? [] : checksOfBestBuild(state);
  const checked = state.checked.map((each) => ({ ...each, delivered: delivered.includes(each) }));
  return checkHistories(state.start.commands.checks, checked);
}

function planRevisions({ plan, start, contest, rewrites }: State): string[] {
  const proposed = contest?.angles.slice(plan.contest?.angles.length) ?? [];
  const changes = [
    ...(proposed.length > 0 ? [(text: string) => withAngles(text, proposed)] : []),
    ...rewrites.map((item) => (text: string) => reviseItem(text, item)),
  ];
  let text = start.planText;
  return changes.map((change) => (text = change(text)));
}
