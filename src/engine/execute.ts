import type { Step } from '../core/steps';
import { preparePair } from '../evidence/pair';
import { mergeParts } from '../workspace/merge';
import { runAgentStep, type Workshop } from './agent-step';
import { pairSources } from './delivery';

export type StepOutcome =
  /** `conclude` hands the result to the mode. */
  { kind: 'done'; conclude: () => void } | { kind: 'halted' } | { kind: 'failed'; reason: string };

/** Does a step's work. Every kind of step is safe to do again after a crash. */
export async function execute(workshop: Workshop, step: Step): Promise<StepOutcome> {
  const { run, onActivity } = workshop;
  switch (step.kind) {
    case 'agent': {
      const outcome = await runAgentStep(workshop, step, step.task());
      return outcome.kind === 'done' ? done(step, outcome.result) : outcome;
    }
    case 'merge': {
      onActivity('merging');
      const task = step.task();
      return done(step, await mergeParts(run.copy(task.copy), task));
    }
    case 'pair':
      return done(step, await preparePair(pairSources(run), step.task()));
  }
}

function done<Result>(step: { conclude: (result: Result) => void }, result: Result): StepOutcome {
  return { kind: 'done', conclude: () => step.conclude(result) };
}
