import type { Questionnaire } from '../interview';
import type { InterviewStep } from '../step';
import { aspectsStep } from './aspects';
import { hasPanel } from './bar';
import { capStep, launchStep, modalityStep, pdfStep } from './choices';
import { commandsStep } from './commands';
import { deliverableStep } from './deliverable';
import { factsStep } from './facts';
import { measuresStep } from './measures';
import { loopPlayback } from './playback';
import { referenceStep } from './reference';
import { rubricStep } from './rubric';
import { strategyStep } from './strategy';

/** Leaves a step out where numbers alone decide. */
function forAPanel(step: InterviewStep): InterviewStep {
  return { ...step, applies: (draft) => hasPanel(draft) && (step.applies?.(draft) ?? true) };
}

export const loopQuestionnaire: Questionnaire = {
  title: 'Gauntlet Loop',
  steps: [
    deliverableStep,
    measuresStep,
    ...[referenceStep, modalityStep, pdfStep].map(forAPanel),
    capStep,
    launchStep,
    ...[rubricStep, factsStep, aspectsStep, strategyStep].map(forAPanel),
    commandsStep,
    loopPlayback,
  ],
};
