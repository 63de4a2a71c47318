import { UserError } from '../../core/errors';
import { type Choice, chosenValue, type DraftAspect, typed, typedId } from '../../core/view/wizard';
import { aspectsForm } from '../../modes/loop/forms/proposals';
import { aspectFaults } from '../../modes/loop/plan/aspects';
import { briefAspectPlanner } from '../../modes/loop/prompts/planner';
import type { Draft } from '../draft';
import { type InterviewStep, type Session, valueOf } from '../step';
import { requestOf } from './request';
import { itemIds, itemsOf } from './rubric';

const options: Choice[] = [
  { value: 'use', label: 'Use these aspects', detail: '' },
  { value: 'edit', label: 'Edit them', detail: '' },
  { value: 'single', label: 'No fan-out', detail: 'One builder does it all.' },
];

const choiceOf = (draft: Draft) => chosenValue(draft.answers, 'split', options);

export function aspectsOf(draft: Draft): DraftAspect[] {
  if (choiceOf(draft) === 'single')
    return [{ id: 'whole', brief: 'All of the work.', items: itemIds(draft), after: [] }];
  const name = (id: string) => id.trim().toLowerCase();
  return draft.answers.aspects.map((aspect) => ({
    ...aspect,
    id: name(aspect.id),
    after: aspect.after.map(name),
  }));
}

export const aspectsStep: InterviewStep = {
  id: 'aspects',
  title: 'Aspects',
  summary: (draft) =>
    aspectsOf(draft)
      .map(({ id }) => id)
      .join(', '),

  page: ({ draft }) => ({
    heading: 'How should the work be split?',
    intro:
      'Each aspect gets its own builder and critic, and they work at the same time. Aspects that would change the same lines should come one after another.',
    parts: [
      { kind: 'aspects', editableWhen: { id: 'split', value: 'edit' } },
      {
        kind: 'choices',
        id: 'split',
        label: 'Split',
        options,
        typed: { label: 'A different kind of split', example: 'By audience, not by file' },
      },
      {
        kind: 'actions',
        actions: draft.answers.aspects.length > 0 ? [] : [{ id: 'propose', label: 'Ask the Planner' }],
      },
    ],
  }),

  async prepare(session) {
    const { draft } = session;
    if (draft.answers.aspects.length > 0) followRubric(draft);
    else if (choiceOf(draft) !== 'single') await proposeAspects(session);
  },

  assumption: () => "The planner's aspects, as it proposed them.",

  async confirm(session) {
    const { draft } = session;
    if (choiceOf(draft) === typed) {
      await proposeAspects(session, valueOf(draft, typedId('split')) || 'Split it along other lines.');
      return 'stay';
    }
    const aspects = aspectsOf(draft);
    if (aspects.length === 0)
      throw new UserError('There are no aspects yet. Ask the planner, add some, or choose no fan-out.');
    const faults = aspectFaults(aspects, itemIds(draft), false);
    if (faults.length > 0) throw new UserError(faults.map(({ message }) => message).join('\n'));
    return undefined;
  },

  actions: { propose: proposeAspects },
};

async function proposeAspects({ draft, planner }: Session, wish = ''): Promise<void> {
  const rejected = draft.answers.aspects.map(({ id, brief }) => `${id}: ${brief}`).join('\n');
  const { aspects } = await planner.consult({
    ...briefAspectPlanner(requestOf(draft), itemsOf(draft), wish && `${wish}\n\nIn place of:\n${rejected}`),
    activity: 'The planner is splitting the work',
    form: aspectsForm(itemIds(draft)),
  });
  draft.answers.aspects = aspects;
  delete draft.answers.values.split;
}

/** After an edit of the rubric, drops removed items from their aspects, and gives a new item to the aspect of the item above it. */
function followRubric(draft: Draft): void {
  const ids = itemIds(draft);
  const aspects = draft.answers.aspects.map((aspect) => ({
    ...aspect,
    items: aspect.items.filter((id) => ids.includes(id)),
  }));
  let previous = aspects[0];
  for (const id of ids) {
    const owner = aspects.find(({ items }) => items.includes(id));
    if (owner) previous = owner;
    else previous?.items.push(id);
  }
  const kept = aspects.filter(({ items }) => items.length > 0);
  const exists = (name: string) => kept.some(({ id }) => id === name);
  draft.answers.aspects = kept.map((aspect) => ({ ...aspect, after: aspect.after.filter(exists) }));
}
