import { UserError } from '../../core/errors';
import { bullets, paragraphs, sentences } from '../../core/text/format';
import type { WizardView } from '../../core/view/wizard';
import type { Interview } from '../../interview/interview';
import { print, tell } from '../output';
import { choose, type Entry } from '../terminal/prompts';
import { type Edit, editOf } from './edits';
import { printPage, printPart } from './print';

/** The two ways through a wizard's steps: with the user, and without. Each returns once `isOver` says so. */

/** It gives false if the user cancels. */
export async function askEachStep(interview: Interview, isOver: () => boolean): Promise<boolean> {
  const apply = async (edit: Edit) => {
    const { revision, answers } = interview.view();
    const changed = structuredClone(answers);
    await edit.make(changed);
    interview.edit(revision, changed);
  };
  for (let last: WizardView | undefined; !isOver();) {
    const view = interview.view();
    // An edit leaves the revision as it is, and the error was about the answer before it.
    const error = view.revision === last?.revision ? null : view.error;
    tell(`\n${paragraphs(printPage(view), error !== null && `Error: ${error}`)}`);
    const question = view.step === last?.step ? undefined : openQuestion(view);
    last = view;
    if (question) await apply(question);
    const next = await choose('What now?', menuOf(interview.view()));
    if (next === 'cancel') return false;
    await (typeof next === 'string' ? interview.act(view.step, next) : apply(next));
  }
  return true;
}

/** What a page is there to ask, if it starts with a choice or with a field that is empty. */
function openQuestion({ page: { parts }, answers }: WizardView): Edit | undefined {
  const [first] = parts;
  const isOpen = first?.kind === 'choices' || (first?.kind === 'text' && !answers.values[first.id]);
  return isOpen ? editOf(first, answers) : undefined;
}

function menuOf({ page: { parts }, footer, answers, sides = [] }: WizardView): Entry<Edit | string>[] {
  const [primary = [], ...others] = footer.map(({ id, label }) => [{ label, value: id }]);
  const ofParts = parts.flatMap((part): Entry<Edit | string>[] => {
    if (part.kind === 'actions') return part.actions.map(({ id, label }) => ({ label, value: id }));
    if (part.kind === 'offers')
      return part.offers.map(({ id, label, detail }) => ({
        label: `Switch to another mode: ${label}`,
        hint: detail,
        value: id,
      }));
    if (part.kind === 'sides')
      return sides.flatMap(({ label, text }) =>
        text === '' ? [] : { label: `Read: ${label}`, value: { label, make: () => read(text) } },
      );
    const edit = editOf(part, answers);
    return edit ? [{ label: `Change: ${edit.label}`, hint: edit.hint, value: edit }] : [];
  });
  return [...primary, ...ofParts, ...others.flat()];
}

async function read(text: string): Promise<void> {
  tell(text);
  await choose('That is all of it.', [{ label: 'Back', value: undefined }]);
}

/** By the id of a wizard's field, the option that fills it. */
const flagFor: Partial<Record<string, string>> = {
  paths: '--files',
  who: '--who',
  how: '--how',
  reference: '--reference',
};

/** Takes every recommendation. What the wizard only remarks on is told, and what it cannot assume is an error. */
export async function takeProposals(interview: Interview, isOver: () => boolean): Promise<void> {
  // To go on from the step `reference` would take the planner's guess for the user's choice.
  const told = new Set(['reference']);
  for (let view = interview.view(); !isOver() && (view.step !== 'playback' || view.error !== null);) {
    const { step, notices, error } = view;
    const news = notices.filter((notice) => !told.has(notice));
    if (error !== null || (told.has(step) && news.length === 0)) throw cannotAssume(view);
    news.forEach(tell);
    for (const text of [step, ...news]) told.add(text);
    await interview.act(step, 'proceed');
    told.add((view = interview.view()).step);
  }
  if (isOver()) return;
  const playback = interview.view();
  print(paragraphs(...playback.page.parts.map((part) => printPart(part, playback))));
  await interview.act(playback.step, 'next');
  if (!isOver()) throw cannotAssume(interview.view());
}

function cannotAssume({ step, page, error, invalid }: WizardView): UserError {
  const flag = flagFor[(invalid ?? step).replace(/\..*/, '')];
  const candidates = page.parts.flatMap((part) =>
    part.kind === 'choices' && step === 'reference' ? part.options : [],
  );
  return new UserError(
    paragraphs(
      sentences(
        error ?? `Only you can answer this: ${page.heading} ${page.intro}`,
        flag && `The option for that is ${flag}.`,
      ),
      candidates.length > 0 && `The planner suggests:\n${bullets(candidates.map(({ value }) => value))}`,
    ),
  );
}
