import { randomUUID } from 'node:crypto';
import type { Step } from '../../core/run/steps';
import { compose } from '../../workspace/compose';
import { mergeParts } from '../../workspace/merge';
import { runAgentStep } from './agent';
import { runChecksStep } from './checks';
import type { StepContext } from './context';
import { runPairStep } from './pair';
import { runProveStep } from './prove';
import { poll, publish } from './pull-request';

export type StepOutcome =
  /** `conclude` hands the result to the mode. */
  { kind: 'done'; conclude: () => void } | { kind: 'halted' } | { kind: 'failed'; reason: string };

/** Does a step's work. Every kind of step is safe to do again after a crash. */
export async function execute(context: StepContext, step: Step): Promise<StepOutcome> {
  const { run, onActivity } = context;
  // Nothing is spent on a run whose commands cannot be run in the way that the user chose.
  await context.commandRunner?.open();
  switch (step.kind) {
    case 'agent': {
      const outcome = await runAgentStep(context, step, step.task());
      if (outcome.kind === 'failed' && outcome.unanswered && step.unanswered)
        return { kind: 'done', conclude: step.unanswered };
      return outcome.kind === 'done' ? done(step, outcome.result) : outcome;
    }
    case 'merge': {
      onActivity('merging');
      const task = step.task();
      return done(step, await mergeParts(run.copy(task.copy), task));
    }
    case 'checks':
      return done(step, await runChecksStep(context, step, step.task()));
    case 'pair':
      return done(step, await runPairStep(context, step.task()));
    case 'commit':
      return done(step, { commit: await compose(run.repository, `_${randomUUID()}`, step.task()) });
    case 'prove':
      return done(step, await runProveStep(context, step, step.task()));
    case 'publish':
      return done(step, await publish(context, step.task()));
    case 'poll':
      return done(step, await poll(context, step.task()));
  }
}

function done<Result>(step: { conclude: (result: Result) => void }, result: Result): StepOutcome {
  return { kind: 'done', conclude: () => step.conclude(result) };
}
