import { bullets, joinList, oneLine, splitList } from '../core/text/format';
import { statementsIn } from '../modes/shared/plan';
import type { Draft } from './draft';
import { valueOf } from './step';

/** Fills fields with what the planner proposes or the wizard detects, without ever erasing what the user wrote. */

export function isByHand(draft: Draft, id: string): boolean {
  return valueOf(draft, id) !== '' && valueOf(draft, id) !== draft.proposed[id]?.trim();
}

/** Puts a value in a field, unless the user has written their own there or emptied it. It says whether the field now has the value. */
export function propose(draft: Draft, id: string, value: string): boolean {
  const isEmptied = draft.answers.values[id]?.trim() === '' && Boolean(draft.proposed[id]);
  if (isEmptied || isByHand(draft, id)) return valueOf(draft, id) === value.trim();
  draft.answers.values[id] = draft.proposed[id] = value;
  return true;
}

/** Lets these fields take a proposal again, if the user has emptied them. */
export function reopenEmptied(draft: Draft, ids: readonly string[]): void {
  for (const id of ids) if (valueOf(draft, id) === '') draft.proposed[id] = '';
}

/** How the entries of a list are written in its field. */
interface Layout {
  read: (text: string) => string[];
  write: (entries: readonly string[]) => string;
}

export const withCommas: Layout = { read: splitList, write: joinList };
export const onLines: Layout = { read: statementsIn, write: (entries) => bullets(entries.map(oneLine)) };

/** The entries of a list that the user added or reworded. */
export function entriesByHand(draft: Draft, id: string, { read }: Layout): string[] {
  const proposed = read(draft.proposed[id] ?? '');
  return read(valueOf(draft, id)).filter((entry) => !proposed.includes(entry));
}

/** Replaces the proposed entries of a list. The user's own stay first, and those that they removed stay out. It adds none beyond `most` in all. */
export function proposeList(
  draft: Draft,
  id: string,
  entries: readonly string[],
  layout: Layout,
  most = Infinity,
): void {
  const own = entriesByHand(draft, id, layout);
  const removed = layout
    .read(draft.proposed[id] ?? '')
    .filter((entry) => !layout.read(valueOf(draft, id)).includes(entry));
  const fresh = layout.read(layout.write(entries)).filter((entry) => ![...own, ...removed].includes(entry));
  const added = [...new Set(fresh)].slice(0, Math.max(0, most - own.length));
  draft.proposed[id] = layout.write([...added, ...removed]);
  draft.answers.values[id] = layout.write([...own, ...added]);
}

/** Whether there is anything that would be lost with the draft. */
export function hasWork(draft: Draft): boolean {
  const { confirmed, answers } = draft;
  return (
    confirmed.length > 0 ||
    answers.slices.length > 0 ||
    Object.keys(answers.values).some((id) => isByHand(draft, id))
  );
}
