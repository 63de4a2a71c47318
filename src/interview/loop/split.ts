import type { DraftSlice } from '../../core/view/wizard';
import { minimumSlices } from '../../modes/loop/plan/schema';

/**
 * Splits the largest slice until the panel has enough. The parts nest under the slice that they came from, and
 * the items keep their order. It needs at least as many items as slices.
 */
export function splitSlices(slices: readonly DraftSlice[]): DraftSlice[] {
  const missing = minimumSlices - slices.length;
  if (missing <= 0) return [...slices];
  const most = Math.max(...slices.map(({ items }) => items.length));
  const largest = slices.find(({ items }) => items.length === most);
  return slices.flatMap((slice) => (slice === largest ? divide(slice, missing + 1) : [slice]));
}

function divide({ parent, title, items }: DraftSlice, parts: number): DraftSlice[] {
  const boundary = (part: number) => Math.ceil((part * items.length) / parts);
  return Array.from({ length: parts }, (_, part) => ({
    parent: parent ?? title,
    title: `Part ${part + 1}`,
    items: items.slice(boundary(part), boundary(part + 1)),
  }));
}
