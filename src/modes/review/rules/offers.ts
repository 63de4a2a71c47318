import type { Answer } from '../../../core/run/mode';
import type { Decision } from '../../../core/view/board';
import { findingOf, findingsThatAre, type Review, scopeOf, type State } from '../state';
import { callsPerFix } from './ending';
import { move } from './findings';

/** Once the review has ended, the user can send a refuted finding to the fixer after all. */
export function offers(state: State): Decision[] {
  if (state.ending === null) return [];
  return findingsThatAre(state, 'refuted')
    .filter(({ id }) => !state.takenUp.includes(id))
    .map(({ id, title, severity, actual, latest }) => ({
      id,
      lane: severity,
      item: id,
      question: `${id} was refuted: ${title}`,
      problems: [actual],
      attempts: latest ? [`The challenger: ${latest.why}`] : [],
      choices: ['fix'],
      options: [
        {
          choice: 'fix',
          label: 'Send to the Fixer',
          effect: 'It gets one more round: a fixer, the checks and a new critic.',
          note: null,
        },
      ],
    }));
}

export function takeUp(review: Review, { decision: id }: Answer): void {
  const { state, emit } = review;
  const { rounds, calls } = scopeOf(state).limits;
  const needed = callsPerFix + (state.plan.graded ? 2 : 0);
  emit({
    type: 'taken-up',
    offer: id,
    limits: {
      rounds: Math.max(rounds, state.rounds.length + 1),
      calls: Math.max(calls, state.calls + needed),
    },
  });
  move(
    review,
    findingOf(state, id),
    'open',
    'The user holds it to be real, though a challenger disputed it.',
  );
  emit({ type: 'stage-entered', stage: 'fix' });
}
