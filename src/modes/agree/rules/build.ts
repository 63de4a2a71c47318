import { expect } from '../../../core/errors';
import { agentStep, type Step, toolsFor } from '../../../core/steps';
import { bullets, oneLine, paragraphs } from '../../../core/text';
import { checksIn, checksOn, describeFault, newFailures, objections } from '../../shared/checks';
import { contractOf } from '../contract';
import { incrementForm } from '../forms';
import { briefBuilder } from '../prompts';
import { type Agree, builderOf, currentRound, headOf, toFix } from '../state';
import { ask, goOn } from './next';

/** The contract is the first commit, and each of the user's decisions is another. */
export function contractStep(agree: Agree): Step {
  const { state, emit } = agree;
  const { plan, decided } = state;
  return {
    kind: 'commit',
    lane: 'contract',
    round: decided.length + 1,
    role: 'commit',
    task: () => ({ parent: headOf(state), write: { [plan.path]: contractOf(state) } }),
    conclude({ commit }) {
      const message =
        state.commits.length === 0
          ? `Add the contract: ${oneLine(plan.title)}`
          : paragraphs('Record a decision in the contract', decided.at(-1));
      emit({ type: 'committed', commit, message });
      if (state.baseline === null) emit({ type: 'stage-entered', stage: 'baseline' });
      else goOn(agree);
    },
  };
}

/** It finds a program that this machine lacks before anything is spent. */
export function baselineStep({ state, emit }: Agree): Step {
  const { start } = state;
  return {
    kind: 'checks',
    lane: 'harness',
    round: 0,
    role: 'baseline',
    task: () => checksOn(start, start.snapshot, { indispensable: checksIn(start).map(({ name }) => name) }),
    conclude({ results }) {
      emit({ type: 'baseline-checked', results });
      emit({ type: 'stage-entered', stage: 'build' });
    },
  };
}

export function builderStep(agree: Agree): Step {
  const { state, emit } = agree;
  const name = builderOf(state.builds + 1);
  const parent = headOf(state);
  return agentStep(
    name,
    incrementForm,
    () => ({
      ...briefBuilder(state),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: name.lane, commit: parent },
      compareWith: [parent],
    }),
    ({ subject, fixes, cuts, question }, { commit, changes }) => {
      const body = bullets([
        ...fixes.map(({ change, protects }) => `${oneLine(change)} (protects ${oneLine(protects)})`),
        ...cuts.map((cut) => `Cut: ${oneLine(cut)}`),
      ]);
      if (changes.get(parent)?.size)
        emit({
          type: 'committed',
          commit: expect(commit, 'a build'),
          message: paragraphs(oneLine(subject), body),
        });
      emit({
        type: 'built',
        fixes,
        cuts,
        addressed: question === null ? toFix(state).map(({ id }) => id) : [],
      });
      if (question === null) emit({ type: 'round-started' });
      else ask(agree, { kind: 'blocked', text: question, problems: [], finding: null });
    },
  );
}

/** All of the harness must pass, whatever it did before the work began. */
export function harnessStep({ state, emit }: Agree): Step {
  const { number, commit } = currentRound(state);
  return {
    kind: 'checks',
    lane: 'harness',
    round: number,
    role: 'checks',
    task: () => checksOn(state.start, commit),
    conclude(result) {
      const faults = [...newFailures(state.start, [], result.results), ...objections(result)].map(
        describeFault,
      );
      emit({ type: 'harness-run', results: result.results, faults });
    },
  };
}
