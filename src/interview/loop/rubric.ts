import { UserError } from '../../core/errors';
import { idsOf } from '../../core/media/medium';
import { bullets, count, joinList, oneLine, paragraphs, sentences } from '../../core/text/format';
import type { DraftSlice } from '../../core/view/wizard';
import { charactersOf } from '../../evidence/blind/sides';
import { comparableMedia } from '../../evidence/media/matching';
import { openSource } from '../../evidence/reference/source';
import { rubricForm } from '../../modes/loop/forms/proposals';
import { minimumSlices } from '../../modes/loop/plan/schema';
import { briefRubricPlanner } from '../../modes/loop/prompts/planner';
import type { Draft } from '../draft';
import { field, plannerButton } from '../fields';
import { type InterviewStep, reopen, type Session, valueOf } from '../step';
import { askForFacts } from './facts';
import { firstLook, referenceOf } from './reference';
import { deliverableOf, possibleMedia, requestOf } from './request';
import { splitSlices } from './split';

export const itemsOf = (draft: Draft) => draft.answers.slices.flatMap((slice) => slice.items);
export const itemIds = (draft: Draft) => itemsOf(draft).map(({ id }) => id);

export const rubricStep: InterviewStep = {
  id: 'rubric',
  title: 'Rubric',
  summary: (draft) =>
    `${count(itemsOf(draft).length, 'item')} in ${count(draft.answers.slices.length, 'slice')}`,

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
      field('rubric.wish', 'Or tell the planner what to change', { example: 'Be stricter about examples' }),
      plannerButton,
    ],
  }),

  async prepare(session) {
    if (itemsOf(session.draft).length === 0) await proposeRubric(session);
  },

  assumption: () => "The planner's rubric, as it proposed it.",

  async confirm(session) {
    const { draft } = session;
    if (valueOf(draft, 'rubric.wish') !== '') {
      await proposeRubric(session);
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
    const owned = draft.answers.aspects.flatMap(({ items }) => items);
    if (owned.toSorted().join() !== itemIds(draft).sort().join()) reopen(draft, 'aspects');
    if (deliverableOf(draft).length === 0) reopen(draft, 'deliverable');
    return draft.found.split ? 'stay' : undefined;
  },

  actions: { propose: proposeRubric },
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

async function proposeRubric(session: Session): Promise<void> {
  const { draft, host, planner } = session;
  const source = await openSource(host.folder, referenceOf(draft));
  const current = withoutBlanks(draft.answers.slices);
  const wish = valueOf(draft, 'rubric.wish');
  const rubric = paragraphs(
    ...current.map(({ title, items }) => `${title}\n${bullets(items.map(({ text }) => text))}`),
  );
  const revision =
    current.length > 0 || wish !== ''
      ? { rubric, wish: wish || 'Make it complete, and stricter.' }
      : undefined;
  const proposal = await planner.consult({
    ...briefRubricPlanner(
      requestOf(draft),
      { location: source.location, media: possibleMedia(draft) },
      revision,
    ),
    async reference(camera) {
      const seen = await firstLook(source, camera);
      draft.found.characters = charactersOf(seen);
      return seen;
    },
    activity: 'The planner is drafting a rubric',
    form: rubricForm(comparableMedia, idsOf(possibleMedia(draft))),
  });

  let number = 0;
  draft.answers.slices = proposal.slices.map(({ title, items }) => ({
    parent: null,
    title,
    items: items.map(({ text }) => ({ id: `R${++number}`, text })),
  }));
  // The aspects name items by id, and the new rubric reuses the old ids.
  draft.answers.aspects = [];
  draft.answers.values['rubric.wish'] = '';
  if (deliverableOf(draft).length === 0) draft.answers.values.paths = joinList(proposal.deliverable);
  const standings = proposal.slices.flatMap(({ items }) =>
    items.map(({ text, reference }) => [oneLine(text), reference] as const),
  );
  draft.found.standings = Object.fromEntries(standings);
  askForFacts(draft, proposal.missing_facts);
  const { title, audience, medium, mask } = proposal;
  draft.answers.values.mask ||= mask.join(', ');
  Object.assign(draft.found, { title, audience, medium, split: '' });
}
