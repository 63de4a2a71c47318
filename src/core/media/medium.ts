import { newerRelease } from '../errors';

/** The plan keys that only some media use. */
export const showingKeys = ['serve', 'shots', 'start', 'probes'] as const;
export type ShowingKey = (typeof showingKeys)[number];

/**
 * A medium is a way of showing work to judges, such as prose or screenshots. These are the facts about one that rules,
 * prompts and the wizard use. Each medium's module in `evidence/media/` gives them, beside the code that does its I/O.
 */
export interface MediumTraits {
  /** Its name in a plan. Runs store it, so it never changes. */
  id: string;
  /** Completes "The deliverable is …". */
  noun: string;
  /** How the wizard offers it. */
  choice: { label: string; detail: string };
  /** Whether judges see what the work does or looks like, and not its files. */
  isCaptured: boolean;
  /** Whether a reference can be shown in this medium too, which the loop mode needs. */
  isComparable: boolean;
  /** Whether the work is a site. Agents can then `look` at it, and Open Build serves it. */
  isBrowsable?: boolean;
  /** The tools with which a blind judge can use either side. */
  judgeTools?: 'use-page' | 'use-program';
  /** Whether commands stay off unless the plan names a setup or a check. */
  needsNoCommands?: boolean;
  keys?: Partial<Record<ShowingKey, 'optional' | 'required'>>;
  /** The pictures that are enough for a match, as globs inside a side, and a sentence on the rest. By default it takes all. */
  overview?: { pictures: readonly string[]; note: string };
  /** A paragraph for those who build and criticise, for panelists, and for the planner who proposes `keys`. */
  prompts?: { builder?: string; panelist?: string; planner?: string };
}

export function findMedium<Medium extends MediumTraits>(media: readonly Medium[], id: string): Medium {
  const medium = media.find((each) => each.id === id);
  if (!medium) throw newerRelease(`it has \`medium: ${id}\``);
  return medium;
}

export function idsOf(media: readonly MediumTraits[]): string[] {
  return media.map(({ id }) => id);
}

export function keysOf({ keys }: MediumTraits): ShowingKey[] {
  return showingKeys.filter((key) => keys?.[key] !== undefined);
}
