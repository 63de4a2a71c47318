import { UserError } from '../../core/errors';
import { idsOf } from '../../core/media/medium';
import { problemsWith } from '../../core/run/steps';
import { bullets, count, oneLine, paragraphs, sentences } from '../../core/text/format';
import type { DraftSlice } from '../../core/view/wizard';
import { charactersOf } from '../../evidence/blind/sides';
import { comparableMedia } from '../../evidence/media/matching';
import { openSource } from '../../evidence/reference/source';
import { rubricForm } from '../../modes/loop/forms/proposals';
import { minimumSlices } from '../../modes/loop/plan/schema';
import { briefRubricPlanner } from '../../modes/loop/prompts/planner';
import type { Draft } from '../draft';
import { field, plannerButton } from '../fields';
import { givenFiles, proposeFiles } from '../files';
import { propose, proposeList, withCommas } from '../proposals';
import { type InterviewStep, reopen, type Session, valueOf } from '../step';
import { askForFacts } from './facts';
import { mergeRubrics } from './merge-rubrics';
import { firstLook, isPartOf, referenceOf } from './reference';
import { deliverableOf, possibleMedia, requestOf, theWork } from './request';
import { splitSlices } from './split';

export const itemsOf = (draft: Draft) => draft.answers.slices.flatMap((slice) => slice.items);
export const itemIds = (draft: Draft) => itemsOf(draft).map(({ id }) => id);

export const rubricStep: InterviewStep = {
  id: 'rubric',
  title: 'Rubric',
  summary: (draft) =>
    `${count(itemsOf(draft).length, 'item')} in ${count(draft.answers.slices.length, 'slice')}`,
  dependsOn: (draft) => ({
    ...theWork(draft),
    'the reference': referenceOf(draft),
    'how judges see it': valueOf(draft, 'pdf'),
  }),

  page: ({ draft }) => ({
    heading: draft.found.split ? 'Confirm the split' : 'What would it take to win?',
    intro: draft.found.split
      ? `The panel has one judge per slice and needs at least ${minimumSlices}, so yours were split. Rename or regroup them as you like.`
      : 'Builders and critics work to these items, so each should be something a stranger could check. Higher items win conflicts, and each slice gets its own judge.',
    parts: [
      { kind: 'rubric' },
      field('mask', 'Words to hide from the panel', {
        help: 'Names that would give a side away. They are replaced on both sides.',
        example: 'None',
      }),
      field('rubric.wish', 'What the planner should change', {
        help: 'With a wish here, Next asks the planner again.',
        example: 'Be stricter about examples',
      }),
      plannerButton,
    ],
  }),

  proposal: { isMissing: (draft) => itemsOf(draft).length === 0, make: proposeRubric },

  assumption: () => "The planner's rubric, as it proposed it.",

  async confirm(session) {
    const { draft } = session;
    if (valueOf(draft, 'rubric.wish') !== '') {
      await proposeRubric(session, false);
      return 'stay';
    }
    const slices = withoutBlanks(draft.answers.slices);
    if (slices.some(({ title }) => title === '')) throw new UserError('Give every slice a name.');
    if (slices.flatMap(({ items }) => items).length < minimumSlices) {
      throw new UserError(
        `The panel needs at least ${minimumSlices} items, one for each judge. Add some, or ask the planner.`,
      );
    }
    draft.answers.slices = splitSlices(slices);
    draft.found.split = slices.length < minimumSlices ? 'yes' : '';
    if (deliverableOf(draft).length === 0) reopen(draft, 'deliverable');
    return draft.found.split ? 'stay' : undefined;
  },
};

/** Which items hold what the reference does best, and which aim at its weak points. */
export function describeFairness(draft: Draft): string {
  const standingOf = ({ text }: { text: string }) =>
    new Map(Object.entries(draft.found.standings ?? {})).get(text);
  const list = (lead: string, standing: string | undefined) => {
    const ids = itemsOf(draft).flatMap((item) => (standingOf(item) === standing ? item.id : []));
    return ids.length > 0 && `${lead}: ${ids.join(', ')}.`;
  };
  const [strong, weak] = [list('What the reference does best', 'strong'), list('Where it is weak', 'weak')];
  return sentences(
    strong,
    weak,
    list('Your own', undefined),
    weak && !strong && "None of the planner's items on its strengths is left, so a win may say little.",
  );
}

