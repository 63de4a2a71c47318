import * as z from 'zod';
import { checkResult } from '../../core/run/commands';
import { captured } from '../../core/run/steps';
import { event, place, stepName } from '../shared/events';
import { assessment } from '../shared/fields';
import { criterion } from '../shared/plan';
import { depths } from './plan/schema';
import { lenses } from './rules/depth';

/** What a review records in the journal. Stored runs depend on these shapes: add to them, and change nothing. */

const id = z.string();
const commit = z.string();

/** Worst first. */
export const severities = ['critical', 'important', 'minor'] as const;

/** What is wrong, and how to see it. */
const report = place.extend({
  severity: z.enum(severities),
  title: z.string(),
  trigger: z.string(),
  expected: z.string(),
  actual: z.string(),
  security: z.boolean(),
  /** Findings from `critic` and `verdict` are an agent's opinion and can be disputed. The others cannot. */
  source: z.enum(['critic', 'verdict', 'check', 'guard', 'scope', 'visual', 'proof']),
  fingerprint: z.string(),
  by: stepName.nullable(),
});
export type Report = z.infer<typeof report>;

const standing = z.enum(['open', 'fixed', 'refuted', 'unreproduced', 'deferred']);
export type Standing = z.infer<typeof standing>;

const stage = z.enum(['base', 'checks', 'critics', 'challenge', 'pair', 'score', 'fix', 'tests', 'proof']);
export type ReviewPhase = z.infer<typeof stage>;

export const verdicts = ['PASS', 'FAIL'] as const;
const verdict = z.enum(verdicts);
export type Verdict = z.infer<typeof verdict>;

const claimed = z.object({
  finding: id,
  outcome: z.enum(['fixed', 'unreproduced']),
  explanation: z.string(),
  test: z.object({ paths: z.array(z.string()), command: z.string() }).nullable(),
});
export type Claimed = z.infer<typeof claimed>;

const scores = z.object({
  by: stepName,
  ours: z.array(z.number()),
  theirs: z.array(z.number()),
  passed: z.boolean(),
});
export type Scores = z.infer<typeof scores>;

const bar = z.enum(['met', 'unmet', 'could-not-run', 'flaky']);
export type BarState = z.infer<typeof bar>;

const stop = z.enum(['clean', 'no-fix', 'plateau', 'rounds', 'calls', 'cannot-run']);
export type Stop = z.infer<typeof stop>;

const ruling = z.object({
  decision: z.string(),
  why: z.string(),
  costIfWrong: z.string(),
  finding: id.optional(),
});
export type Ruling = z.infer<typeof ruling>;

const limits = z.object({ rounds: z.int(), calls: z.int() });

export const reviewEvent = z.discriminatedUnion('type', [
  event('scoped', {
    depth: z.enum(depths),
    limits,
    criteria: z.array(criterion),
    critics: z.array(z.object({ lane: id, lenses: z.array(z.enum(lenses)) })),
  }),
  event('stage-entered', { stage }),
  event('ruled', { ruling }),
  event('note-added', { text: z.string() }),
  event('base-checked', { results: z.array(checkResult) }),
  event('checked', { results: z.array(checkResult), capture: captured.nullable() }),

  event('reviewed', {
    by: stepName,
    summary: z.string(),
    dropped: z.int(),
    /** Set by the critic who gives the verdict. `restsOn` has the findings that make it a FAIL. */
    judgement: z.object({ verdict, criteria: z.array(assessment), restsOn: z.array(id) }).nullable(),
  }),
  event('finding-raised', { id, report, standing }),
  event('finding-restated', { id, report }),
  event('finding-moved', { id, standing, why: z.string(), by: stepName.nullable(), cites: place.optional() }),
  event('finding-lowered', { id, why: z.string() }),
  event('challenged', { answered: z.boolean() }),
  event('verdict-overturned', {}),

  event('fix-returned', {
    commit,
    subject: z.string(),
    summary: z.string(),
    claims: z.array(claimed),
    changed: z.array(z.string()),
    touchesFiles: z.boolean(),
    /** The findings whose file now differs from when they were raised. */
    changedFor: z.array(z.string()).optional(),
  }),
  event('test-isolated', { finding: id, commit }),
  event('test-run', { finding: id, when: z.enum(['before', 'after']), result: checkResult }),

  event('paired', { digest: z.string(), buildFirst: z.boolean(), shots: z.record(z.string(), z.string()) }),
  event('scored', { scores }),
  event('graded', { bar, why: z.string() }),
  event('proof-tried', { result: checkResult }),
  event('proved', { bar, why: z.string() }),

  event('round-measured', { open: z.int() }),
  event('ended', { stop, obstacles: z.array(z.string()) }),
  event('taken-up', { offer: id, limits }),
]);
export type ReviewEvent = z.infer<typeof reviewEvent>;
