import { UserError } from '../../core/errors';
import { sameName } from '../../core/text/format';
import { type Choice, chosenValue, type DraftAspect, typed, typedId } from '../../core/view/wizard';
import { aspectsForm } from '../../modes/loop/forms/proposals';
import { aspectFaults } from '../../modes/loop/plan/aspects';
import { briefAspectPlanner } from '../../modes/loop/prompts/planner';
import type { Draft } from '../draft';
import { type InterviewStep, type Session, valueOf } from '../step';
import { requestOf, theWork } from './request';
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
  dependsOn: (draft) =>
    choiceOf(draft) === 'single'
      ? {}
      : {
          ...theWork(draft),
          'the rubric': JSON.stringify(itemsOf(draft).toSorted((a, b) => a.id.localeCompare(b.id))),
        },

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

  prepare: followRubric,
  proposal: {
    isMissing: (draft) => draft.answers.aspects.length === 0 && choiceOf(draft) !== 'single',
    make: (session) => proposeAspects(session, ''),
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
};

/** The aspects that the user added, renamed or briefed, or gave another order or an item of another's. */
function ownAspects({ answers, proposedAspects }: Draft): DraftAspect[] {
  const isAsProposed = ({ id, brief, items, after }: DraftAspect) => {
    const proposed = proposedAspects.find((other) => other.id === id);
    const others = proposedAspects.flatMap((other) => (other === proposed ? [] : other.items));
    const order = proposed?.after.filter((name) => answers.aspects.some((aspect) => aspect.id === name));
    return (
      proposed?.brief === brief &&
      order?.join() === after.join() &&
      !items.some((item) => others.includes(item))
    );
  };
  return answers.aspects.filter(
    (aspect) => (aspect.id + aspect.brief).trim() !== '' && !isAsProposed(aspect),
  );
}

async function proposeAspects({ draft, planner }: Session, wish: string): Promise<void> {
  const own = ownAspects(draft);
  const rejected = draft.answers.aspects
    .filter((aspect) => !own.includes(aspect))
    .map(({ id, brief }) => `${id}: ${brief}`)
    .join('\n');
  const { aspects } = await planner.consult({
    ...briefAspectPlanner(
      requestOf(draft),
      itemsOf(draft),
      wish && `${wish}\n\nIn place of:\n${rejected}`,
      own,
    ),
    activity: 'The planner is splitting the work',
    form: aspectsForm(itemIds(draft)),
  });
  // An aspect of the user's keeps the items that it has, and takes any more that the planner gave it.
  const taken = own.flatMap(({ items }) => items);
  const merged = aspects.map((aspect) => {
    const items = aspect.items.filter((id) => !taken.includes(id));
    const theirs = own.find(({ id }) => sameName(id, aspect.id));
    return theirs ? { ...theirs, items: [...theirs.items, ...items] } : { ...aspect, items };
  });
  draft.proposedAspects = structuredClone(
    merged.filter((aspect) => !own.some(({ id }) => sameName(id, aspect.id))),
  );
  draft.answers.aspects = [
    ...merged,
    ...own.filter(({ id }) => !aspects.some((aspect) => sameName(id, aspect.id))),
  ];
  dropEmpty(draft);
  delete draft.answers.values.split;
}

/** After an edit of the rubric, drops removed items from their aspects, and gives a new item to the aspect of the item above it. */
function followRubric({ draft, tell }: Session): void {
  const { answers } = draft;
  const ids = itemIds(draft);
  for (const aspect of answers.aspects) aspect.items = aspect.items.filter((id) => ids.includes(id));
  const own = ownAspects(draft);
  const guesses: string[] = [];
  let previous = answers.aspects.find(({ items }) => items.length > 0);
  for (const id of ids) {
    const owner = answers.aspects.find(({ items }) => items.includes(id));
    previous = owner ?? previous;
    // What an aspect of the user's own holds is for them to say.
    if (owner || !previous || own.includes(previous)) continue;
    previous.items.push(id);
    guesses.push(`${id} to ${previous.id}`);
  }
  dropEmpty(draft);
  if (guesses.length > 0 && choiceOf(draft) !== 'single')
    tell(`Each new item went to the aspect of the one above it: ${guesses.join(', ')}.`);
}

/** An aspect of the user's own stays even with no items, for them to fill or to remove. */
function dropEmpty(draft: Draft): void {
  const own = ownAspects(draft);
  const kept = draft.answers.aspects.filter((aspect) => aspect.items.length > 0 || own.includes(aspect));
  const exists = (name: string) => kept.some(({ id }) => sameName(id, name));
  draft.answers.aspects = kept.map((aspect) => ({ ...aspect, after: aspect.after.filter(exists) }));
}
