import { agreeQuestionnaire } from './agree';
import type { Questionnaire } from './interview';
import { loopQuestionnaire } from './loop';
import { polishQuestionnaire } from './polish';
import { reviewQuestionnaire } from './review';
import { selfQuestionnaire } from './self';

/** By the id of their mode. */
export const questionnaires = new Map<string, Questionnaire>([
  ['loop', loopQuestionnaire],
  ['review', reviewQuestionnaire],
  ['agree', agreeQuestionnaire],
  ['self', selfQuestionnaire],
  ['polish', polishQuestionnaire],
]);