function withoutBlanks(slices: readonly DraftSlice[]): DraftSlice[] {
  return slices
    .map(({ parent, title, items }) => ({
      parent,
      title: oneLine(title),
      items: items.map(({ id, text }) => ({ id, text: oneLine(text) })).filter(({ text }) => text !== ''),
    }))
    .filter(({ items }) => items.length > 0);
}

/** A redo starts from the user's own items alone. A revision starts from the whole rubric. */
async function proposeRubric(session: Session, isRedo: boolean): Promise<void> {
  const { draft, host, planner } = session;
  const location = referenceOf(draft);
  const source = await planner.during(`Opening ${location}`, (stopped) =>
    openSource(host.folder, location, stopped),
  );
  const current = withoutBlanks(draft.answers.slices);
  const own = withoutBlanks(
    current.map((slice) => ({
      ...slice,
      items: slice.items.filter(({ text }) => !Object.hasOwn(draft.found.standings ?? {}, text)),
    })),
  );
  const wish = valueOf(draft, 'rubric.wish');
  const revision =
    wish !== '' || (current.length > 0 && !isRedo)
      ? { rubric: printSlices(isRedo ? own : current), wish: wish || 'Make it complete, and stricter.' }
      : undefined;
  const deliverable = isRedo || current.length === 0 ? givenFiles(draft) : deliverableOf(draft);
  const media = possibleMedia(draft, deliverable);
  const chosen = media.find(({ id }) => id === valueOf(draft, 'medium'));
  const offered = chosen ? [chosen] : media;
  const form = rubricForm(comparableMedia, idsOf(offered));
  const proposal = await planner.consult({
    ...briefRubricPlanner(
      { ...requestOf(draft), deliverable },
      { location, media: offered },
      revision,
      printSlices(own),
    ),
    async reference(camera) {
      const seen = await firstLook(source, camera, chosen);
      draft.found.characters = charactersOf(seen);
      return seen;
    },
    activity: 'The planner is drafting a rubric',
    form: {
      ...form,
      problems: (answer, textOf) => [
        ...problemsWith(form, answer, textOf),
        ...answer.deliverable.map(
          (path) => isPartOf(source, path) && `"${path}" is the reference, and cannot be the work too.`,
        ),
      ],
    },
  });

  // An item that the user has removed or reworded does not come back.
  const isPresent = (text: string) => current.some(({ items }) => items.some((item) => item.text === text));
  const removed =
    current.length === 0
      ? []
      : Object.entries(draft.found.standings ?? {}).filter(([text]) => !isPresent(text));
  const renamed = current.filter(
    ({ parent, title }) => parent === null && !draft.found.headings?.includes(title),
  );
  const proposed = proposal.slices.map(({ title, items }) => ({
    title: oneLine(title),
    texts: items.map(({ text }) => oneLine(text)).filter((text) => !removed.some(([gone]) => gone === text)),
  }));
  draft.answers.slices = mergeRubrics(draft.answers, own, renamed, proposed);
  draft.found.headings = proposed
    .map(({ title }) => title)
    .filter((title) => !renamed.some((slice) => slice.title === title));
  draft.answers.values['rubric.wish'] = '';
  const ownTexts = own.flatMap(({ items }) => items.map(({ text }) => text));
  const standings = proposal.slices.flatMap(({ items }) =>
    items.map(({ text, reference }) => [oneLine(text), reference] as const),
  );
  draft.found.standings = Object.fromEntries([
    ...removed,
    ...standings.filter(([text]) => !ownTexts.includes(text)),
  ]);
  if (deliverable.length === 0) proposeFiles(draft, proposal.deliverable);
  askForFacts(draft, proposal.missing_facts);
  proposeList(draft, 'mask', proposal.mask, withCommas);
  propose(draft, 'title', proposal.title);
  propose(draft, 'audience', proposal.audience);
  Object.assign(draft.found, { medium: proposal.medium, split: '' });
}

function printSlices(slices: readonly DraftSlice[]): string {
  return paragraphs(
    ...slices.map(({ title, items }) => `${title}\n${bullets(items.map(({ text }) => text))}`),
  );
}
