import * as z from 'zod';
import { charge } from '../core/run/cost';
import { answers, preview } from '../core/view/wizard';

/** What the wizard detected or the planner proposed. The user does not edit these. */
const found = z
  .object({
    /** The medium, the kind of work, the depth of review and the bar that are recommended. */
    medium: z.string(),
    kind: z.string(),
    depth: z.string(),
    bar: z.string(),
    branch: z.string(),
    /** The ids of the media that the reference allows, with commas between them. */
    media: z.string(),
    /** What the reference loses when it is read as text. */
    losses: z.array(z.string()),
    /** The request and its files, when they were last confirmed. */
    request: z.string(),
    files: z.array(z.string()),
    /** The headings of the rubric, as the planner last proposed them. */
    headings: z.array(z.string()),
    /** The files that the user has been asked about once, because they looked like a slip. */
    queried: z.string(),
    /** Why the reference cannot be compared with the deliverable. */
    mismatch: z.string(),
    /** Not empty while the user has yet to confirm the automatic split of a rubric that had too few slices. */
    split: z.string(),
    /** By an item's text, how the planner found that the reference does on it. */
    standings: z.record(z.string(), z.enum(['strong', 'weak'])),
    /** The planner's questions for facts that the folder lacks. */
    questions: z.array(z.string()),
    /** About how many characters an agent has to read of the reference, and so of the work. */
    characters: z.number(),
    /** A fingerprint of the answers that Playback's preview was made from. */
    previewed: z.string(),
  })
  .partial();

export const draft = z.object({
  step: z.string().nullable(),
  confirmed: z.array(z.string()),
  /** Steps on which the user has answered for themselves. "Just Proceed" keeps those answers. */
  touched: z.array(z.string()),
  answers,
  /** By field, what the wizard or the planner last put there. Whatever differs from it, the user wrote. */
  proposed: z.record(z.string(), z.string()).default({}),
  /** The aspects as the planner last proposed them. */
  proposedAspects: answers.shape.aspects.default([]),
  /** By step, what it depends on, as that was when its answer was given. */
  basis: z.record(z.string(), z.record(z.string(), z.string())).default({}),
  found,
  suggestions: z.array(z.object({ value: z.string(), detail: z.string() })),
  /** By step, what "Just Proceed" chose for the user. */
  assumptions: z.record(z.string(), z.string()),
  /** The planner's latest call. `unfinished` is a hash of its request, until it is answered. */
  consultation: z.object({ number: z.int(), unfinished: z.string().nullable() }),
  charges: z.array(charge),
  preview: preview.nullable().catch(null),
});
export type Draft = z.infer<typeof draft>;

export function emptyDraft(): Draft {
  return {
    step: null,
    confirmed: [],
    touched: [],
    answers: { values: {}, slices: [], aspects: [] },
    proposed: {},
    proposedAspects: [],
    basis: {},
    found: {},
    suggestions: [],
    assumptions: {},
    consultation: { number: 0, unfinished: null },
    charges: [],
    preview: null,
  };
}
