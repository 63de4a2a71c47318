import { numbered } from '../../shared/plan';
import type { Review } from '../state';
import { inferBar } from './bar';
import { depthFor, depthTable, limitsOf } from './depth';
import { recordRuling } from './findings';

/** Chooses the depth, limits and criteria that the plan leaves open, and records them so that later releases agree. */
export function scopeReview(review: Review): void {
  const { state, emit, say } = review;
  const { plan, range } = state;
  const depth = plan.depth ?? depthFor(range.files);
  const limits = limitsOf(plan, depth);
  const all = depthTable[depth].critics;
  const verdictFirst = all.toSorted(
    (a, b) => Number(b.lenses.includes('requirements')) - Number(a.lenses.includes('requirements')),
  );
  const critics = all.filter((critic) => verdictFirst.indexOf(critic) < limits.calls);
  const criteria = plan.criteria.length > 0 ? plan.criteria : numbered(inferBar(range), 'C');
  emit({ type: 'scoped', depth, limits, criteria, critics });
  say({
    lane: null,
    round: null,
    text: `Reviewing ${range.branch} against ${range.baseName}, at ${depth} depth.`,
  });

  const skipped = all.filter((critic) => !critics.includes(critic)).map(({ lane }) => lane);
  if (skipped.length > 0)
    recordRuling(review, {
      decision: `These critics were left out: ${skipped.join(', ')}.`,
      why: 'The plan allows too few agent calls for them.',
      costIfWrong: 'Faults of their kind go unseen.',
    });
}
