import { bullets, joinList, oneLine, splitList } from '../core/text/format';
import { statementsIn } from '../modes/shared/plan';
import type { Draft } from './draft';
import { valueOf } from './step';

/** Fills fields with what the planner proposes or the wizard detects, without ever erasing what the user wrote. */

export function isByHand(draft: Draft, id: string): boolean {
  return valueOf(draft, id) !== '' && valueOf(draft, id) !== draft.proposed[id]?.trim();
}

/** Puts a value in a field, unless the user has written their own there. It says whether the field now has the value. */
export function propose(draft: Draft, id: string, value: string): boolean {
  if (isByHand(draft, id)) return valueOf(draft, id) === value.trim();
  draft.answers.values[id] = draft.proposed[id] = value;
  return true;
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

/** Replaces the proposed entries of a list. The user's own stay, and come first. It adds none beyond `most` in all. */
export function proposeList(
  draft: Draft,
  id: string,
  entries: readonly string[],
  layout: Layout,
  most = Infinity,
): void {
  const own = entriesByHand(draft, id, layout);
  const fresh = layout.read(layout.write(entries)).filter((entry) => !own.includes(entry));
  const added = [...new Set(fresh)].slice(0, Math.max(0, most - own.length));
  draft.proposed[id] = layout.write(added);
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
