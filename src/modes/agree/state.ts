import { expect } from '../../core/errors';
import type { CheckResult } from '../../core/run/commands';
import type { Commit } from '../../core/run/entries';
import type { Context } from '../../core/run/mode';
import type { PublishResult } from '../../core/run/pull-request';
import type { Start } from '../../core/run/start';
import type { StepName } from '../../core/run/steps';
import type { CheckRecord } from '../shared/check-rule';
import { isSameFinding } from '../shared/duplicates';
import type { AgreeEvent, AgreePhase, Ending, Merged, Question, Report, Verification } from './events';
import type { AgreePlan } from './plan';

export interface Finding extends Merged {
  round: number;
  fromBot: boolean;
  verification: Verification | null;
  /** `fixed` once a builder that was given the finding changed its file, and `waived` once the user accepted it. */
  fate: 'fixed' | 'waived' | null;
  /** The builds that were asked to fix it and left its file as it was, since the user was last asked. */
  misses: number;
}

type Build = Extract<AgreeEvent, { type: 'built' }> & { by: StepName };

/** One audit of one commit. */
export interface Round {
  number: number;
  commit: string;
  build: Build | null;
  harness: { results: CheckResult[]; faults: string[] } | null;
  audits: { by: StepName; report: Report }[];
  judged: { agreed: boolean; why: string; missing: string[] } | null;
}

/** One push, and the wait for the bot's score. */
export interface Try extends PublishResult {
  /** When the wait began. Null after the user has chosen to wait again, until the next poll. */
  since: number | null;
  polls: number;
  waitedSeconds: number;
  nudged: boolean;
  score: number | null;
}

export interface State {
  readonly plan: AgreePlan;
  readonly start: Start;
  phase: AgreePhase;
  commits: Commit[];
  baseline: CheckResult[] | null;
  builds: number;
  /** The latest build, until a round audits it. */
  unaudited: Build | null;
  rounds: Round[];
  findings: Finding[];
  cap: number;
  /** The decisions that the user has made during the run. */
  decided: string[];
  /** What the user's last answer asks of the builder. */
  instruction: string | null;
  notes: string[];
  asked: Question[];
  tries: Try[];
  ending: Ending | null;
}

export type Agree = Context<State, AgreeEvent>;

export function initialState(plan: AgreePlan, start: Start): State {
  const empty = { commits: [], rounds: [], findings: [], decided: [], notes: [], asked: [], tries: [] };
  return {
    ...empty,
    plan,
    start,
    phase: 'contract',
    baseline: null,
    builds: 0,
    unaudited: null,
    cap: plan.cap,
    instruction: null,
    ending: null,
  };
}

export const currentRound = ({ rounds }: State) => expect(rounds.at(-1), 'a round');
export const currentTry = ({ tries }: State) => expect(tries.at(-1), 'a push');
export const headOf = ({ commits, start }: State) => commits.at(-1)?.commit ?? start.snapshot;
export const findingOf = ({ findings }: State, id: string | null) =>
  expect(
    findings.find((finding) => finding.id === id),
    'a finding',
  );
export const builderOf = (build: number): StepName => ({ lane: 'build', round: build, role: 'builder' });
export const isConfirmed = ({ verification }: Finding) => verification?.ruling === 'CONFIRMED';

/** In this mode every check must pass, even one that failed before the run began. */
export function checkRecord({ start, baseline, rounds }: State): CheckRecord {
  return {
    start,
    base: baseline ?? [],
    earlier: rounds.flatMap(({ harness }) => harness?.results ?? []),
    required: start.commands.checks.map(({ name }) => name),
  };
}

type Stated = Pick<Merged, 'path' | 'line' | 'behaviour'>;

export function isSameBehaviour(a: Stated, b: Stated): boolean {
  return isSameFinding({ ...a, title: a.behaviour }, { ...b, title: b.behaviour });
}

/** The findings of earlier rounds that describe the same behaviour. */
export function earlierReports({ findings }: State, finding: Finding): Finding[] {
  return findings.filter((earlier) => earlier.round < finding.round && isSameBehaviour(earlier, finding));
}

/** Confirmed, and neither fixed yet nor waived. */
export function toFix({ findings }: State): Finding[] {
  return findings.filter((finding) => isConfirmed(finding) && finding.fate === null);
}

/** The auditors who did not find the goal met, and why. */
export function dissentIn({ audits }: Round): { by: StepName; reason: string }[] {
  return audits.flatMap(({ by, report }) =>
    report?.met ? [] : { by, reason: report?.reason ?? 'It gave no valid report.' },
  );
}

export function fold(state: State, event: AgreeEvent): void {
  switch (event.type) {
    case 'stage-entered':
      state.phase = event.stage;
      break;
    case 'note-added':
      state.notes.push(event.text);
      break;
    case 'committed':
      state.commits.push({ commit: event.commit, message: event.message });
      break;
    case 'baseline-checked':
      state.baseline = event.results;
      break;
    case 'built':
      state.builds += 1;
      state.unaudited = { ...event, by: builderOf(state.builds) };
      state.instruction = null;
      for (const id of event.addressed) findingOf(state, id).fate = 'fixed';
      for (const finding of (event.missed ?? []).map((id) => findingOf(state, id)))
        Object.assign(finding, { fate: null, misses: finding.misses + 1 });
      break;
    case 'round-started':
      state.rounds.push({
        number: state.rounds.length + 1,
        commit: headOf(state),
        build: state.unaudited,
        harness: null,
        audits: [],
        judged: null,
      });
      state.unaudited = null;
      state.phase = 'harness';
      break;
    case 'harness-run':
      currentRound(state).harness = event;
      state.phase = 'audit';
      break;
    case 'audited':
      currentRound(state).audits.push(event);
      break;
    case 'findings-merged':
      state.findings.push(
        ...event.findings.map((finding) => ({
          ...finding,
          round: state.rounds.length,
          fromBot: event.fromBot,
          verification: null,
          fate: null,
          misses: 0,
        })),
      );
      state.phase = 'verify';
      break;
    case 'verified':
      findingOf(state, event.finding).verification = event.verification;
      break;
    case 'round-judged':
      currentRound(state).judged = event;
      break;
    case 'asked':
      state.asked.push(event.question);
      state.phase = 'ask';
      if (event.question.finding !== null) findingOf(state, event.question.finding).misses = 0;
      break;
    case 'answered':
      if (event.decision !== null) state.decided.push(event.decision);
      if (event.waives !== null) findingOf(state, event.waives).fate = 'waived';
      if (event.choice === 'keep-waiting')
        Object.assign(currentTry(state), { since: null, waitedSeconds: 0, nudged: false });
      state.instruction = event.instruction ?? state.instruction;
      state.cap = event.cap;
      break;
    case 'published':
      state.tries.push({ ...event, since: event.at, polls: 0, waitedSeconds: 0, nudged: false, score: null });
      state.phase = 'poll';
      break;
    case 'polled': {
      const attempt = currentTry(state);
      attempt.since ??= event.at;
      attempt.waitedSeconds = (event.at - attempt.since) / 1000;
      attempt.polls += 1;
      attempt.nudged ||= event.nudged;
      attempt.score = event.score;
      break;
    }
    case 'ended':
      state.ending = event.ending;
      break;
  }
}
