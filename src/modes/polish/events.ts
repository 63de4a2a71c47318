import * as z from 'zod';
import { checkResult } from '../../core/run/commands';
import { captured } from '../../core/run/steps';
import { event, place } from '../shared/events';

/** The journal events of the polish mode. Stored runs depend on these shapes: add to them, and change nothing. */

const issue = place.extend({
  problem: z.string(),
  /** If the critic raised this issue in the previous round too, its number in that round's list. */
  repeats: z.int().nullish(),
});

const review = z.object({
  critic: z.string(),
  score: z.int(),
  reasoning: z.string(),
  issues: z.array(issue),
});
export type Review = z.infer<typeof review>;

/** Issues that describe the same problem. A group is `agreed` if at least two critics raised it. */
const group = z.object({
  id: z.string(),
  title: z.string(),
  agreed: z.boolean(),
  issues: z.array(issue.extend({ critic: z.string() })),
});
export type Group = z.infer<typeof group>;

const verdict = z.enum(['PASS', 'NEAR', 'CONTINUE']);
export type Verdict = z.infer<typeof verdict>;

const ending = z.enum(['PASSED', 'PLATEAU', 'CAP REACHED', 'FAILED ROUNDS']);
export type Ending = z.infer<typeof ending>;

const checked = { results: z.array(checkResult), capture: captured.nullable() };

export const polishEvent = z.discriminatedUnion('type', [
  event('note-added', { text: z.string() }),
  event('baseline-checked', checked),
  event('round-started', {}),
  event('reviewed', { review }),
  event('scored', { average: z.number(), verdict }),
  event('grouped', { groups: z.array(group) }),
  event('fix-due', {}),
  event('fix-returned', {
    commit: z.string(),
    subject: z.string(),
    summary: z.string(),
    changed: z.array(z.string()),
  }),
  /** A fix with no faults is kept, and the next round starts from it. */
  event('fix-judged', { ...checked, faults: z.array(z.string()) }),
  event('ended', { ending }),
]);
export type PolishEvent = z.infer<typeof polishEvent>;
