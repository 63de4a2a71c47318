import { expect } from '../../../core/errors';
import type { ProveResult, Step } from '../../../core/run/steps';
import type { BarState } from '../events';
import { currentRound, type Review } from '../state';
import { endRound } from './ending';
import { critical, keepInStep } from './findings';

/** Runs the plan's `prove` command. It runs twice in a row, and the result counts only if both runs agree. */
export function proofStep(review: Review): Step {
  const { state } = review;
  const proof = expect(state.plan.proof, 'a proof');
  return {
    kind: 'prove',
    lane: 'proof',
    round: state.rounds.flatMap(({ tries }) => tries).length + 1,
    role: 'proof',
    task: () => ({ copy: 'integration', commit: currentRound(state).commit, proof }),
    conclude: (outcome) => concludeTry(review, proof.prove, outcome),
  };
}

function concludeTry(review: Review, command: string, outcome: ProveResult): void {
  const { state, emit } = review;
  const settle = (bar: BarState, why: string) => {
    emit({ type: 'proved', bar, why });
    endRound(review);
  };
  if ('refusal' in outcome) {
    settle('could-not-run', `The reset was refused: ${outcome.refusal}.`);
    return;
  }
  const { result } = outcome;
  emit({ type: 'proof-tried', result });
  const { tries } = currentRound(state);
  const passes = tries.slice(-2).filter(({ status }) => status === 'pass').length;
  if (result.status === 'could-not-run')
    settle('could-not-run', 'The reset failed, or the command could not be started.');
  else if (tries.length % 2 === 1 || (passes === 1 && tries.length === 2)) return;
  else if (passes === 2) settle('met', 'It passed twice in a row.');
  else if (passes === 1)
    settle('flaky', 'Two pairs of tries each had a pass and a failure, so no code was changed for it.');
  else {
    const told = {
      title: 'The proof fails',
      trigger: `Run \`${command}\`.`,
      expected: 'It passes.',
      actual: result.excerpt,
    };
    keepInStep(
      review,
      ['proof'],
      [critical({ ...told, source: 'proof', fingerprint: 'proof', path: result.log, line: null })],
    );
    settle('unmet', 'It failed twice in a row.');
  }
}
