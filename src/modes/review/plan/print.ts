import { numbered, printCriteria, printPlan } from '../../shared/plan';

export function printReviewPlan(
  branch: string,
  keys: Record<string, unknown>,
  criteria: readonly string[],
  ownTitle = '',
) {
  const title = ownTitle || `Review of ${branch}`;
  return {
    title,
    planText: printPlan('review', keys, title, { Criteria: printCriteria(numbered(criteria, 'C')) }),
  };
}
