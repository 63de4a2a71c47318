import { defineMode } from '../../core/run/mode';
import type { Step } from '../../core/run/steps';
import { count } from '../../core/text/format';
import { deliveredAs, quietly } from '../shared/board';
import { board } from './board';
import { addDecision } from './contract';
import { agreeEvent } from './events';
import { agreePlan, readAgreePlan } from './plan';
import { answer, decisions } from './rules/answers';
import { auditorSteps, verifierSteps } from './rules/audit';
import { pollStep, publishStep } from './rules/bot';
import { builderStep, contractStep, firstChecksStep, harnessStep } from './rules/build';
import { type Agree, fold, initialState } from './state';

/** Build Until Agreed: write down what done means, build, and let blind auditors judge it. It never merges. */
export const agreeMode = defineMode({
  id: 'agree',
  roles: { builder: 'builds', auditor: 'decides', verifier: 'advises' },
  readPlan: readAgreePlan,
  storedPlan: agreePlan,
  event: agreeEvent,
  initial: initialState,
  fold,
  due,
  answer,
  note: ({ emit }, _lane, text) => emit({ type: 'note-added', text }),
  ended: (state) => state.ending !== null,
  decisions,
  board: (state) => board(state, state.ending ? [] : due(quietly(state))),
  bestBuild({ commits, rounds }) {
    const audited = rounds.findLast(({ judged }) => judged !== null)?.commit;
    const kept = commits.slice(0, commits.findIndex(({ commit }) => commit === audited) + 1);
    return deliveredAs(kept, `${count(kept.length, 'commit')}, up to the last that was audited`);
  },
  planRevisions({ start, decided }) {
    let text = start.planText;
    return decided.map((decision) => (text = addDecision(text, decision)));
  },
});

function due(agree: Agree): Step[] {
  const steps = {
    contract: contractStep,
    baseline: firstChecksStep,
    build: builderStep,
    harness: harnessStep,
    audit: auditorSteps,
    verify: verifierSteps,
    ask: () => [],
    publish: publishStep,
    poll: pollStep,
  };
  return [steps[agree.state.phase](agree)].flat();
}
