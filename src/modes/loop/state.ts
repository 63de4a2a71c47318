import { expect } from '../../core/errors';
import type { CheckResult } from '../../core/run/commands';
import type { Context } from '../../core/run/mode';
import type { Start } from '../../core/run/start';
import type { Captured, MergeConflict, Origin, Size } from '../../core/run/steps';
import type { ItemState, Location, Standing } from '../../core/view/board';
import type { ContestEvent } from './contest/events';
import { type Contest, type Feedback, newContest } from './contest/state';
import type { Choice, Defect, Ending, Evidence, LoopEvent, Sender, Stall, Verdict } from './events';
import {
  type Aspect,
  crossCutting,
  judgedSlices,
  type LoopPlan,
  type RubricItem,
  type Slice,
} from './plan/schema';

export type Loop = Context<State, LoopEvent | ContestEvent>;

export interface State {
  plan: LoopPlan;
  start: Start;
  /** What panelists judge. With none, every item is measured and no panel is held. */
  slices: Slice[];
  /** Both in priority order. */
  lanes: Map<string, Lane>;
  items: Map<string, Item>;
  /** Only a contest has `drafting`, which ends with the knockout, and `challenging`, in which a merge plays the best build. */
  phase:
    | 'baseline'
    | 'drafting'
    | 'aspects'
    | 'merging'
    | 'integrating'
    | 'checking'
    | 'reviewing'
    | 'challenging'
    | 'pairing'
    | 'voting';
  /** Null for the classic strategy. */
  contest: Contest | null;
  /** The whole build that panels judge and aspects enter from: the latest merge or, in a contest, the best build. */
  whole: string | null;
  /** Every time that checks ran, oldest first. The first is on the run's snapshot. */
  checked: Checked[];
  /** Every time that measures were taken, oldest first. */
  measured: Extract<LoopEvent, { type: 'measured' }>[];
  /** By guard, the files for which the user has accepted it. */
  excused: Map<string, Set<string>>;
  merges: Merge[];
  panels: Panel[];
  /** Those not yet answered, and those whose answer waits for a round to end. */
  stalls: OpenStall[];
  stallsRaised: number;
  answersByRule: (Stall & { choice: Choice })[];
  rewrites: RubricItem[];
  /** Both count from the user's last word on the matter. */
  mergesSentBack: number;
  panelsLost: number;
  ending: Ending | null;
}

export interface Checked {
  on: string;
  commit: string;
  /** Null for the snapshot and for a merge. */
  lane: string | null;
  results: CheckResult[];
  /** Whether the guard found that this build had bent the checks, so that their passing says nothing. */
  bent: boolean;
}

export interface Lane extends Aspect {
  phase: 'waiting' | 'between-rounds' | 'building' | 'checking' | 'critiquing' | 'done';
  /** Items for the checks and guards that have blocked here. No critic moves them. */
  gates: Map<string, Item>;
  /** The commit that this entry started from, and the latest one. */
  base: string;
  head: string;
  /** The checks on other builds that `base` descends from. */
  inherited: Set<Checked>;
  /** Whether `head` holds work that the builder has not seen: its predecessors', or a merge. */
  rebased: boolean;
  /** Where its predecessors clashed and priority decided. */
  overruled: MergeConflict[];
  rounds: Round[];
  roundsTowardsCap: number;
  /** It starts no round until all its stalls are cleared. */
  halted: boolean;
  /** Counts its builders, from 1. */
  builder: number;
  /** From the user, for its next round. */
  notes: string[];
}

export interface Round {
  number: number;
  notes: string[];
  feedback: Feedback | undefined;
  /** The items that its last round had closed, and that integration or a panel has sent back since. */
  reopened: string[];
  build: { commit: string; summary: string; evidence: Evidence[]; blocked: string | null } | null;
  /** What checks and guards raised. If they did, there was no critic. */
  faults: Defect[];
  capture: Captured | null;
  defects: Defect[] | null;
  /** Each item's standing when the round ended. */
  outcome: Record<string, Standing> | null;
  /** Copies of its aspect's items as they were then. */
  items: Item[];
}

export interface Item extends RubricItem {
  /** The name of the measure that decides it, if one does. */
  measure?: string | undefined;
  lane: string;
  state: ItemState;
  regressed: boolean;
  /** The critic let it go, but the builder showed no change for it. */
  unconfirmed: boolean;
  /** What was last raised on it, and in which commit. */
  defects: Defect[];
  raisedAt: string | null;
  /** What brought it back from integration or a panel in this entry. */
  sentBack: Defect[];
  changedAt: Location[];
  roundsOpen: number;
  reopenings: number;
  returnsInARow: Record<Sender, number>;
  timesStalled: number;
}

export interface OpenStall extends Stall {
  answer: { choice: Choice; note: string | null } | null;
}

export interface Merge {
  /** Null until git has merged. */
  commit: string | null;
  conflicts: MergeConflict[];
  /** What the integrator said. */
  summary: string;
  checked: boolean;
  capture: Captured | null;
  /** What integration sent back: empty for a merge that passed, null while it is under way. */
  defects: Defect[] | null;
  /** When it began: copies of all items, and by aspect the number of its rounds. */
  items: Item[];
  rounds: Map<string, number>;
}

export interface Panel {
  commit: string;
  digest: string;
  /** How many times the rubric had been rewritten. */
  revision: number;
  origins: Origin[];
  buildFirst: boolean[];
  /** The first vote and, for as long as all were clear, the confirming ones. */
  votes: Vote[];
  won: boolean | null;
  /** A scout is a contest's first look, with one vote. A void panel's judge was found to reward length. */
  kind: 'full' | 'scout' | 'void';
  referenceSize: Size | null;
}

