import type * as z from 'zod';
import { type CheckResult, statusWords } from '../../../core/run/commands';
import type { StepName } from '../../../core/run/steps';
import { checksIn } from '../../shared/checks';
import type { Score } from '../events';
import type { gradesForm } from '../forms';
import { checksOf } from '../plan';
import { lowestFirst, passMark, type State } from '../state';

const [passed, warned, failed] = [10, 7, 4];

type Reading = 'pass' | 'warning' | 'fail' | 'hard-stop' | 'cannot-judge';

/** What a check's exit code means. Only a check that the plan marks as `graded` can warn or call a hard stop. */
export function readingOf({ plan }: State, { name, status, exitCode }: CheckResult): Reading {
  if (status === 'pass') return 'pass';
  if (status === 'could-not-run') return 'cannot-judge';
  const graded: Partial<Record<number, Reading>> = plan.graded.includes(name)
    ? { 1: 'warning', 2: 'hard-stop', 3: 'cannot-judge' }
    : {};
  return graded[exitCode ?? 0] ?? 'fail';
}

/** Scores the criteria that checks decide. No grader sees those, so no model can overrule a check. */
export function commandScores(state: State, results: readonly CheckResult[]): Score[] {
  return state.criteria.flatMap((criterion) => {
    const own = results.filter(({ name }) => checksOf(criterion).includes(name));
    const scores = lowestFirst(own.map((result) => commandScore(state, criterion.id, result)));
    // If several checks fall short, prefer one that the builder can do something about.
    return scores.find(({ ticket }) => ticket !== null) ?? scores[0] ?? [];
  });
}

function commandScore(state: State, criterion: string, result: CheckResult): Score {
  const command = checksIn(state.start).find(({ name }) => name === result.name)?.run ?? '';
  const reading = readingOf(state, result);
  const value = { pass: passed, warning: warned, fail: failed, 'hard-stop': 1, 'cannot-judge': null }[
    reading
  ];
  const evidence = `\`${command}\` ${statusWords[result.status]}${result.exitCode ? `, with exit code ${result.exitCode}` : ''}.`;
  const ticket = {
    kind: 'A check does not pass',
    evidence: `${evidence}\n${result.excerpt}\nThe whole log is ${result.log}`,
    remedy: 'local-fix',
  } as const;
  // The run would have paused for an obstacle that no builder can remove.
  const isForBuilder = value === null ? result.obstacle !== undefined && !result.accepted : value < passMark;
  return {
    criterion,
    value,
    by: null,
    evidence,
    path: result.log,
    weakness: reading === 'pass' ? 'It shows only what the command tests.' : evidence,
    ticket: isForBuilder ? ticket : null,
  };
}

/** A grader's passing score counts only if its quotation was really found in the work. */
export function graderScores(
  { grades }: z.output<ReturnType<typeof gradesForm>['schema']>,
  found: ReadonlySet<string>,
  by: StepName,
): Score[] {
  return grades.map(({ criterion, score, quotation, path, weakness, ticket }) => {
    const isFound = found.has(quotation);
    const value = isFound ? score : Math.min(score, passMark - 1);
    const unproven = {
      kind: 'Nothing in the work was shown to meet it',
      evidence: weakness,
      remedy: 'local-fix',
    } as const;
    const evidence = isFound
      ? `"${quotation}"`
      : value < score
        ? `The grader gave ${score}, but its quotation is not in the work.`
        : (ticket?.evidence ?? '');
    return {
      criterion,
      value,
      by,
      evidence,
      path: isFound ? path : null,
      weakness,
      ticket: value < passMark ? (ticket ?? unproven) : null,
    };
  });
}
