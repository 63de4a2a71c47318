import type { ChecksResult } from '../../../core/run/steps';
import { escapeRegExp } from '../../../core/text/format';
import { blockingFailures, type CheckRecord } from '../../shared/check-rule';
import { describeFault } from '../../shared/checks';
import { checksOf } from '../plan';
import type { State } from '../state';
import { readingOf } from './scores';

function asksForPassingChecks(criterion: string): boolean {
  return (
    /\b(tests?|specs|suites?|(the|all|every|no) checks?)\b/i.test(criterion) &&
    /\b(pass|green|succeed|fail|break|broken)/i.test(criterion)
  );
}

/** A check that any criterion mentions must pass, even if a grader scores that criterion and the check failed from the start. */
export function checkRecord({ start, plan, baseline, iterations }: State): CheckRecord {
  const isSpokenOf = (name: string, run: string) =>
    plan.criteria.some((criterion) =>
      criterion.check === null
        ? asksForPassingChecks(criterion.text) ||
          new RegExp(`(?<!\\w)(${escapeRegExp(name)}|${escapeRegExp(run)})`, 'i').test(criterion.text)
        : checksOf(criterion).includes(name),
    );
  return {
    start,
    base: baseline ?? [],
    earlier: iterations.flatMap(({ results }) => results),
    required: start.commands.checks.flatMap(({ name, run }) => (isSpokenOf(name, run) ? [name] : [])),
  };
}

/** What blocks an iteration apart from its scores. Leaves out checks that already count as a score, and warnings. */
export function faultsIn(
  state: State,
  { results, missing = [] }: Pick<ChecksResult, 'results' | 'missing'>,
): string[] {
  const deciding = state.criteria.flatMap(checksOf);
  const others = results.filter(
    (result) => !deciding.includes(result.name) && readingOf(state, result) !== 'warning',
  );
  return [...blockingFailures(checkRecord(state), others), ...missing].map(describeFault);
}
