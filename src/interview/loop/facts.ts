import { oneLine } from '../../core/text/format';
import type { Draft } from '../draft';
import { field } from '../fields';
import { type InterviewStep, reopen, valueOf } from '../step';

/** Asks for the facts that the deliverable needs and the folder lacks, which would otherwise become placeholders. */

const maxQuestions = 12;

/** An answer is kept under its question, so that a new list of questions cannot pair it with another. */
const idOf = (question: string) => `fact.${encodeURIComponent(question)}`;

export function factsOf(draft: Draft): { question: string; answer: string }[] {
  return (draft.found.questions ?? []).map((question) => ({
    question,
    answer: valueOf(draft, idOf(question)),
  }));
}

/** Takes the planner's questions. Those that the user has answered stay, since the planner was told the answers. */
export function askForFacts(draft: Draft, questions: readonly string[]): void {
  const answered = factsOf(draft).flatMap(({ question, answer }) => (answer === '' ? [] : question));
  const asked = questions.slice(0, maxQuestions).map((question) => oneLine(question.toWellFormed()));
  draft.found.questions = [...new Set([...answered, ...asked])];
  if (draft.found.questions.length > answered.length) reopen(draft, 'facts');
}

const unanswered = (draft: Draft) => factsOf(draft).filter(({ answer }) => answer === '');

export const factsStep: InterviewStep = {
  id: 'facts',
  title: 'Facts',
  applies: (draft) => factsOf(draft).length > 0,
  summary: (draft) => `${factsOf(draft).length - unanswered(draft).length} of ${factsOf(draft).length} given`,
  page: ({ draft }) => ({
    heading: 'What only you know',
    intro:
      'The work needs these facts, and the planner did not find them in your folder. Builders invent none. For one that you leave empty, they do without it or leave a marked placeholder, which tells the panel which side is yours.',
    parts: factsOf(draft).map(({ question }) => field(idOf(question), question)),
  }),
  confirm: () => undefined,
  assumption: (draft) =>
    `The work does without these facts, or marks a placeholder: ${unanswered(draft)
      .map(({ question }) => question)
      .join(' ')}`,
};
