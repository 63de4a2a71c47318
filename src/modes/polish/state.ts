import * as z from 'zod';
import { type CheckResult, checkResult } from '../../core/commands';
import { expect } from '../../core/errors';
import type { Context } from '../../core/mode';
import type { Start } from '../../core/start';
import { type Captured, captured } from '../../core/steps';
import { event, place } from '../shared/events';
import type { PolishPlan } from './plan';

const issue = place.extend({ problem: z.string() });

const review = z.object({
  critic: z.string(),
  score: z.int(),
  reasoning: z.string(),
  issues: z.array(issue),
});
export type Review = z.infer<typeof review>;

/** Issues that mean the same. It is agreed if they come from two critics or more. */
const group = z.object({
  id: z.string(),
  title: z.string(),
  agreed: z.boolean(),
  issues: z.array(issue.extend({ critic: z.string() })),
});
export type Group = z.infer<typeof group>;

const verdict = z.enum(['PASS', 'NEAR', 'CONTINUE']);
export type Verdict = z.infer<typeof verdict>;

const ending = z.enum(['PASSED', 'PLATEAU', 'CAP REACHED', 'FAILED ROUNDS']);
export type Ending = z.infer<typeof ending>;

const checked = { results: z.array(checkResult), capture: captured.nullable() };

/** What a Critic Overkill records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */
export const polishEvent = z.discriminatedUnion('type', [
  event('note-added', { text: z.string() }),
  event('baseline-checked', checked),
  event('round-started', {}),
  event('reviewed', { review }),
  event('scored', { average: z.number(), verdict }),
  event('grouped', { groups: z.array(group) }),
  event('fix-due', {}),
  event('fix-returned', {
    commit: z.string(),
    subject: z.string(),
    summary: z.string(),
    changed: z.array(z.string()),
  }),
  /** With no faults, the fix is the new work. */
  event('fix-judged', { ...checked, faults: z.array(z.string()) }),
  event('ended', { ending }),
]);
export type PolishEvent = z.infer<typeof polishEvent>;

export interface Round {
  number: number;
  /** What the critics saw. */
  commit: string;
  capture: Captured | null;
  reviews: Review[];
  scored: { average: number; verdict: Verdict } | null;
  groups: Group[];
  fix: {
    commit: string;
    subject: string;
    summary: string;
    changed: string[];
    results: CheckResult[];
    faults: string[] | null;
  } | null;
}

export interface State {
  readonly plan: PolishPlan;
  readonly start: Start;
  stage: 'baseline' | 'critics' | 'grouping' | 'fix' | 'checks';
  baseline: CheckResult[];
  /** The latest work that passed, and how it looks. */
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
    stage: 'baseline',
    baseline: [],
    head: { commit: start.snapshot, capture: null },
    rounds: [],
    notes: [],
    ending: null,
  };
}

export const currentRound = ({ rounds }: State) => expect(rounds.at(-1), 'a round');
export const agreedIn = ({ groups }: Round) => groups.filter(({ agreed }) => agreed);
export const hasLanded = ({ fix }: Round) => fix?.faults?.length === 0;
export const hasFailed = (round: Round) => (round.fix?.faults?.length ?? 0) > 0;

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
      state.stage = 'critics';
      break;
    case 'reviewed':
      currentRound(state).reviews.push(given.review);
      break;
    case 'scored':
      currentRound(state).scored = given;
      state.stage = 'grouping';
      break;
    case 'grouped':
      currentRound(state).groups = given.groups;
      break;
    case 'fix-due':
      state.stage = 'fix';
      break;
    case 'fix-returned':
      currentRound(state).fix = { ...given, results: [], faults: null };
      state.stage = 'checks';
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