export interface Vote {
  round: number;
  /** By slice. Null while its panelist is at work. */
  verdicts: (Verdict | null)[];
}

export function initialState(plan: LoopPlan, start: Start): State {
  const rubric = plan.slices.flatMap((slice) => slice.items);
  const ownerOf = (id: string) =>
    expect(
      plan.aspects.find(({ items }) => items.includes(id)),
      `an aspect for ${id}`,
    );
  const byPriority = new Set(rubric.map(({ id }) => ownerOf(id)));
  const inOrder = (aspect: Aspect) => rubric.map(({ id }) => id).filter((id) => aspect.items.includes(id));
  return {
    plan,
    start,
    slices: judgedSlices(plan.slices),
    lanes: new Map([...byPriority].map((a) => [a.id, newLane({ ...a, items: inOrder(a) }, start.snapshot)])),
    items: new Map(rubric.map((item) => [item.id, newItem(item, ownerOf(item.id).id)])),
    phase: 'baseline',
    contest: plan.contest ? newContest(plan.contest) : null,
    whole: null,
    checked: [],
    measured: [],
    excused: new Map(),
    merges: [],
    panels: [],
    stalls: [],
    stallsRaised: 0,
    answersByRule: [],
    rewrites: [],
    mergesSentBack: 0,
    panelsLost: 0,
    ending: null,
  };
}

export function newLane(aspect: Aspect, commit: string): Lane {
  return {
    ...aspect,
    phase: 'waiting',
    gates: new Map(),
    base: commit,
    head: commit,
    inherited: new Set(),
    rebased: false,
    overruled: [],
    rounds: [],
    roundsTowardsCap: 0,
    halted: false,
    builder: 1,
    notes: [],
  };
}

export function newItem(item: Slice['items'][number], lane: string): Item {
  return {
    ...item,
    lane,
    state: 'pending',
    regressed: false,
    unconfirmed: false,
    defects: [],
    raisedAt: null,
    sentBack: [],
    changedAt: [],
    roundsOpen: 0,
    reopenings: 0,
    returnsInARow: { integration: 0, panel: 0 },
    timesStalled: 0,
  };
}

export const laneOf = (state: State, id: string) => expect(state.lanes.get(id), `the aspect ${id}`);
export const itemOf = (state: State, id: string) => expect(state.items.get(id), `the item ${id}`);
export const itemIn = (state: State, { lane, item }: { lane: string; item: string }) =>
  laneOf(state, lane).gates.get(item) ?? itemOf(state, item);
export const nameOf = ({ lane, id }: Item) => ({ lane, item: id });
/** The items that critics judge, and those with the gates after them. */
export const judgedItemsOf = (state: State, lane: Lane) => lane.items.map((id) => itemOf(state, id));
export const itemsOf = (state: State, lane: Lane) => [...judgedItemsOf(state, lane), ...lane.gates.values()];
export const allItems = (state: State) => [
  ...state.items.values(),
  ...[...state.lanes.values()].flatMap(({ gates }) => [...gates.values()]),
];
export const currentRound = (lane: Lane) => expect(lane.rounds.at(-1), `a round of ${lane.id}`);
export const currentMerge = (state: State) => expect(state.merges.at(-1), 'a merge');
export const mergedCommit = (state: State) => expect(currentMerge(state).commit, 'a merged build');
export const wholeBuild = (state: State) => expect(state.whole, 'a whole build');
export const contestOf = (state: State) => expect(state.contest, 'a contest');
/** Whether the run has ended, or is a contest with only its last match to play. */
export const isEnding = ({ ending, contest }: State) => (ending ?? contest?.closing ?? null) !== null;
export const currentPanel = (state: State) => expect(state.panels.at(-1), 'a panel');
export const referenceSize = ({ panels }: State) =>
  panels.findLast((panel) => panel.referenceSize)?.referenceSize;
export const currentVote = (state: State) => expect(currentPanel(state).votes.at(-1), 'a vote');

/** The aspects that have had a round since the merge with this number began, or since the run did. */
export function lanesAtWorkSince(state: State, merge: number | null): Lane[] {
  const then = state.merges[(merge ?? 0) - 1]?.rounds;
  return [...state.lanes.values()].filter(({ id, rounds }) => rounds.length > (then?.get(id) ?? 0));
}

/** Stalled and accepted items are out of play: no critic sees them, and only a decision moves them. */
export const inPlay = ({ state }: Item) => state !== 'stalled' && state !== 'accepted';
export const needsWork = ({ state }: Item) => state === 'pending' || state === 'open';
export const inRound = ({ phase }: Lane) =>
  phase === 'building' || phase === 'checking' || phase === 'critiquing';
export const isCheck = (item: string) => item.startsWith('check:');
export const bendsChecks = (defects: readonly Defect[]) =>
  defects.some(({ item }) => item === 'guard:checks');
export const isGuard = (item: string) => item.startsWith('guard:');
export const isGate = (item: string) => isCheck(item) || isGuard(item);

/** A check or a guard that blocks on a merged build belongs to no one aspect, and goes to `cross-cutting`. */
export function isSentBack(state: State, { id, lane }: Item, defects: readonly Defect[]): boolean {
  return defects.some(({ item }) => item === id) && (state.items.has(id) || lane === crossCutting);
}
