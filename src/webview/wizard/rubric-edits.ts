import type { DraftSlice } from '../../core/view/wizard';

/** What the rubric editor can do, as functions from slices to slices. */

type Slices = readonly DraftSlice[];

export function updateSlice(slices: Slices, index: number, change: Partial<DraftSlice>): DraftSlice[] {
  return slices.map((slice, at) => (at === index ? { ...slice, ...change } : slice));
}

export function setItemText(slices: Slices, id: string, text: string): DraftSlice[] {
  return slices.map((slice) => ({
    ...slice,
    items: slice.items.map((item) => (item.id === id ? { id, text } : item)),
  }));
}

export function removeItem(slices: Slices, id: string): DraftSlice[] {
  return slices.map((slice) => ({ ...slice, items: slice.items.filter((item) => item.id !== id) }));
}

export function insertItem(
  slices: Slices,
  slice: number,
  position: number,
  item: DraftSlice['items'][number],
) {
  return updateSlice(slices, slice, { items: slices[slice]?.items.toSpliced(position, 0, item) ?? [] });
}

/** Moves an item one place up or down. Past the edge of its slice, it joins the neighbouring slice. */
export function moveItem(slices: Slices, id: string, by: -1 | 1): DraftSlice[] {
  const slice = slices.findIndex(({ items }) => items.some((item) => item.id === id));
  const items = slices[slice]?.items ?? [];
  const position = items.findIndex((item) => item.id === id);
  const [item, neighbour] = [items[position], slices[slice + by]];
  if (item && items[position + by]) return insertItem(removeItem(slices, id), slice, position + by, item);
  if (item && neighbour)
    return insertItem(removeItem(slices, id), slice + by, by === 1 ? 0 : neighbour.items.length, item);
  return [...slices];
}

export function moveSlice(slices: Slices, index: number, by: -1 | 1): DraftSlice[] {
  const [slice, neighbour] = [slices[index], slices[index + by]];
  return slice && neighbour ? slices.with(index, neighbour).with(index + by, slice) : [...slices];
}

/** Removes a slice. So that no text is lost, its items join the slice above, or the one below if it is the first. */
export function dissolveSlice(slices: Slices, index: number): DraftSlice[] {
  const heir = index === 0 ? 1 : index - 1;
  const items = [Math.min(index, heir), Math.max(index, heir)].flatMap((at) => slices[at]?.items ?? []);
  return updateSlice(slices, heir, { items }).toSpliced(index, 1);
}
