import { agentStep, type Arrangement, type PairResult, type Step } from '../../../core/run/steps';
import { arrangementOf, blindUse, sidesIn } from '../../shared/blind-vote';
import { verdictForm } from '../forms/verdict';
import { minimumSlices, type Slice } from '../plan/schema';
import { briefPanelist, withAccess } from '../prompts/panelist';
import { currentPanel, currentVote, itemOf, type Loop, type Panel, type State, wholeBuild } from '../state';
import { end } from './ending';
import { meetsEveryBar } from './measures';
import { reopen, sendBack, unaccepted } from './send-back';
import { stallReturnedItem } from './stalls';
import { isClear, ratingWords, shortfall, sliceVerdicts, toVerdict } from './verdicts';

export const panelLane = (sliceIndex: number) => `panel-${sliceIndex + 1}`;

export function pairStep(loop: Loop): Step {
  const { state } = loop;
  return {
    kind: 'pair',
    lane: 'integration',
    round: state.merges.length,
    role: 'pair',
    task: () => ({ commit: wholeBuild(state), coins: state.slices.length }),
    conclude: (pair) => openPanel(loop, pair),
  };
}

/** Asking again about the same thing would only roll the dice again, so the earlier panel's gaps stall. */
function openPanel(loop: Loop, { digest, origins, coins, size, rival }: PairResult): void {
  const { state, emit, say } = loop;
  // A scout that found every slice clear, and a panel that was voided, have settled nothing.
  const earlier = state.panels.find(
    (panel) =>
      panel.digest === digest &&
      panel.revision === state.rewrites.length &&
      !sliceVerdicts(panel).every(isClear),
  );
  if (!earlier) {
    emit({
      type: 'panel-opened',
      digest,
      origins,
      buildFirst: coins,
      sizes: { build: size, reference: rival?.size ?? null },
    });
    return;
  }
  say({ lane: null, round: null, text: 'A panel has already judged this very build, so none is held.' });
  emit({ type: 'panel-skipped' });
  const gaps = unaccepted(state, shortfall(earlier));
  if (gaps.length === 0) end(loop, 'only-accepted-gaps');
  for (const item of reopen(loop, gaps)) stallReturnedItem(loop, item, 'already-judged');
}

export function panelistSteps(loop: Loop): Step[] {
  const { verdicts } = currentVote(loop.state);
  return loop.state.slices.flatMap((slice, index) =>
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
    () =>
      withAccess(
        briefPanelist(state.plan, state.start, slice, items),
        blindUse(state.start, digest, arrangement, { own: panel.commit, rival: null }),
      ),
    (ballot) => {
      const verdict = toVerdict(ballot, sidesIn(arrangement).own, origins);
      emit({ type: 'verdict-returned', slice: index, verdict });
      say({ lane: name.lane, round: name.round, unit: 'vote', text: ratingWords[verdict.rating] });
    },
  );
}

export function arrange({ plan }: State, { buildFirst }: Panel, vote: number, slice: number): Arrangement {
  return plan.panel === 'rubric' ? 'build-only' : arrangementOf(buildFirst[slice] ?? true, vote % 2 === 1);
}

/** Counts a vote once all its verdicts are in. In a contest, the scout and a would-be win have rules of their own. */
export function advancePanel(loop: Loop): void {
  const { state, emit } = loop;
  if (state.phase === 'pairing' && state.slices.length === 0 && state.merges.length > 0) endByBars(loop);
  if (state.phase !== 'voting' || currentPanel(state).kind === 'scout') return;
  const { verdicts } = currentVote(state);
  if (verdicts.includes(null)) return;
  if (!verdicts.every(isClear)) closePanel(loop, false);
  else if (!hasEnoughClearVotes(state)) emit({ type: 'confirmation-started' });
  else if (!state.contest) closePanel(loop, true);
}

/**
 * A win takes a clear verdict on every slice, twice. A judge who picks a side at random gets that far in one panel of
 * 64, but gives itself away in matches, by clearly preferring each side in turn. After that, a win takes twice as
 * many. Where measures leave a panel fewer than three slices, it votes more often to make up for them.
 */
export function hasEnoughClearVotes(state: State): boolean {
  const isErratic = state.contest?.matches.some(
    ({ hearing, result }) => result?.winner === null && hearing?.votes.every((vote) => vote?.clearly),
  );
  const needed = 2 * Math.ceil(minimumSlices / state.slices.length) * (isErratic ? 2 : 1);
  return currentVote(state).verdicts.every(isClear) && currentPanel(state).votes.length >= needed;
}

export function closePanel(loop: Loop, won: boolean): void {
  const { state, emit } = loop;
  emit({ type: 'panel-closed', won });
  const gaps = unaccepted(state, shortfall(currentPanel(state)));
  if (won) endByBars(loop);
  else if (gaps.length === 0) end(loop, 'only-accepted-gaps');
  else sendBack(loop, 'panel', gaps);
}

/** A merge that misses a bar gets this far only if the user has accepted that, which is no win. */
function endByBars(loop: Loop): void {
  end(loop, meetsEveryBar(loop.state, wholeBuild(loop.state)) ? 'won' : 'only-accepted-gaps');
}
