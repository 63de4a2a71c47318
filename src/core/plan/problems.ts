import { UserError } from '../errors';
import { atMost } from '../text/format';

/** A mistake in a plan file. The message says what to write instead. */
export interface PlanProblem {
  line: number;
  message: string;
}

export type Reading<T> = { ok: true; value: T } | { ok: false; problems: PlanProblem[] };

export function refuse(problems: PlanProblem[]): Reading<never> {
  return { ok: false, problems: problems.toSorted((a, b) => a.line - b.line) };
}

export function valueOrThrow<T>(reading: Reading<T>, fileName: string): T {
  if (reading.ok) return reading.value;
  const lines = reading.problems.map(({ line, message }) => `${fileName}, line ${line}: ${message}`);
  throw new UserError(atMost(100, lines).join('\n'));
}
