import type { Step } from '../core/steps';
import { type Exhibit, readExhibit } from '../evidence/exhibit';
import { freeze } from '../evidence/freeze';
import { preparePair } from '../evidence/pair';
import { openSource } from '../evidence/source';
import { mergeParts } from '../workspace/merge';
import { runAgentStep } from './agent-step';
import { runChecksStep } from './checks-step';
import { buildsOf } from './delivery';
import type { Workshop } from './workshop';

export type StepOutcome =
  /** `conclude` hands the result to the mode. */
  { kind: 'done'; conclude: () => void } | { kind: 'halted' } | { kind: 'failed'; reason: string };

/** Does a step's work. Every kind of step is safe to do again after a crash. */
export async function execute(workshop: Workshop, step: Step): Promise<StepOutcome> {
  const { run, onActivity } = workshop;
  // Nothing is spent on a run whose commands cannot be run in the way that the user chose.
  await workshop.lab?.open();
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
    case 'checks': {
      const result = await runChecksStep(workshop, step, step.task());
      return result ? done(step, result) : { kind: 'halted' };
    }
    case 'pair':
      return done(step, await preparePair(buildsOf(run), step.task(), () => referenceFor(workshop)));
  }
}

async function referenceFor({ run: { paths, history }, camera, onActivity }: Workshop): Promise<Exhibit> {
  const { presentation, reference } = history.started;
  if (!presentation.live || reference === null) return readExhibit(paths.reference.shown);
  onActivity('capturing the reference');
  return (await freeze(await openSource(paths.folder, reference), presentation, camera)).shown;
}

function done<Result>(step: { conclude: (result: Result) => void }, result: Result): StepOutcome {
  return { kind: 'done', conclude: () => step.conclude(result) };
}
