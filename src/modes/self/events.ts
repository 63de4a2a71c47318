import * as z from 'zod';
import { checkResult } from '../../core/run/commands';
import { event, stepName } from '../shared/events';
import { criterion } from '../shared/plan';

/** What a self-loop records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */

export const remedies = ['local-fix', 'full-rewrite'] as const;

const score = z.object({
  criterion: z.string(),
  /** Null if the criterion's check could not run. */
  value: z.int().nullable(),
  /** The grader that gave the score. Null if a check decided it. */
  by: stepName.nullable(),
  evidence: z.string(),
  /** A file of the work, or a log. */
  path: z.string().nullable(),
  weakness: z.string(),
  /** What the builder should fix. Set for a score below the pass mark. */
  ticket: z.object({ kind: z.string(), evidence: z.string(), remedy: z.enum(remedies) }).nullable(),
});
export type Score = z.infer<typeof score>;

const ending = z.object({
  word: z.enum(['DONE', 'BLOCKED', 'STALLED', 'CAP REACHED']),
  cause: z.string(),
  /** What the user would have to do or decide. */
  next: z.string(),
});
export type Ending = z.infer<typeof ending>;

export const selfEvent = z.discriminatedUnion('type', [
  event('note-added', { text: z.string() }),
  event('baseline-checked', { results: z.array(checkResult) }),
  event('built', {
    commit: z.string(),
    aim: z.string(),
    summary: z.string(),
    blocked: z.string().nullable(),
    /** Set if the builder changed no file since the previous iteration. */
    unchanged: z.boolean().optional(),
  }),
  event('checked', {
    results: z.array(checkResult),
    scores: z.array(score),
    breaches: z.array(z.string()),
    /** What is wrong whatever the scores: a check that blocks and decides no criterion, or a missing deliverable. */
    faults: z.array(z.string()).optional(),
  }),
  event('graded', { scores: z.array(score) }),
  event('tightening-due', {}),
  event('tightened', { criteria: z.array(criterion) }),
  event('judged', { ending: ending.nullable() }),
]);
export type SelfEvent = z.infer<typeof selfEvent>;
