import * as z from 'zod';
import { checkResult } from '../../../core/run/commands';
import { captured, size } from '../../../core/run/steps';
import { event } from '../../shared/events';
import { defect, ending, evidence, origin } from '../events';
import { angle } from '../plan/schema';

/** What only a contest records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */

/** A whole build that plays in matches. Its id is `draft-2` or `merge-1`, say. */
const entrant = z.object({ id: z.string(), commit: z.string() });
export type Entrant = z.infer<typeof entrant>;

/** The two sides of a match. The holder was the best build when the match was set. */
const side = z.enum(['holder', 'challenger']);
export type MatchSide = z.infer<typeof side>;

const forEachSide = <Value extends z.ZodType>(value: Value) => z.object({ holder: value, challenger: value });

const purpose = z.enum(['knockout', 'ratchet', 'judge-test', 'plain-pass']);
export type Purpose = z.infer<typeof purpose>;

const matchVote = z.object({
  prefers: side.nullable(),
  clearly: z.boolean(),
  reasoning: z.string(),
  /** Where each side falls short of the other, at places in its real files. */
  gaps: forEachSide(z.array(defect)),
});
export type MatchVote = z.infer<typeof matchVote>;

/** A match needs no judges if one side fails checks that the other passes, if measures decide it, or if both look the same. */
const result = z.object({ winner: side.nullable(), by: z.enum(['votes', 'faults', 'likeness', 'measures']) });
export type MatchResult = z.infer<typeof result>;

/** What a match's judge said, for a builder: to take something from the `other` build, or to keep what that one lacks. */
const matchNote = defect.extend({ kind: z.enum(['take', 'keep']), other: z.string() });
export type MatchNote = z.infer<typeof matchNote>;

/** Counts all matches from 0, also those that needed no judges. */
const match = z.int();

export const contestEvent = z.discriminatedUnion('type', [
  event('angles-proposed', { angles: z.array(angle) }),
  event('draft-returned', {
    draft: z.string(),
    commit: z.string(),
    summary: z.string(),
    evidence: z.array(evidence),
    blocked: z.string().nullable(),
  }),
  event('draft-checked', {
    draft: z.string(),
    results: z.array(checkResult),
    capture: captured.nullable(),
    defects: z.array(defect),
  }),
  event('draft-sent-back', { draft: z.string(), defects: z.array(defect) }),

  event('match-set', { purpose, holder: entrant, challenger: entrant }),
  event('match-opened', {
    match,
    digest: z.string(),
    holderFirst: z.boolean(),
    origins: forEachSide(z.array(origin)),
    sizes: forEachSide(size),
  }),
  event('match-voted', { match, order: z.int(), vote: matchVote }),
  event('match-decided', { match, result }),
  event('best-build-set', { entrant, why: z.string() }),

  event('knockout-ended', {}),
  event('match-notes-given', { lane: z.string(), notes: z.array(matchNote) }),
  event('scout-ended', {}),
  /** A critique's minor defects. They replace the earlier ones on these items. */
  event('minor-defects-found', { items: z.array(z.string()), commit: z.string(), defects: z.array(defect) }),

  event('merge-kept', {}),
  /** `lanes` are the aspects whose work it held. */
  event('merge-set-aside', { match, lanes: z.array(z.string()) }),
  event('panel-voided', {}),
  event('comparison-asked', {}),
  event('ending-reached', { ending }),
]);
export type ContestEvent = z.infer<typeof contestEvent>;
