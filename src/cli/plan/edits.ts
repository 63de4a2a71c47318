import { joinList, splitList } from '../../core/text/format';
import { type Answers, chosenValue, nextItemId, type Part, typed, typedId } from '../../core/view/wizard';
import { choose, enter } from '../terminal/prompts';
import { printAspect } from './print';

/** Asks for a new answer to a part of a wizard's page, and writes it into `answers`. */
export interface Edit {
  label: string;
  hint?: string;
  make: (answers: Answers) => Promise<void> | void;
}

export function editOf(part: Part, current: Answers): Edit | undefined {
  switch (part.kind) {
    case 'text':
      return {
        label: part.label,
        hint: part.help,
        async make({ values }) {
          const initial = values[part.id] ?? '';
          const multiline = part.rows > 1 || initial.includes('\n');
          values[part.id] = await enter(part.label, { initial, example: part.example, multiline });
        },
      };
    case 'choices':
      return { label: part.label, make: (answers) => editChoice(part, answers) };
    case 'toggle':
      return {
        label: part.label,
        hint: part.help,
        make: ({ values }) => void (values[part.id] = values[part.id] ? '' : 'on'),
      };
    case 'rubric':
      return { label: 'The rubric', make: editRubric };
    case 'aspects':
      return current.values[part.editableWhen.id] === part.editableWhen.value
        ? { label: 'The aspects', make: editAspects }
        : undefined;
    default:
      return undefined;
  }
}

async function editChoice(part: Extract<Part, { kind: 'choices' }>, answers: Answers): Promise<void> {
  const { id, label, options } = part;
  const entries = options.map(({ value, label, detail }) => ({ value, label, hint: detail }));
  const own = part.typed ? [{ value: typed, label: part.typed.label }] : [];
  const initial = chosenValue(answers, id, options);
  const value = entries.length > 0 ? await choose(label, [...entries, ...own], { initial }) : typed;
  answers.values[id] = value;
  if (value === typed && part.typed)
    answers.values[typedId(id)] = await enter(part.typed.label, {
      initial: answers.values[typedId(id)],
      example: part.typed.example,
    });
}

async function editRubric(answers: Answers): Promise<void> {
  const { slices } = answers;
  const add = async (slice: Answers['slices'][number]) =>
    void slice.items.push({ id: nextItemId(answers), text: await enter('The new item') });
  const change = await choose<() => Promise<void>>('What in the rubric?', [
    ...slices.flatMap((slice) => [
      ...slice.items.map((item) => ({
        label: `${item.id} ${item.text}`,
        value: async () =>
          void (item.text = await enter(`${item.id}, or nothing to remove it`, { initial: item.text })),
      })),
      { label: `Add an item to ${slice.title}`, value: () => add(slice) },
    ]),
    {
      label: 'Add a heading',
      async value() {
        const slice = { parent: null, title: await enter('The heading', { required: true }), items: [] };
        slices.push(slice);
        await add(slice);
      },
    },
  ]);
  await change();
  for (const slice of slices) slice.items = slice.items.filter(({ text }) => text !== '');
  answers.slices = slices.filter(({ items }) => items.length > 0);
}

async function editAspects(answers: Answers): Promise<void> {
  const added = { id: '', brief: '', items: [], after: [] };
  const aspect = await choose<Answers['aspects'][number]>('Which aspect?', [
    ...answers.aspects.map((value) => ({ label: printAspect(value), value })),
    { label: 'Add an aspect', value: added },
  ]);
  if (aspect === added) answers.aspects.push(added);
  const oldId = aspect.id;
  aspect.id = await enter('Its id, or nothing to remove it', { initial: oldId });
  for (const other of answers.aspects)
    other.after = other.after.map((id) => (id === oldId ? aspect.id : id)).filter(Boolean);
  answers.aspects = answers.aspects.filter(({ id }) => id !== '');
  if (aspect.id === '') return;
  aspect.brief = await enter('What it covers', { initial: aspect.brief });
  aspect.items = splitList(await enter('Its items', { initial: joinList(aspect.items), example: 'R1, R2' }));
  aspect.after = splitList(await enter('The aspects that it waits for', { initial: joinList(aspect.after) }));
}
