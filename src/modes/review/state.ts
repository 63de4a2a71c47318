import { expect } from '../../core/errors';
import type { CheckResult } from '../../core/run/commands';
import type { Context } from '../../core/run/mode';
import type { Start } from '../../core/run/start';
import type { Captured, StepName } from '../../core/run/steps';
import type { CheckRecord } from '../shared/check-rule';
import type { Place } from '../shared/events';
import type { Report, ReviewEvent, ReviewPhase, Ruling, Scores, Standing, Verdict } from './events';
import type { ReviewPlan } from './plan/schema';

type Payload<Type> = Omit<Extract<ReviewEvent, { type: Type }>, 'type'>;

export interface Finding extends Report {
  id: string;
  round: number;
  /** Every agent call that reported this finding. Its current wording comes from `by`. */
  reporters: StepName[];
  /** The commit that `path` and `line` refer to. */
  commit: string;
  standing: Standing;
  /** The reason for the latest change of `standing`, and who gave it. */
  latest: { why: string; by: StepName | null; cites?: Place | undefined } | null;
  /** Why it was lowered from Important. */
  lowered: string | null;
  /** The engine's runs of the test that was written for it. */
  test: Partial<Record<'before' | 'after', CheckResult>>;
  reopened: boolean;
}

export type Bar = Payload<'graded' | 'proved'>;

/** The first round reviews the branch. Each later one starts with a fix, and reviews that. */
export interface Round {
  number: number;
  commit: string;
  fix: (Payload<'fix-returned'> & { parent: string; isolated: Map<string, string> }) | null;
  results: CheckResult[];
  capture: Captured | null;
  reviews: Payload<'reviewed'>[];
  verdict: Verdict | null;
  pair: Payload<'paired'> | null;
  scores: Scores[];
  graded: Bar | null;
  tries: CheckResult[];
  proved: Bar | null;
  /** The Criticals and Importants that were open when it ended. */
  open: number | null;
}

export interface State {
  readonly plan: ReviewPlan;
  readonly start: Start;
  readonly range: NonNullable<Start['range']>;
  scope: Payload<'scoped'> | null;
  phase: ReviewPhase;
  base: CheckResult[];
  rounds: Round[];
  findings: Map<string, Finding>;
  rulings: Ruling[];
  notes: string[];
  challenge: { answered: boolean } | null;
  calls: number;
  takenUp: string[];
  ending: Payload<'ended'> | null;
}

export type Review = Context<State, ReviewEvent>;

export function initialState(plan: ReviewPlan, start: Start): State {
  return {
    plan,
    start,
    range: expect(start.range, 'a range of commits'),
    scope: null,
    phase: 'base',
    base: [],
    rounds: [newRound(1, start.snapshot, null)],
    findings: new Map(),
    rulings: [],
    notes: [],
    challenge: null,
    calls: 0,
    takenUp: [],
    ending: null,
  };
}

export function newRound(number: number, commit: string, fix: Round['fix']): Round {
  return {
    number,
    commit,
    fix,
    results: [],
    capture: null,
    reviews: [],
    verdict: null,
    pair: null,
    scores: [],
    graded: null,
    tries: [],
    proved: null,
    open: null,
  };
}

export const currentRound = ({ rounds }: State) => expect(rounds.at(-1), 'a round');
export const scopeOf = ({ scope }: State) => expect(scope, 'the review to be scoped');
export const findingOf = ({ findings }: State, id: string) => expect(findings.get(id), `the finding ${id}`);
export const callsLeft = (state: State) => scopeOf(state).limits.calls - state.calls;

export function checkRecord({ start, base, rounds }: State): CheckRecord {
  return { start, base, earlier: rounds.flatMap(({ results }) => results) };
}

export function findingsThatAre({ findings }: State, wanted: Standing): Finding[] {
  return [...findings.values()].filter(({ standing }) => standing === wanted);
}

/** Only Critical and Important findings can be open. A Minor one is deferred. */
export const openFindings = (state: State) => findingsThatAre(state, 'open');

/** Whether a finding is only an agent's opinion, unlike a failed check. */
export function isDisputable({ source }: Report): boolean {
  return source === 'critic' || source === 'verdict';
}

export function isProven({ test }: Finding): boolean {
  return test.before?.status === 'fail' && test.after?.status === 'pass';
}

export const fixerOf = (round: number): StepName => ({ lane: 'fix', round: round - 1, role: 'fixer' });
export const challenger: StepName = { lane: 'challenge', round: 1, role: 'challenger' };
