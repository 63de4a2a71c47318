import { type BestBuild, defineMode } from '../../core/run/mode';
import type { Step } from '../../core/run/steps';
import { bullets, count, oneLine, paragraphs } from '../../core/text/format';
import { checkHistories } from '../../core/view/check-history';
import { deliveredAs, quietly } from '../shared/board';
import { checksIn } from '../shared/checks';
import { account, outcome } from './board/account';
import { lanes } from './board/lanes';
import { reviewEvent } from './events';
import { fold } from './fold';
import { readReviewPlan } from './plan/read';
import { reviewPlan } from './plan/schema';
import { challengeStep } from './rules/challenge';
import { baseStep, checksStep } from './rules/checks';
import { criticSteps } from './rules/critics';
import { fixerStep, testStep } from './rules/fix';
import { pairStep, scorerStep } from './rules/graded';
import { offers, takeUp } from './rules/offers';
import { proofStep } from './rules/proof';
import { scopeReview } from './rules/setup';
import { findingOf, initialState, type Review, type State } from './state';

/** Gauntlet Review: review a branch, fix what is proven wrong, and end READY or BLOCKED. It asks nothing. */
export const reviewMode = defineMode({
  id: 'review',
  roles: { critic: 'decides', challenger: 'advises', fixer: 'builds', scorer: 'decides' },
  readPlan: readReviewPlan,
  storedPlan: reviewPlan,
  event: reviewEvent,
  initial: initialState,
  fold,
  advance(review) {
    if (review.state.scope !== null) return;
    scopeReview(review);
    if (checksIn(review.state.start).length === 0) review.emit({ type: 'stage-entered', stage: 'checks' });
  },
  due,
  answer: takeUp,
  note: ({ emit }, _lane, text) => emit({ type: 'note-added', text }),
  ended: (state) => state.ending !== null,
  offers,
  board: (state) => ({
    title: state.plan.title ?? `Review of ${state.range.branch}`,
    ...outcome(state),
    lanes: lanes(state, state.ending ? [] : due(quietly(state))),
    checks: checkHistories(state.start.commands.checks, [
      { on: 'the base', results: state.base },
      ...state.rounds.map(({ number, results }) => ({
        on: number === 1 ? 'HEAD' : `fix ${number - 1}`,
        results,
      })),
    ]),
    decisions: [],
    account: account(state),
    remarks: [],
    builds: [],
  }),
  bestBuild,
});

function due(review: Review): Step[] {
  if (review.state.scope === null) return [];
  const steps = {
    base: baseStep,
    checks: checksStep,
    critics: criticSteps,
    challenge: challengeStep,
    pair: pairStep,
    score: scorerStep,
    fix: fixerStep,
    tests: testStep,
    proof: proofStep,
  };
  return [steps[review.state.phase](review)].flat();
}

/** The fixes that a critic has reviewed. */
function bestBuild(state: State): BestBuild | null {
  const commits = state.rounds.flatMap(({ fix, commit, verdict }) => {
    if (!fix?.touchesFiles || verdict === null) return [];
    const fixed = fix.claims.filter((claim) => claim.outcome === 'fixed');
    const lines = fixed.map(
      ({ finding, explanation }) => `${oneLine(findingOf(state, finding).title)}: ${oneLine(explanation)}`,
    );
    return [{ commit, message: paragraphs(oneLine(fix.subject), bullets(lines)) }];
  });
  return deliveredAs(commits, count(commits.length, 'fix commit'));
}
