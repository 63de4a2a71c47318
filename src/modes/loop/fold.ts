import { expect } from '../../core/errors';
import { standingOf } from '../../core/view/board';
import type { LoopEvent } from './events';
import {
  allItems,
  bendsChecks,
  type Checked,
  currentMerge,
  currentPanel,
  currentRound,
  currentVote,
  isSentBack,
  type Item,
  itemIn,
  itemsOf,
  type Lane,
  laneOf,
  mergedCommit,
  newItem,
  newLane,
  type State,
  type Vote,
  wholeBuild,
} from './state';

export type Folds<Event extends { type: string }> = {
  [Type in Event['type']]: (state: State, event: Extract<Event, { type: Type }>) => void;
};

/** Bookkeeping alone. What follows from the counts is for the rules to say, so that old runs keep their meaning. */
export const loopFolds: Folds<LoopEvent> = {
  'baseline-checked'(state, { results }) {
    state.checked.push({
      on: 'the folder as it was',
      commit: state.start.snapshot,
      lane: null,
      results,
      bent: false,
    });
    state.phase = state.contest ? 'drafting' : 'aspects';
  },
  measured(state, event) {
    state.measured.push(event);
  },
  'aspect-created'(state, { lane: id, brief, item: text }) {
    state.lanes.set(id, newLane({ id, brief, items: [id], after: [] }, state.start.snapshot));
    state.items.set(id, newItem({ id, text }, id));
  },
  'aspect-entered'(state, { lane: id, commit, conflicts }) {
    const lane = laneOf(state, id);
    lane.phase = 'between-rounds';
    lane.base = lane.head = commit;
    lane.rebased = commit !== state.start.snapshot;
    lane.overruled = conflicts;
    const predecessors = lane.after.map((other) => laneOf(state, other));
    const isInherited = (each: Checked) =>
      state.merges.length > 0 ||
      state.contest?.drafts.some(({ id: draft }) => draft === each.lane) === true ||
      predecessors.some((other) => other.id === each.lane || other.inherited.has(each));
    lane.inherited = new Set(state.checked.filter(isInherited));
    resetCounters(state, lane);
  },
  'note-added'(state, { lane, text }) {
    laneOf(state, lane).notes.push(text);
  },
  'round-started'(state, { lane: id }) {
    const lane = laneOf(state, id);
    const [notes, last] = [lane.notes.splice(0), lane.rounds.at(-1)?.outcome];
    lane.rounds.push({
      number: lane.rounds.length + 1,
      notes,
      feedback: state.contest?.feedback.get(id),
      reopened: itemsOf(state, lane)
        .filter((item) => item.state === 'open' && last?.[item.id] === 'closed')
        .map((item) => item.id),
      build: null,
      faults: [],
      capture: null,
      defects: null,
      outcome: null,
      items: [],
    });
    state.contest?.feedback.delete(id);
    lane.roundsTowardsCap += 1;
    lane.phase = 'building';
  },
  'build-returned'(state, { lane: id, commit, summary, evidence, blocked }) {
    const lane = laneOf(state, id);
    currentRound(lane).build = { commit, summary, evidence, blocked };
    lane.head = commit;
    lane.rebased = false;
    lane.phase = 'checking';
    for (const item of itemsOf(state, lane)) {
      const places = evidence.filter((place) => place.item === item.id);
      if (places.length > 0) item.changedAt = places.map(({ path, line }) => ({ path, line, commit }));
    }
  },
  'build-checked'(state, { lane: id, results, capture, defects }) {
    const lane = laneOf(state, id);
    const round = currentRound(lane);
    const on = `round ${round.number} of ${id}`;
    if (results.length > 0)
      state.checked.push({ on, commit: lane.head, lane: id, results, bent: bendsChecks(defects) });
    round.faults = defects;
    round.capture = capture;
    lane.phase = 'critiquing';
  },
  'gate-added'(state, { lane, item: id, text }) {
    laneOf(state, lane).gates.set(id, newItem({ id, text }, lane));
  },
  'files-excused'(state, { item, paths }) {
    state.excused.set(item, new Set([...(state.excused.get(item) ?? []), ...paths]));
  },
  'critique-returned'(state, { lane, defects }) {
    currentRound(laneOf(state, lane)).defects = defects;
  },
  'item-opened'(state, { defects, regressed, ...name }) {
    const item = itemIn(state, name);
    item.state = 'open';
    item.defects = defects;
    item.raisedAt = laneOf(state, item.lane).head;
    item.unconfirmed = false;
    item.roundsOpen += 1;
    item.regressed ||= regressed;
    item.reopenings += regressed ? 1 : 0;
  },
  'item-unconfirmed'(state, name) {
    const item = itemIn(state, name);
    item.unconfirmed = true;
    item.roundsOpen += 1;
  },
  'item-closed'(state, name) {
    startAfresh(itemIn(state, name), 'closed');
  },
  'round-ended'(state, { lane: id }) {
    const lane = laneOf(state, id);
    currentRound(lane).outcome = Object.fromEntries(
      itemsOf(state, lane).map((item) => [item.id, standingOf(item)]),
    );
    currentRound(lane).items = itemsOf(state, lane).map((item) => ({ ...item }));
    lane.phase = 'between-rounds';
  },
  'aspect-done'(state, { lane: id }) {
    const lane = laneOf(state, id);
    lane.phase = 'done';
    for (const item of itemsOf(state, lane)) item.sentBack = [];
  },

  stalled(state, { stall, halts }) {
    state.stalls.push({ ...stall, answer: null });
    state.stallsRaised += 1;
    if (stall.lane !== null && halts) laneOf(state, stall.lane).halted = true;
    if (stall.lane !== null && stall.item !== null) {
      const item = itemIn(state, { lane: stall.lane, item: stall.item });
      item.state = 'stalled';
      item.timesStalled += 1;
    }
  },
  'stall-answered'(state, { stall: id, choice, note, by }) {
    const stall = stallOf(state, id);
    stall.answer = { choice, note };
    if (by === 'user') state.mergesSentBack = 0;
    else state.answersByRule.push({ ...stall, choice });
  },
  'stall-cleared'(state, { stall: id }) {
    const { lane } = stallOf(state, id);
    state.stalls = state.stalls.filter((stall) => stall.id !== id);
    if (lane !== null && !state.stalls.some((stall) => stall.lane === lane))
      laneOf(state, lane).halted = false;
  },
  'counters-reset'(state, { lane }) {
    if (lane !== null) resetCounters(state, laneOf(state, lane));
    else {
      state.mergesSentBack = state.panelsLost = 0;
      if (state.contest) state.contest.challengesForgiven = state.contest.challenges.length;
    }
  },
  'builder-replaced'(state, { lane }) {
    laneOf(state, lane).builder += 1;
  },
  'item-resumed'(state, name) {
    const item = itemIn(state, name);
    item.state = 'open';
    item.returnsInARow = { integration: 0, panel: 0 };
  },
  'item-rewritten'(state, { text, ...name }) {
    const item = itemIn(state, name);
    startAfresh(item, 'pending');
    item.text = text;
    item.sentBack = [];
    item.reopenings = 0;
    item.returnsInARow = { integration: 0, panel: 0 };
    state.rewrites.push({ id: item.id, text });
  },
  'item-accepted'(state, name) {
    itemIn(state, name).state = 'accepted';
  },

  'integration-started'(state) {
    state.merges.push({
      commit: null,
      conflicts: [],
      summary: '',
      checked: false,
      capture: null,
      defects: null,
      items: allItems(state).map((item) => ({ ...item })),
      rounds: new Map([...state.lanes].map(([id, { rounds }]) => [id, rounds.length])),
    });
    state.phase = 'merging';
  },
  'aspects-merged'(state, { commit, conflicts }) {
    Object.assign(currentMerge(state), { commit, conflicts });
    state.whole = commit;
    state.phase = 'integrating';
  },
  'integrator-returned'(state, { commit, summary }) {
    Object.assign(currentMerge(state), { commit, summary });
    state.whole = commit;
  },
  'merge-integrated'(state) {
    state.phase = 'checking';
  },
  'merge-checked'(state, { results, capture, passed, bent = false }) {
    const on = `merge ${state.merges.length}`;
    if (results.length > 0)
      state.checked.push({ on, commit: mergedCommit(state), lane: null, results, bent });
    Object.assign(currentMerge(state), { checked: passed, capture });
    state.phase = 'reviewing';
  },
  'merge-passed'(state) {
    currentMerge(state).defects = [];
    state.phase = state.contest ? 'challenging' : 'pairing';
    for (const item of allItems(state)) item.returnsInARow.integration = 0;
  },
  'merge-sent-back'(state, { by, defects }) {
    if (by === 'integration') currentMerge(state).defects = defects;
    state.mergesSentBack += 1;
    state.phase = 'aspects';
    for (const item of allItems(state)) {
      item.returnsInARow[by] = isSentBack(state, item, defects) ? item.returnsInARow[by] + 1 : 0;
    }
  },
  'item-sent-back'(state, { defects, ...name }) {
    const item = itemIn(state, name);
    startAfresh(item, 'open');
    item.defects = item.sentBack = defects;
    item.raisedAt = wholeBuild(state);
  },

  'panel-opened'(state, { digest, origins, buildFirst, sizes }) {
    const commit = wholeBuild(state);
    state.panels.push({
      commit,
      digest,
      revision: state.rewrites.length,
      origins,
      buildFirst,
      votes: [nextVote(state)],
      won: null,
      kind: state.merges.length === 0 ? 'scout' : 'full',
      referenceSize: sizes?.reference ?? null,
    });
    if (sizes) state.contest?.sizes.set(commit, sizes.build);
    state.phase = 'voting';
  },
  'verdict-returned'(state, { slice, verdict }) {
    currentVote(state).verdicts[slice] = verdict;
  },
  'confirmation-started'(state) {
    currentPanel(state).votes.push(nextVote(state));
  },
  'panel-closed'(state, { won }) {
    currentPanel(state).won = won;
    state.panelsLost += won ? 0 : 1;
  },
  'panel-skipped'(state) {
    state.phase = 'aspects';
  },
  ended(state, { ending }) {
    state.ending = ending;
    state.stalls = [];
  },
};

function startAfresh(item: Item, state: Item['state']): void {
  item.state = state;
  item.regressed = item.unconfirmed = false;
  item.defects = [];
  item.raisedAt = null;
  item.roundsOpen = 0;
}

function resetCounters(state: State, lane: Lane): void {
  lane.roundsTowardsCap = 0;
  for (const item of itemsOf(state, lane)) item.roundsOpen = item.reopenings = 0;
}

function nextVote(state: State): Vote {
  const round = (state.panels.at(-1)?.votes.at(-1)?.round ?? 0) + 1;
  return { round, verdicts: state.slices.map(() => null) };
}

function stallOf(state: State, id: string) {
  return expect(
    state.stalls.find((stall) => stall.id === id),
    `the stall ${id}`,
  );
}
