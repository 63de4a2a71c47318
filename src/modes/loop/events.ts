import * as z from 'zod';
import { measurement } from '../../core/measures/measure';
import { checkResult } from '../../core/run/commands';
import { captured, size } from '../../core/run/steps';
import { event, place } from '../shared/events';

/** What a loop records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */

const id = z.string();
const commit = z.string();
/** Several aspects can have an item for the same check, so it takes both to name one. */
const item = { lane: id, item: id };

export const evidence = z.object({ item: id, ...place.shape });
export type Evidence = z.infer<typeof evidence>;

export const defect = evidence.extend({ problem: z.string() });
export type Defect = z.infer<typeof defect>;

export const origin = z.object({
  shown: z.string(),
  firstLine: z.int(),
  path: z.string(),
  line: z.int().nullable(),
});

const conflict = z.object({ path: z.string(), part: z.string(), lookalikes: z.int() });

export const choice = z.enum(['keep-going', 'new-angle', 'adjust-rubric', 'accept', 'finish']);
export type Choice = z.infer<typeof choice>;

const stall = z.object({
  id,
  lane: id.nullable(),
  item: id.nullable(),
  reason: z.enum([
    'still-open',
    'keeps-reopening',
    'keeps-returning',
    'already-judged',
    'blocked',
    'round-cap',
    'many-merges',
    'panel-cap',
    'no-gain',
    'rewards-length',
  ]),
});
export type Stall = z.infer<typeof stall>;

/** Best first. */
export const ratings = [
  'clearly-prefers-build',
  'meets',
  'prefers-build',
  'toss-up',
  'prefers-reference',
  'does-not-meet',
] as const;
export type Rating = (typeof ratings)[number];

const verdict = z.object({
  rating: z.enum(ratings),
  reasoning: z.string(),
  /** The build's gaps, at their places in the real files. */
  gaps: z.array(defect),
  recognised: z.string().nullable(),
});
export type Verdict = z.infer<typeof verdict>;

export const ending = z.enum(['won', 'only-accepted-gaps', 'finished', 'plain-pass-better']);
export type Ending = z.infer<typeof ending>;

const sender = z.enum(['integration', 'panel']);
export type Sender = z.infer<typeof sender>;

/** The events of both strategies. A contest has more of its own. */
export const loopEvent = z.discriminatedUnion('type', [
  event('baseline-checked', { results: z.array(checkResult) }),
  /** Only a merged build's measurements can give a win. */
  event('measured', { on: z.string(), commit, isMerge: z.boolean(), measurements: z.array(measurement) }),
  event('aspect-created', { lane: id, brief: z.string(), item: z.string() }),
  event('aspect-entered', { lane: id, commit, conflicts: z.array(conflict) }),
  event('note-added', { lane: id, text: z.string() }),
  event('round-started', { lane: id }),
  event('build-returned', {
    lane: id,
    commit,
    summary: z.string(),
    /** Only the evidence that counts. */
    evidence: z.array(evidence),
    blocked: z.string().nullable(),
  }),
  /** `defects` are the checks and guards that block. */
  event('build-checked', {
    lane: id,
    results: z.array(checkResult),
    capture: captured.nullable(),
    defects: z.array(defect),
  }),
  event('gate-added', { lane: id, item: id, text: z.string() }),
  event('files-excused', { item: id, paths: z.array(z.string()) }),
  event('critique-returned', { lane: id, defects: z.array(defect) }),
  event('item-opened', { ...item, defects: z.array(defect), regressed: z.boolean() }),
  event('item-unconfirmed', item),
  event('item-closed', item),
  event('round-ended', { lane: id }),
  event('aspect-done', { lane: id }),

  event('stalled', { stall, halts: z.boolean() }),
  event('stall-answered', { stall: id, choice, note: z.string().nullable(), by: z.enum(['user', 'rule']) }),
  event('stall-cleared', { stall: id }),
  event('counters-reset', { lane: id.nullable() }),
  event('builder-replaced', { lane: id }),
  event('item-resumed', item),
  event('item-rewritten', { ...item, text: z.string() }),
  event('item-accepted', item),

  event('integration-started', {}),
  event('aspects-merged', { commit, conflicts: z.array(conflict) }),
  event('integrator-returned', { commit, summary: z.string() }),
  event('merge-integrated', {}),
  event('merge-checked', {
    results: z.array(checkResult),
    capture: captured.nullable(),
    passed: z.boolean(),
    /** Whether the guard against bent checks objected. */
    bent: z.boolean().optional(),
  }),
  event('merge-passed', {}),
  event('merge-sent-back', { by: sender, defects: z.array(defect) }),
  event('item-sent-back', { ...item, defects: z.array(defect) }),

  event('panel-opened', {
    digest: z.string(),
    origins: z.array(origin),
    /** For each slice, whether the first vote shows the build as side A. */
    buildFirst: z.array(z.boolean()),
    sizes: z.object({ build: size, reference: size.nullable() }).optional(),
  }),
  event('verdict-returned', { slice: z.int(), verdict }),
  event('confirmation-started', {}),
  event('panel-closed', { won: z.boolean() }),
  event('panel-skipped', {}),
  event('ended', { ending }),
]);
export type LoopEvent = z.infer<typeof loopEvent>;
