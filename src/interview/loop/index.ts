import type { Questionnaire } from '../interview';
import { aspectsStep } from './aspects';
import { capStep, launchStep, modalityStep, pdfStep } from './choices';
import { commandsStep } from './commands';
import { deliverableStep } from './deliverable';
import { factsStep } from './facts';
import { loopPlayback } from './playback';
import { referenceStep } from './reference';
import { rubricStep } from './rubric';
import { strategyStep } from './strategy';

export const loopQuestionnaire: Questionnaire = {
  title: 'Gauntlet Loop',
  steps: [
    deliverableStep,
    referenceStep,
    modalityStep,
    pdfStep,
    capStep,
    launchStep,
    rubricStep,
    factsStep,
    aspectsStep,
    strategyStep,
    commandsStep,
    loopPlayback,
  ],
};
