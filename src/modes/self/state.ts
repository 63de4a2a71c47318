import { expect } from '../../core/errors';
import type { CheckResult } from '../../core/run/commands';
import type { Context } from '../../core/run/mode';
import type { Start } from '../../core/run/start';
import type { Ending, Score, SelfEvent } from './events';
import type { SelfPlan } from './plan';

export const passMark = 8;

export interface Iteration extends Extract<SelfEvent, { type: 'built' }> {
  number: number;
  results: CheckResult[];
  /** The ways in which this iteration broke a rule that ends the run, such as failing a policy check. */
  breaches: string[];
  /** Other problems, such as failing checks, that keep the run from being done whatever the scores. */
  faults: string[];
  scores: Score[];
  judged: boolean;
}

export interface State {
  readonly plan: SelfPlan;
  readonly start: Start;
  /** The plan's criteria, in their stricter wording once they have been tightened. */
  criteria: SelfPlan['criteria'];
  phase: 'build' | 'check' | 'grade' | 'tighten';
  /** The checks' results on the folder as it was. Null until they have run. */
  baseline: CheckResult[] | null;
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
    phase: 'build',
    baseline: null,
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
    case 'baseline-checked':
      state.baseline = given.results;
      break;
    case 'built':
      state.iterations.push({
        ...given,
        number: state.iterations.length + 1,
        results: [],
        breaches: [],
        faults: [],
        scores: [],
        judged: false,
      });
      state.phase = 'check';
      break;
    case 'checked':
      Object.assign(latest(state), {
        results: given.results,
        scores: given.scores,
        breaches: given.breaches,
        faults: given.faults ?? [],
      });
      state.phase = 'grade';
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
      state.phase = 'tighten';
      break;
    case 'tightened':
      state.criteria = state.criteria.map((each) => ({
        ...each,
        ...given.criteria.find(({ id }) => id === each.id),
      }));
      state.tightened = true;
      state.phase = 'grade';
      break;
    case 'judged':
      latest(state).judged = true;
      state.ending = given.ending;
      state.phase = 'build';
      break;
  }
}
