import { agentStep, type Arrangement, type PairResult, type Step } from '../../../core/run/steps';
import { arrangementOf, blindAccess, sidesIn } from '../../shared/blind-vote';
import { verdictForm } from '../forms/verdict';
import type { Slice } from '../plan/schema';
import { briefPanelist } from '../prompts/panelist';
import { currentPanel, currentVote, itemOf, type Loop, mergedCommit, type Panel, type State } from '../state';
import { reopen, sendBack, unaccepted } from './send-back';
import { stallReturnedItem } from './stalls';
import { isClear, ratingWords, shortfall, toVerdict } from './verdicts';

export const panelLane = (sliceIndex: number) => `panel-${sliceIndex + 1}`;

export function pairStep(loop: Loop): Step {
  const { state } = loop;
  return {
    kind: 'pair',
    lane: 'integration',
    round: state.merges.length,
    role: 'pair',
    task: () => ({ commit: mergedCommit(state), coins: state.plan.slices.length }),
    conclude: (pair) => openPanel(loop, pair),
  };
}

/** Asking again about the same thing would only roll the dice again, so the earlier panel's gaps stall. */
function openPanel(loop: Loop, { digest, origins, coins }: PairResult): void {
  const { state, emit, say } = loop;
  const earlier = state.panels.find(
    (panel) => panel.digest === digest && panel.revision === state.rewrites.length,
  );
  if (!earlier) {
    emit({ type: 'panel-opened', digest, origins, buildFirst: coins });
    return;
  }
  say({ lane: null, round: null, text: 'A panel has already judged this very build, so none is held.' });
  emit({ type: 'panel-skipped' });
  const gaps = unaccepted(state, shortfall(earlier));
  if (gaps.length === 0) emit({ type: 'ended', ending: 'only-accepted-gaps' });
  for (const item of reopen(loop, gaps)) stallReturnedItem(loop, item, 'already-judged');
}

export function panelistSteps(loop: Loop): Step[] {
  const { verdicts } = currentVote(loop.state);
  return loop.state.plan.slices.flatMap((slice, index) =>
    verdicts[index] ? [] : [panelistStep(loop, slice, index)],
  );
}

function panelistStep(loop: Loop, slice: Slice, index: number): Step {
  const { state, emit, say } = loop;
  const panel = currentPanel(state);
  const { digest, origins } = panel;
  const name = { lane: panelLane(index), round: currentVote(state).round, role: 'panelist' };
  const arrangement = arrange(state, panel, panel.votes.length - 1, index);
  const items = slice.items.map(({ id }) => itemOf(state, id));
  return agentStep(
    name,
    verdictForm(state.plan.panel, items),
    () => ({
      ...briefPanelist(state.plan, state.start.medium, slice, items),
      ...blindAccess(digest, arrangement),
    }),
    (ballot) => {
      const verdict = toVerdict(ballot, sidesIn(arrangement).own, origins);
      emit({ type: 'verdict-returned', slice: index, verdict });
      say({ lane: name.lane, round: name.round, unit: 'vote', text: ratingWords[verdict.rating] });
      countVotes(loop);
    },
  );
}

export function arrange({ plan }: State, { buildFirst }: Panel, vote: number, slice: number): Arrangement {
  return plan.panel === 'rubric' ? 'build-only' : arrangementOf(buildFirst[slice] ?? true, vote > 0);
}

/** A win takes a clear verdict on every slice, twice. */
function countVotes(loop: Loop): void {
  const { state, emit } = loop;
  const { verdicts } = currentVote(state);
  if (verdicts.includes(null)) return;

  const panel = currentPanel(state);
  const clear = verdicts.every(isClear);
  if (clear && panel.votes.length === 1) {
    emit({ type: 'confirmation-started' });
    return;
  }
  emit({ type: 'panel-closed', won: clear });
  const gaps = unaccepted(state, shortfall(panel));
  if (clear) emit({ type: 'ended', ending: 'won' });
  else if (gaps.length === 0) emit({ type: 'ended', ending: 'only-accepted-gaps' });
  else sendBack(loop, 'panel', gaps);
}
