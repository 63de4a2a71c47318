import { hasStoppedImproving } from '../contest/gain';
import type { Choice, Stall } from '../events';
import {
  currentRound,
  isCheck,
  isGate,
  type Item,
  itemIn,
  itemsOf,
  type Lane,
  laneOf,
  type Loop,
  needsWork,
  type State,
} from '../state';
import { mayAcceptCheck } from './checks';

/** Rounds open, reopenings, and returns from integration or a panel: the third of any stalls an item. */
export const strikes = 3;

/** Enough tries make a lucky win likely, so this many merges sent back need the user's word. */
export const mergesBeforeAsking = 5;

/** Stalls whatever the round that just ended has left stuck, and says whether anything was. */
export function stallAfterRound(loop: Loop, lane: Lane): boolean {
  const blocked = currentRound(lane).build?.blocked != null;
  if (blocked || atCap(loop.state, lane)) {
    stallAspect(loop, lane, blocked ? 'blocked' : 'round-cap');
    return true;
  }
  const stuck = itemsOf(loop.state, lane).filter(
    (item) => item.state === 'open' && (item.roundsOpen >= strikes || item.reopenings >= strikes),
  );
  for (const item of stuck) {
    const reason = item.roundsOpen >= strikes ? 'still-open' : 'keeps-reopening';
    raise(loop, { lane: lane.id, item: item.id, reason }, true);
  }
  return stuck.length > 0;
}

export function atCap(state: State, lane: Lane): boolean {
  const { cap } = state.plan;
  return cap !== null && lane.roundsTowardsCap >= cap && itemsOf(state, lane).some(needsWork);
}

export function stallAspect(loop: Loop, lane: Lane, reason: 'blocked' | 'round-cap'): void {
  raise(loop, { lane: lane.id, item: null, reason }, true);
}

/** Unlike a stall after a round, this one lets the aspect go on with its other items. */
export function stallReturnedItem(
  loop: Loop,
  item: Item,
  reason: 'keeps-returning' | 'already-judged',
): void {
  raise(loop, { lane: item.lane, item: item.id, reason }, false);
}

export function stallRunIfDue(loop: Loop): void {
  const { plan, contest, panelsLost, mergesSentBack } = loop.state;
  if (plan.panel === 'rubric' && plan.cap !== null && panelsLost >= plan.cap) stallRun(loop, 'panel-cap');
  else if (contest && hasStoppedImproving(loop.state, contest)) stallRun(loop, 'no-gain');
  else if (mergesSentBack >= mergesBeforeAsking) stallRun(loop, 'many-merges');
}

export function stallRun(loop: Loop, reason: Stall['reason']): void {
  raise(loop, { lane: null, item: null, reason }, true);
}

export function choicesFor(state: State, { lane, item }: Stall): Choice[] {
  if (lane === null) return ['keep-going', 'finish'];
  const inRubric = state.slices.some((slice) => slice.items.some(({ id }) => id === item));
  const concerned = item === null ? itemsOf(state, laneOf(state, lane)) : [itemIn(state, { lane, item })];
  const failingCheck = concerned.some(
    ({ id, state: standing }) =>
      isCheck(id) &&
      standing !== 'closed' &&
      standing !== 'accepted' &&
      (item === null || !mayAcceptCheck(state, id)),
  );
  return [
    'keep-going',
    'new-angle',
    ...(inRubric ? (['adjust-rubric'] as const) : []),
    ...(failingCheck ? [] : (['accept'] as const)),
    'finish',
  ];
}

/** What an unattended run answers by itself. Any other stall waits for the user. */
function answerByRule(state: State, stall: Stall): Choice | undefined {
  // Only the user can choose another judge.
  if (stall.reason === 'rewards-length') return undefined;
  if (stall.lane === null)
    return state.answersByRule.some(({ lane }) => lane === null) ? undefined : 'keep-going';
  if (stall.item === null) return undefined;
  const { timesStalled } = itemIn(state, { lane: stall.lane, item: stall.item });
  const choice = (['new-angle', 'accept'] as const)[timesStalled - 1];
  // Only the user can go on without a check, or with a bent test or copied text.
  if (choice === 'accept' && isGate(stall.item)) return undefined;
  return choicesFor(state, stall).find((offered) => offered === choice);
}

function raise({ state, emit, say }: Loop, subject: Omit<Stall, 'id'>, halts: boolean): void {
  const stall = { id: `d${state.stallsRaised + 1}`, ...subject };
  emit({ type: 'stalled', stall, halts });
  const choice = state.plan.unattended ? answerByRule(state, stall) : undefined;
  if (choice) {
    emit({ type: 'stall-answered', stall: stall.id, choice, note: null, by: 'rule' });
    say({
      lane: stall.lane,
      round: null,
      text: `${stall.item ?? 'the run'} stalled; unattended answer: ${choice}`,
    });
  }
}
