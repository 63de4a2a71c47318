import { expect } from '../../../core/errors';
import { agentStep, type Step } from '../../../core/run/steps';
import { oneLine, truncate } from '../../../core/text/format';
import { arrangementOf, blindAccess, sidesIn } from '../../shared/blind-vote';
import { withoutSide } from '../../shared/fields';
import { mean, reaches } from '../../shared/plateau';
import type { BarState, Report } from '../events';
import { scoresForm } from '../forms';
import type { ReviewPlan } from '../plan/schema';
import { briefScorer } from '../prompts/scorer';
import { callsLeft, currentRound, type Review, type State } from '../state';
import { endRound } from './ending';
import { hashOf, keepInStep } from './findings';

/**
 * Visual grading: a scorer compares the first route with the reference without knowing which is which. A pass is scored
 * again with the sides swapped.
 */

/** Once grading has failed to run, it is not tried again. */
export function canGrade({ plan, start, rounds }: State): boolean {
  return (
    plan.graded !== null &&
    start.unseen === undefined &&
    !rounds.some(({ graded }) => graded?.bar === 'could-not-run')
  );
}

export function startGrading(review: Review): void {
  const { state, emit } = review;
  const earlier = state.rounds.find(({ graded }) => graded?.bar === 'could-not-run')?.graded?.why;
  const problem = state.start.unseen ?? earlier ?? currentRound(state).capture?.problem;
  if (state.plan.graded === null) endRound(review);
  else if (problem) settle(review, 'could-not-run', problem);
  else emit({ type: 'stage-entered', stage: 'pair' });
}

function settle(review: Review, bar: BarState, why: string): void {
  review.emit({ type: 'graded', bar, why });
  endRound(review);
}

export function pairStep(review: Review): Step {
  const { state, emit } = review;
  const { number, commit } = currentRound(state);
  return {
    kind: 'pair',
    lane: 'visual',
    round: number,
    role: 'pair',
    task: () => ({ commit, coins: 1 }),
    conclude({ digest, origins, coins }) {
      // Unchanged screenshots keep their grade: scoring them again could only change it by chance.
      const last = state.rounds.at(-2);
      const same = last?.pair?.digest === digest ? last.graded : null;
      const shots = Object.fromEntries(origins.map(({ shown, path }) => [shown, path]));
      emit({ type: 'paired', digest, buildFirst: coins[0] ?? true, shots });
      if (same && same.why !== noCallLeft) settle(review, same.bar, same.why);
      else askScorer(review);
    },
  };
}

const noCallLeft = 'No agent call was left for a scorer.';

function askScorer(review: Review): void {
  if (callsLeft(review.state) > 0) review.emit({ type: 'stage-entered', stage: 'score' });
  else settle(review, 'unmet', noCallLeft);
}

function shortfall(
  { margin, floor, min }: NonNullable<ReviewPlan['graded']>,
  ours: number[],
  theirs: number[],
): string | undefined {
  const [own, other, lowest] = [mean(ours), mean(theirs), Math.min(...ours)];
  if (!reaches(own, other - margin))
    return `Our mean is ${own.toFixed(2)}, more than ${margin} below the reference's ${other.toFixed(2)}.`;
  if (!reaches(own, floor)) return `Our mean is ${own.toFixed(2)}, below the floor of ${floor}.`;
  return lowest < min ? `Our lowest score is ${lowest}, below ${min}.` : undefined;
}

export function scorerStep(review: Review): Step {
  const { state, emit } = review;
  const graded = expect(state.plan.graded, 'a graded bar');
  const round = currentRound(state);
  const { digest, buildFirst, shots } = expect(round.pair, 'a pair');
  const confirming = round.scores.length > 0;
  const arrangement = arrangementOf(buildFirst, confirming);
  const { own, other } = sidesIn(arrangement);
  const by = {
    lane: 'visual',
    round: state.rounds.flatMap(({ scores }) => scores).length + 1,
    role: 'scorer',
  };
  return agentStep(
    by,
    scoresForm(graded.rubric),
    () => ({ ...briefScorer(graded, state.start.presentation), ...blindAccess(digest, arrangement) }),
    ({ scores, gaps }) => {
      const ordered = graded.rubric.flatMap(({ id }) => scores.filter(({ criterion }) => criterion === id));
      const [ours, theirs] = [ordered.map((score) => score[own]), ordered.map((score) => score[other])];
      const why = shortfall(graded, ours, theirs);
      emit({ type: 'scored', scores: { by, ours, theirs, passed: why === undefined } });
      if (why === undefined && !confirming) {
        askScorer(review);
        return;
      }
      const reports = gaps
        .filter(({ side }) => side === own)
        .map(({ criterion, path, problem }): Report => ({
          severity: why === undefined ? 'minor' : 'important',
          source: 'visual',
          fingerprint: `visual:${criterion}:${hashOf(problem)}`,
          title: `${criterion}: ${truncate(oneLine(problem), 100)}`,
          path: shots[withoutSide(own, path)] ?? Object.values(shots)[0] ?? '.',
          line: null,
          trigger: 'Look at the screenshot.',
          expected: graded.rubric.find(({ id }) => id === criterion)?.text ?? '',
          actual: problem,
          security: false,
          by,
        }));
      keepInStep(review, ['visual'], reports);
      settle(
        review,
        why === undefined ? 'met' : 'unmet',
        why ?? 'Two scorers passed it, with the sides swapped.',
      );
    },
  );
}
