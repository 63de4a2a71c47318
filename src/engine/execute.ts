import type { Requester } from '../agents/requester';
import type { Step } from '../core/steps';
import { preparePair } from '../evidence/pair';
import { mergeParts } from '../workspace/merge';
import { runAgentStep } from './agent-step';
import type { HeldRun } from './held-run';

export type StepOutcome =
  /** `conclude` hands the result to the mode. */
  { kind: 'done'; conclude: () => void } | { kind: 'halted' } | { kind: 'failed'; reason: string };

/** Does a step's work. Every kind of step is safe to do again after a crash. */
export async function execute(run: HeldRun, requester: Requester, step: Step): Promise<StepOutcome> {
  switch (step.kind) {
    case 'agent': {
      const outcome = await runAgentStep(run, requester, step, step.task());
      return outcome.kind === 'done' ? done(step, outcome.result) : outcome;
    }
    case 'merge': {
      const task = step.task();
      return done(step, await mergeParts(run.copy(task.copy), task));
    }
    case 'pair': {
      const { repository, paths, history } = run;
      const { scope } = history.started;
      const sources = { repository, scope, referenceFolder: paths.reference, pairsFolder: paths.pairs };
      return done(step, await preparePair(sources, step.task()));
    }
  }
}

function done<Result>(step: { conclude: (result: Result) => void }, result: Result): StepOutcome {
  return { kind: 'done', conclude: () => step.conclude(result) };
}
