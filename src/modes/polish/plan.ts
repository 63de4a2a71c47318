import * as z from 'zod';
import { mediaFaults, mediaKeys, presentationOf } from '../../core/media/keys';
import { findMedium, idsOf, type MediumTraits } from '../../core/media/medium';
import type { PlanDocument } from '../../core/plan/document';
import { readKeys } from '../../core/plan/front-matter';
import {
  amount,
  commaList,
  filled,
  innerPath,
  listOf,
  numeric,
  sharedKeys,
  word,
} from '../../core/plan/keys';
import { type PlanProblem, type Reading, refuse } from '../../core/plan/problems';
import type { Launch } from '../../core/run/mode';
import { paragraphs, slugOf } from '../../core/text/format';
import { addedByUser, readProse } from '../shared/plan';
import { critics as known, isKnownCritic, kinds, nameOf, trioFor } from './trio';

export const usual = { target: 99, cap: 12 };
const ownLanes = ['fix', 'grouping', 'checks', 'agreed', 'parked'];

const critic = filled.transform((name) => (/\.md$/i.test(name) ? name : name.toLowerCase())).pipe(innerPath);

const polishKeys = (media: readonly MediumTraits[]) =>
  sharedKeys.extend({
    ...mediaKeys.pick({ serve: true, shots: true, start: true, probes: true }).shape,
    deliverable: commaList(innerPath)
      .refine((paths) => paths.length > 0)
      .describe('the paths or globs that the critics judge, such as `deliverable: [src/ui]`'),
    scope: commaList(innerPath)
      .default([])
      .describe('the paths or globs that may be changed, such as `scope: [src/ui, test]`'),
    kind: word(kinds)
      .default('code')
      .describe(`one of: ${kinds.join(', ')}`),
    critics: commaList(critic)
      .refine((trio) =>
        trio.every(
          (name) => (isKnownCritic(name) || /\.md$/i.test(name)) && !ownLanes.includes(nameOf(name)),
        ),
      )
      .refine((trio) => trio.length === 3 && new Set(trio.map(nameOf)).size === 3)
      .optional()
      .describe(
        `exactly three different critics, each the path of a Markdown file or one of: ${Object.keys(known).join(', ')}`,
      ),
    medium: word(idsOf(media))
      .default('code')
      .describe(`one of: ${idsOf(media).join(', ')}`),
    requests: listOf(filled.regex(/^(GET|HEAD|OPTIONS) \/(?!\/)\S*$|^(POST|PUT|PATCH|DELETE) \/(?!\/)/))
      .default([])
      .describe(
        'a list such as `GET /orders` or `POST /orders {"count": 2}`, each in quotes if it has a body',
      ),
    target: numeric(z.number().min(1).max(100), /^%$/)
      .default(usual.target)
      .describe(`a score from 1 to 100, such as \`target: ${usual.target}\``),
    rounds: amount('rounds', usual.cap),
    audience: filled.optional().describe('one sentence on who the work is for'),
    commit_style: filled
      .optional()
      .describe('how the project words a commit, such as `commit_style: Conventional Commits`'),
  });

/** The polish mode's plan, as the journal stores it. */
export const polishPlan = z.object({
  title: z.string(),
  task: z.string(),
  deliverable: z.array(z.string()),
  scope: z.array(z.string()),
  /** Each is the name of a built-in critic, or the path of a Markdown file that describes one. */
  critics: z.array(z.string()),
  target: z.number(),
  cap: z.int(),
  audience: z.string().nullable(),
  commitStyle: z.string().nullable(),
});
export type PolishPlan = z.infer<typeof polishPlan>;

export function readPolishPlan(
  document: PlanDocument,
  media: readonly MediumTraits[],
): Reading<Launch & { plan: PolishPlan }> {
  const { lineOf } = document.frontMatter;
  const read = readKeys(document.frontMatter, polishKeys(media));
  const problems: PlanProblem[] = read.ok ? [] : read.problems;
  const task = readProse(document, 'Task', 'Say what should be polished.', problems);
  if (!read.ok) return refuse(problems);

  const keys = read.value;
  const { deliverable, medium, requests, target, rounds: cap = usual.cap } = keys;
  const traits = findMedium(media, medium);
  const showing = { ...keys, mask: [], live_reference: false };
  problems.push(
    ...mediaFaults(showing, traits, media).map(({ key, message }) => ({ line: lineOf(key), message })),
  );
  if (
    (medium === 'requests') !== (requests.length > 0 && keys.serve !== undefined) ||
    (medium !== 'requests' && requests.length > 0)
  )
    problems.push({
      line: lineOf('medium'),
      message: '`medium: requests`, `serve` and `requests` go together. Write all three.',
    });
  if (problems.length > 0) return refuse(problems);

  const [introduction, ...added] = addedByUser(document, ['Task']);
  const plan: PolishPlan = {
    title: document.title ?? deliverable.join(', '),
    task: paragraphs(introduction, task, ...added),
    deliverable,
    scope: keys.scope.length > 0 ? keys.scope : deliverable,
    critics: keys.critics ?? trioFor(keys.kind),
    target,
    cap,
    audience: keys.audience ?? null,
    commitStyle: keys.commit_style ?? null,
  };
  const few = Math.min(3, cap);
  return {
    ok: true,
    value: {
      keys,
      deliverable,
      reference: null,
      presentation: { ...presentationOf(showing, traits, deliverable, false), requests },
      calls: [
        { role: 'critic', builds: false, few: 3 * few, many: 3 * cap },
        { role: 'grouper', builds: false, few, many: cap },
        { role: 'fixer', builds: true, few: 1, many: cap },
      ],
      commits: { optional: true, newBranch: { name: `polish/${slugOf(plan.title)}`, ask: false } },
      detectsChecks: true,
      needsDeliverable: true,
      includes: plan.critics.filter((name) => !isKnownCritic(name)).map((path) => ({ key: 'critics', path })),
      plan,
    },
  };
}
