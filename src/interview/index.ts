import { agreeQuestionnaire } from './agree';
import type { Questionnaire } from './interview';
import { loopQuestionnaire } from './loop';
import { polishQuestionnaire } from './polish';
import { reviewQuestionnaire } from './review';
import { selfQuestionnaire } from './self';

/** Each mode's wizard, by the mode's id. */
export const questionnaires = new Map<string, Questionnaire>([
  ['loop', loopQuestionnaire],
  ['review', reviewQuestionnaire],
  ['agree', agreeQuestionnaire],
  ['self', selfQuestionnaire],
  ['polish', polishQuestionnaire],
]);
