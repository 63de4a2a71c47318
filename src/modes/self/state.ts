import * as z from 'zod';
import { type CheckResult, checkResult } from '../../core/commands';
import { expect } from '../../core/errors';
import type { Context } from '../../core/mode';
import type { Start } from '../../core/start';
import { event, stepName } from '../shared/events';
import { criterion } from '../shared/plan';
import type { SelfPlan } from './plan';

export const passMark = 8;
export const remedies = ['local-fix', 'full-rewrite'] as const;

const score = z.object({
  criterion: z.string(),
  /** Null if its command could not judge. */
  value: z.int().nullable(),
  /** Null for a command's. */
  by: stepName.nullable(),
  evidence: z.string(),
  /** A file of the work, or a log. */
  path: z.string().nullable(),
  weakness: z.string(),
  /** Set for a score below the pass mark. */
  ticket: z.object({ kind: z.string(), evidence: z.string(), remedy: z.enum(remedies) }).nullable(),
});
export type Score = z.infer<typeof score>;

const ending = z.object({
  word: z.enum(['DONE', 'BLOCKED', 'STALLED', 'CAP REACHED']),
  cause: z.string(),
  /** What the user would have to do or decide. */
  next: z.string(),
});
export type Ending = z.infer<typeof ending>;

/** What a self-loop records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */
export const selfEvent = z.discriminatedUnion('type', [
  event('note-added', { text: z.string() }),
  event('built', {
    commit: z.string(),
    aim: z.string(),
    summary: z.string(),
    blocked: z.string().nullable(),
  }),
  event('checked', { results: z.array(checkResult), scores: z.array(score), breaches: z.array(z.string()) }),
  event('graded', { scores: z.array(score) }),
  event('tightening-due', {}),
  event('tightened', { criteria: z.array(criterion) }),
  event('judged', { ending: ending.nullable() }),
]);
export type SelfEvent = z.infer<typeof selfEvent>;

export interface Iteration {
  number: number;
  commit: string;
  aim: string;
  summary: string;
  blocked: string | null;
  results: CheckResult[];
  /** How it broke policy. */
  breaches: string[];
  scores: Score[];
  judged: boolean;
}

export interface State {
  readonly plan: SelfPlan;
  readonly start: Start;
  /** The plan's, with the words that they were tightened to. */
  criteria: SelfPlan['criteria'];
  stage: 'build' | 'check' | 'grade' | 'tighten';
  iterations: Iteration[];
  gradings: number;
  tightened: boolean;
  notes: string[];
  ending: Ending | null;
}

export type Self = Context<State, SelfEvent>;

export function initialState(plan: SelfPlan, start: Start): State {
  return {
    plan,
    start,
    criteria: plan.criteria,
    stage: 'build',
    iterations: [],
    gradings: 0,
    tightened: false,
    notes: [],
    ending: null,
  };
}

export const latest = ({ iterations }: State) => expect(iterations.at(-1), 'an iteration');
export const forGrader = ({ criteria }: State) => criteria.filter(({ check }) => check === null);

/** An unscored criterion comes before any other. */
export function lowestFirst(scores: readonly Score[]): Score[] {
  return scores.toSorted((a, b) => (a.value ?? 0) - (b.value ?? 0));
}

export function fold(state: State, given: SelfEvent): void {
  switch (given.type) {
    case 'note-added':
      state.notes.push(given.text);
      break;
    case 'built': {
      const { commit, aim, summary, blocked } = given;
      state.iterations.push({
        number: state.iterations.length + 1,
        commit,
        aim,
        summary,
        blocked,
        results: [],
        breaches: [],
        scores: [],
        judged: false,
      });
      state.stage = 'check';
      break;
    }
    case 'checked':
      Object.assign(latest(state), {
        results: given.results,
        scores: given.scores,
        breaches: given.breaches,
      });
      state.stage = 'grade';
      break;
    case 'graded': {
      const all = [...given.scores, ...latest(state).scores];
      latest(state).scores = state.criteria.flatMap(
        ({ id }) => all.find((each) => each.criterion === id) ?? [],
      );
      state.gradings += 1;
      break;
    }
    case 'tightening-due':
      state.stage = 'tighten';
      break;
    case 'tightened':
      state.criteria = state.criteria.map((each) => ({
        ...each,
        ...given.criteria.find(({ id }) => id === each.id),
      }));
      state.tightened = true;
      state.stage = 'grade';
      break;
    case 'judged':
      latest(state).judged = true;
      state.ending = given.ending;
      state.stage = 'build';
      break;
  }
}
