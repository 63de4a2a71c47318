import * as z from 'zod';
import { UserError } from '../errors';
import type { Decision } from '../view/board';

/** A check that cannot run for a cause that no builder could remove. The run pauses, and the user decides. */
export const stuckCheck = z.object({
  name: z.string(),
  /** Why it cannot run, and what would help. */
  problem: z.string(),
  /** A host that would let it run, if the user allowed it. */
  host: z.string().optional(),
});
export type StuckCheck = z.infer<typeof stuckCheck>;

export class StuckChecksError extends UserError {
  constructor(readonly checks: StuckCheck[]) {
    super(describeStuck(checks));
  }
}

export function describeStuck(checks: readonly StuckCheck[]): string {
  return checks.map(({ name, problem }) => `The check "${name}" could not run: ${problem}`).join(' ');
}

export function toDecision(id: string, { name, problem }: StuckCheck): Decision {
  const options = [
    { choice: 'retry', label: 'Try Again', effect: 'It runs again when the run goes on.', note: null },
    {
      choice: 'accept',
      label: 'Go On Without It',
      effect: 'The run may end although it never ran, and the result will say so.',
      note: null,
    },
  ];
  return {
    id,
    lane: null,
    item: `check:${name}`,
    question: `The check "${name}" could not run.`,
    problems: [problem],
    attempts: [],
    choices: options.map(({ choice }) => choice),
    options,
  };
}
