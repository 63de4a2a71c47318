import { expect } from '../../../core/errors';
import { agentStep, type Step, toolsFor } from '../../../core/run/steps';
import { bullets, oneLine, paragraphs } from '../../../core/text/format';
import { baselineStep } from '../../shared/baseline';
import { blockingFailures } from '../../shared/check-rule';
import { checksOn, describeFault, objections } from '../../shared/checks';
import { contractOf } from '../contract';
import { incrementForm } from '../forms';
import { briefBuilder } from '../prompts';
import {
  type Agree,
  builderOf,
  checkRecord,
  currentRound,
  type Finding,
  headOf,
  isConfirmed,
  toFix,
} from '../state';
import { afterBuilding, ask, goOn } from './next';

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

export function firstChecksStep(agree: Agree): Step {
  return baselineStep(agree, 'harness', checkRecord, ({ results }) => {
    agree.emit({ type: 'baseline-checked', results });
    agree.emit({ type: 'stage-entered', stage: 'build' });
  });
}

export function builderStep(agree: Agree): Step {
  const { state, emit } = agree;
  const name = builderOf(state.builds + 1);
  const parent = headOf(state);
  // Includes fixed findings, since a later build can undo a fix.
  const watched = state.findings.filter((finding) => isConfirmed(finding) && finding.fate !== 'waived');
  const foundIn = ({ round }: Finding) => state.rounds[round - 1]?.commit ?? parent;
  return agentStep(
    name,
    incrementForm,
    () => ({
      ...briefBuilder(state),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: name.lane, commit: parent },
      compareWith: [...new Set([parent, ...watched.map(foundIn)])],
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
      const isChanged = (finding: Finding) => changes.get(foundIn(finding))?.has(finding.path) ?? false;
      const idsOf = (findings: Finding[]) => findings.map(({ id }) => id);
      emit({
        type: 'built',
        fixes,
        cuts,
        addressed: question === null ? idsOf(toFix(state).filter(isChanged)) : [],
        missed: idsOf(
          watched.filter((finding) => !isChanged(finding) && (question === null || finding.fate !== null)),
        ),
      });
      if (question === null) afterBuilding(agree);
      else ask(agree, { kind: 'blocked', text: question, problems: [], finding: null });
    },
  );
}

export function harnessStep({ state, emit }: Agree): Step {
  const { number, commit } = currentRound(state);
  return {
    kind: 'checks',
    lane: 'harness',
    round: number,
    role: 'checks',
    task: () => checksOn(state.start, commit),
    conclude(result) {
      const faults = [...blockingFailures(checkRecord(state), result.results), ...objections(result)].map(
        describeFault,
      );
      emit({ type: 'harness-run', results: result.results, faults });
    },
  };
}
