import * as z from 'zod';
import { checkResult } from '../../core/run/commands';
import { publishResult } from '../../core/run/pull-request';
import { event, place, stepName } from '../shared/events';
import { assessment } from '../shared/fields';

/** What Build Until Agreed records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */

/** Worst first. */
export const severities = ['HIGH', 'MEDIUM', 'LOW'] as const;
export const rulings = ['CONFIRMED', 'REFUTED', 'DECISION'] as const;

const raised = place.extend({ severity: z.enum(severities), behaviour: z.string(), evidence: z.string() });
export type Raised = z.infer<typeof raised>;

/** Null where the auditor gave no valid report. */
const report = z
  .object({ met: z.boolean(), reason: z.string(), criteria: z.array(assessment), findings: z.array(raised) })
  .nullable();
export type Report = z.infer<typeof report>;

const finding = place.extend({
  id: z.string(),
  severity: z.enum(severities),
  behaviour: z.string(),
  /** The evidence of every auditor who raised this finding. */
  evidence: z.array(z.string()),
  blocks: z.boolean(),
});
export type Merged = z.infer<typeof finding>;

const verification = z.object({
  by: stepName,
  ruling: z.enum(rulings),
  reason: z.string(),
  question: z.string().nullable(),
});
export type Verification = z.infer<typeof verification>;

const question = z.object({
  id: z.string(),
  kind: z.enum([
    'cap',
    'returned',
    'scope',
    'trade-off',
    'goal',
    'blocked',
    'publish',
    'bot-silent',
    'unchanged',
  ]),
  text: z.string(),
  problems: z.array(z.string()),
  finding: z.string().nullable(),
});
export type Question = z.infer<typeof question>;

const stage = z.enum([
  'contract',
  'baseline',
  'build',
  'harness',
  'audit',
  'verify',
  'ask',
  'publish',
  'poll',
]);
export type AgreePhase = z.infer<typeof stage>;

const ending = z.object({ word: z.enum(['AGREED', 'NOT AGREED', 'BOT NOT SATISFIED']), why: z.string() });
export type Ending = z.infer<typeof ending>;

const fix = z.object({ change: z.string(), protects: z.string() });

export const agreeEvent = z.discriminatedUnion('type', [
  event('stage-entered', { stage }),
  event('note-added', { text: z.string() }),
  event('committed', { commit: z.string(), message: z.string() }),
  event('baseline-checked', { results: z.array(checkResult) }),
  event('built', {
    fixes: z.array(fix),
    cuts: z.array(z.string()),
    /** The ids of findings whose file this build changed. `missed` has those whose file is still unchanged. */
    addressed: z.array(z.string()),
    missed: z.array(z.string()).optional(),
  }),
  event('round-started', {}),
  event('harness-run', { results: z.array(checkResult), faults: z.array(z.string()) }),
  event('audited', { by: stepName, report }),
  event('findings-merged', { findings: z.array(finding), fromBot: z.boolean() }),
  event('verified', { finding: z.string(), verification }),
  event('round-judged', { agreed: z.boolean(), why: z.string(), missing: z.array(z.string()) }),
  event('asked', { question }),
  /** `decision` goes into the contract, and `waives` takes a finding off the builder's list. */
  event('answered', {
    choice: z.string(),
    decision: z.string().nullable(),
    waives: z.string().nullable(),
    cap: z.int(),
    instruction: z.string().nullable(),
  }),
  event('published', publishResult.shape),
  event('polled', { at: z.number(), nudged: z.boolean(), score: z.int().nullable() }),
  event('ended', { ending }),
]);
export type AgreeEvent = z.infer<typeof agreeEvent>;
