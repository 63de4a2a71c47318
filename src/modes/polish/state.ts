import { expect } from '../../core/errors';
import type { CheckResult } from '../../core/run/commands';
import type { Context } from '../../core/run/mode';
import type { Start } from '../../core/run/start';
import type { Captured } from '../../core/run/steps';
import { blockingFailures, type CheckRecord } from '../shared/check-rule';
import { describeFault } from '../shared/checks';
import type { Ending, Group, PolishEvent, Review, Verdict } from './events';
import type { PolishPlan } from './plan';

type Fix = Extract<PolishEvent, { type: 'fix-returned' }> & {
  results: CheckResult[];
  faults: string[] | null;
};

export interface Round {
  number: number;
  /** The commit that the critics scored. */
  commit: string;
  capture: Captured | null;
  reviews: Review[];
  scored: { average: number; verdict: Verdict } | null;
  groups: Group[];
  fix: Fix | null;
}

export interface State {
  readonly plan: PolishPlan;
  readonly start: Start;
  phase: 'baseline' | 'critics' | 'grouping' | 'fix' | 'checks';
  baseline: CheckResult[];
  /** The latest commit that was kept, with its screenshots or other captured output. */
  head: { commit: string; capture: Captured | null };
  rounds: Round[];
  notes: string[];
  ending: Ending | null;
}

export type Polish = Context<State, PolishEvent>;

export function initialState(plan: PolishPlan, start: Start): State {
  return {
    plan,
    start,
    phase: 'baseline',
    baseline: [],
    head: { commit: start.snapshot, capture: null },
    rounds: [],
    notes: [],
    ending: null,
  };
}

export const currentRound = ({ rounds }: State) => expect(rounds.at(-1), 'a round');
export const criticsOf = ({ issues }: Pick<Group, 'issues'>) => [
  ...new Set(issues.map(({ critic }) => critic)),
];
export const agreedIn = ({ groups }: Round) => groups.filter(({ agreed }) => agreed);
export const hasLanded = ({ fix }: Round) => fix?.faults?.length === 0;
export const hasFailed = (round: Round) => (round.fix?.faults?.length ?? 0) > 0;

/** The fixes that passed the checks and became commits, oldest first. */
export function keptFixes({ rounds }: State): Fix[] {
  return rounds.filter(hasLanded).flatMap(({ fix }) => fix ?? []);
}

export function checkRecord(state: State): CheckRecord {
  const earlier = keptFixes(state).flatMap(({ results }) => results);
  return { start: state.start, base: state.baseline, earlier };
}

/** The checks' results on the latest work that was kept. */
export function latestResults(state: State): CheckResult[] {
  return keptFixes(state).at(-1)?.results ?? state.baseline;
}

/** The checks that block the latest kept work. A required check may have been failing since the start. */
export function checkFaults(state: State): string[] {
  return blockingFailures(checkRecord(state), latestResults(state)).map(describeFault);
}

export function fold(state: State, given: PolishEvent): void {
  switch (given.type) {
    case 'note-added':
      state.notes.push(given.text);
      break;
    case 'baseline-checked':
      state.baseline = given.results;
      state.head.capture = given.capture;
      break;
    case 'round-started':
      state.rounds.push({
        number: state.rounds.length + 1,
        ...state.head,
        reviews: [],
        scored: null,
        groups: [],
        fix: null,
      });
      state.phase = 'critics';
      break;
    case 'reviewed':
      currentRound(state).reviews.push(given.review);
      break;
    case 'scored':
      currentRound(state).scored = given;
      state.phase = 'grouping';
      break;
    case 'grouped':
      currentRound(state).groups = given.groups;
      break;
    case 'fix-due':
      state.phase = 'fix';
      break;
    case 'fix-returned':
      currentRound(state).fix = { ...given, results: [], faults: null };
      state.phase = 'checks';
      break;
    case 'fix-judged': {
      const { commit } = Object.assign(expect(currentRound(state).fix, 'a fix'), {
        results: given.results,
        faults: given.faults,
      });
      if (given.faults.length === 0) state.head = { commit, capture: given.capture };
      break;
    }
    case 'ended':
      state.ending = given.ending;
      break;
  }
}
