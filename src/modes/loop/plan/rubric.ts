import { maxItems } from '../../../core/limits';
import { measureNamedIn } from '../../../core/measures/measure';
import type { Passage, Section } from '../../../core/plan/document';
import type { PlanProblem } from '../../../core/plan/problems';
import { count, sameName } from '../../../core/text/format';
import { splitEntry } from '../../shared/plan';
import { crossCutting, minimumSlices, type RubricItem, type Slice } from './schema';

export interface WrittenItem extends RubricItem {
  measure?: string | undefined;
  passage: Passage;
}

export interface WrittenSlice extends Slice {
  items: WrittenItem[];
}

const example = '`- **R1** What the work must do.`';

/** Whether a plan with the key `measures` leaves nothing to a panel. */
export function isAllMeasured(slices: readonly Slice[]): boolean {
  return (
    slices.length > 0 &&
    slices.every(({ items }) => items.every(({ text }) => measureNamedIn(text) !== undefined))
  );
}

/** Every heading that holds items is a slice. */
export function readRubric(rubric: Section, problems: PlanProblem[], hasMeasures = false): WrittenSlice[] {
  const earlierProblems = problems.length;
  for (const { line } of rubric.entries) {
    problems.push({ line, message: 'This item is in no slice. Put it under a `###` heading.' });
  }
  const slices = rubric.subsections.flatMap((section) => readSlices(section, [], problems));

  const items = slices.flatMap((slice) => slice.items);
  const excess = items[maxItems];
  if (excess) {
    problems.push({
      line: excess.passage.line,
      message: `There are ${items.length} items. Keep the most important: a rubric can have ${maxItems}.`,
    });
    return [];
  }
  const seen: WrittenItem[] = [];
  for (const item of items) {
    const twin = seen.find(({ id }) => sameName(id, item.id));
    if (twin) {
      const message = `The id ${item.id} is already used on line ${twin.passage.line}. Give each item its own.`;
      problems.push({ line: item.passage.line, message });
    }
    seen.push(item);
  }
  const needsPanel = !hasMeasures || !isAllMeasured(slices);
  if (needsPanel && slices.length < minimumSlices && problems.length === earlierProblems) {
    problems.push({
      line: rubric.line,
      message:
        `The rubric has ${count(slices.length, 'slice')}, and the panel needs at least ${minimumSlices}. ` +
        'Group the items under three or more `###` headings.',
    });
  }
  return slices;
}

function readSlices(section: Section, parents: string[], problems: PlanProblem[]): WrittenSlice[] {
  const headings = [...parents, section.title];
  for (const { line } of section.prose) {
    problems.push({ line, message: `No agent would see this text. Make it an item, as in ${example}` });
  }
  if (section.entries.length + section.subsections.length + section.prose.length === 0) {
    problems.push({ line: section.line, message: `This slice has no items. Remove it, or add ${example}` });
  }
  const items = section.entries.flatMap((entry) => readItem(entry, problems) ?? []);
  const nested = section.subsections.flatMap((subsection) => readSlices(subsection, headings, problems));
  return items.length > 0 ? [{ headings, items }, ...nested] : nested;
}

function readItem(passage: Passage, problems: PlanProblem[]): WrittenItem | undefined {
  const { id, text } = splitEntry(passage) ?? {};
  if (!id || !text) {
    problems.push({ line: passage.line, message: `An item needs an id and a text, as in ${example}` });
    return undefined;
  }
  if (sameName(id, crossCutting)) {
    problems.push({ line: passage.line, message: `The id ${crossCutting} is reserved. Choose another.` });
  }
  return { id, text, passage };
}
