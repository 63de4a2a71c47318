import { agentStep, judgeRoot, type Step, toolsFor } from '../../../core/run/steps';
import { challengeForm } from '../forms';
import { briefChallenger } from '../prompts/challenger';
import { challenger, findingOf, isDisputable, openFindings, type Review } from '../state';
import { settleVerdict } from './critics';
import { recordRuling } from './findings';

export function challengeStep(review: Review): Step {
  const { state, emit } = review;
  const { start, range } = state;
  const disputed = openFindings(state).filter(isDisputable);
  const step = agentStep(
    challenger,
    challengeForm(disputed),
    () => ({
      ...briefChallenger(state, disputed),
      tools: toolsFor(start, 'read'),
      root: judgeRoot(start, challenger.lane, start.snapshot),
      diff: { from: range.base, to: start.snapshot },
    }),
    ({ answers }) => {
      emit({ type: 'challenged', answered: true });
      for (const { finding: id, outcome, reason: why, path, line } of answers) {
        if (outcome === 'refuted')
          emit({
            type: 'finding-moved',
            id,
            standing: 'refuted',
            why,
            by: challenger,
            cites: { path, line },
          });
        if (outcome !== 'minor') continue;
        if (findingOf(state, id).severity === 'critical') {
          recordRuling(review, {
            decision: `${id} stays Critical.`,
            why: `A Critical is never lowered. The challenger said: ${why}`,
            costIfWrong: 'A fix that was not needed.',
            finding: id,
          });
        } else {
          emit({ type: 'finding-lowered', id, why });
          recordRuling(review, {
            decision: `${id} was lowered to Minor.`,
            why,
            costIfWrong: 'A real fault is left unfixed.',
            finding: id,
          });
        }
      }
      settleVerdict(review);
    },
  );
  return {
    ...step,
    unanswered() {
      emit({ type: 'challenged', answered: false });
      recordRuling(review, {
        decision: 'Every finding stands.',
        why: 'The challenger gave no valid answer.',
        costIfWrong: 'A fix for a fault that is not there.',
      });
      settleVerdict(review);
    },
  };
}
