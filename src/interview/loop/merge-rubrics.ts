import { oneLine, sameName } from '../../core/text/format';
import { type Answers, type DraftSlice, nextItemId } from '../../core/view/wizard';

/**
 * The planner's new rubric, with the user's `own` items that it left out, and the headings that they `renamed`.
 * An item that is word for word in the old
 * rubric keeps its id, and so its aspect. Any other gets an id that no other item and no aspect has.
 */
export function mergeRubrics(
  old: Pick<Answers, 'slices' | 'aspects'>,
  own: readonly DraftSlice[],
  renamed: readonly DraftSlice[],
  proposed: readonly { title: string; texts: string[] }[],
): DraftSlice[] {
  const ids = new Map(old.slices.flatMap(({ items }) => items.map(({ id, text }) => [oneLine(text), id])));
  const staying = own.flatMap(({ items }) => items);
  const reused = proposed
    .flatMap(({ texts }) => texts.flatMap((text) => ids.get(text) ?? []))
    .map((id) => ({ id, text: '' }));
  let next = Number(
    nextItemId({ ...old, slices: [{ parent: null, title: '', items: [...staying, ...reused] }] }).slice(1),
  );
  const placed = new Set<string>();
  const isFirst = (text: string) => !placed.has(text) && Boolean(placed.add(text));
  const merged: DraftSlice[] = proposed.map(({ title, texts }) => ({
    parent: null,
    title,
    items: texts.filter(isFirst).map((text) => ({ id: ids.get(text) ?? `R${next++}`, text })),
  }));
  for (const slice of renamed.filter(({ title }) => !merged.some((other) => sameName(other.title, title)))) {
    const heir = merged.find(({ items }) =>
      items.some(({ text }) => slice.items.some((item) => item.text === text)),
    );
    if (heir && !renamed.some(({ title }) => title === heir.title)) heir.title = slice.title;
  }
  for (const slice of own) {
    const items = slice.items.filter(({ text }) => isFirst(text));
    const home = merged.find(({ title }) => sameName(title, slice.title));
    if (home) home.items.push(...items);
    else merged.push({ ...slice, items });
  }
  return merged.filter(({ items }) => items.length > 0);
}
