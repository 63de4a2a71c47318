import type * as z from 'zod';
import { mediaKeys, plainPresentation, presentationOf } from '../../../core/media/keys';
import { findMedium, type MediumTraits } from '../../../core/media/medium';
import type { Presentation } from '../../../core/media/presentation';
import type { PlanDocument } from '../../../core/plan/document';
import { readKeys } from '../../../core/plan/front-matter';
import { type PlanProblem, type Reading, refuse } from '../../../core/plan/problems';
import type { Launch } from '../../../core/run/mode';
import { paragraphs, slugOf } from '../../../core/text/format';
import { addedByUser, findSection, numbered, readCriteria } from '../../shared/plan';
import { depthTable, limitsOf } from '../rules/depth';
import { reviewKeys, type ReviewPlan } from './schema';

type Keys = z.output<typeof reviewKeys>;

const usualRubric = [
  'Hierarchy: the eye finds what matters first, and the next action is plain.',
  'Layout: spacing and alignment follow one rhythm, and nothing is cramped, clipped or adrift.',
  'Type: sizes, weights and line lengths are easy to read, and consistent.',
  'Colour: contrast is enough everywhere, in light and in dark.',
  'The narrow window is laid out for its size, and is not the wide one squeezed.',
];

/** Each key, and those that it makes no sense without. */
const needs: Record<string, string[]> = {
  ...Object.fromEntries(['serve', 'routes', 'margin', 'floor', 'min'].map((key) => [key, ['reference']])),
  reset: ['prove', 'env_file', 'database'],
  env_file: ['prove'],
  database: ['reset'],
};

export function readReviewPlan(
  document: PlanDocument,
  media: readonly MediumTraits[],
): Reading<Launch & { plan: ReviewPlan }> {
  const { values, lineOf } = document.frontMatter;
  const read = readKeys(document.frontMatter, reviewKeys);
  const problems: PlanProblem[] = read.ok ? [] : read.problems;
  for (const [key, others] of Object.entries(needs)) {
    for (const other of key in values ? others.filter((name) => !(name in values)) : [])
      problems.push({
        line: lineOf(key),
        message: `\`${key}\` needs \`${other}\`. Add that, or remove this.`,
      });
  }
  const listIn = (title: string, letter: string) =>
    readCriteria(findSection(document, title, problems, 'optional'), letter, problems).map(
      ({ id, text }) => ({ id, text }),
    );
  const [criteria, rubric] = [listIn('Criteria', 'C'), listIn('Visual Rubric', 'V')];
  if (rubric.length > 0 && !('reference' in values))
    problems.push({
      line: lineOf('reference'),
      message: 'A visual rubric needs `reference`. Add that, or remove the section.',
    });
  if (!read.ok || problems.length > 0) return refuse(problems);

  const keys = read.value;
  const { mask, margin, floor, min, reference, prove } = keys;
  const plan: ReviewPlan = {
    title: document.title ?? null,
    context: paragraphs(...addedByUser(document, ['Criteria', 'Visual Rubric'])),
    depth: keys.depth ?? null,
    fix: keys.fix,
    rounds: keys.rounds ?? null,
    calls: keys.agent_calls ?? null,
    criteria,
    inferred: keys.bar === 'inferred' || criteria.length === 0,
    allow: keys.allow,
    forbid: keys.forbid,
    graded:
      reference === undefined
        ? null
        : { rubric: rubric.length > 0 ? rubric : numbered(usualRubric, 'V'), mask, margin, floor, min },
    proof:
      prove === undefined
        ? null
        : {
            prove,
            reset: keys.reset ?? null,
            envFile: keys.env_file ?? null,
            database: keys.database ?? null,
            allowRemote: keys.allow_remote_database,
          },
  };
  return {
    ok: true,
    value: {
      keys,
      deliverable: [],
      reference: reference === undefined ? null : { location: reference, shared: false },
      presentation: presentationFor(keys, media),
      calls: likelyCalls(plan),
      commits: {
        optional: false,
        base: keys.base ?? null,
        head: keys.head,
        newBranch: { name: `fix/${slugOf(plan.title ?? 'review')}`, ask: true },
      },
      detectsChecks: true,
      mayGoUnseen: true,
      proof: plan.proof ?? undefined,
      plan,
    },
  };
}

function presentationFor(
  { reference, serve, routes, mask }: Keys,
  media: readonly MediumTraits[],
): Presentation {
  if (reference === undefined) return plainPresentation('code');
  return {
    ...presentationOf(mediaKeys.parse({ serve, mask, shots: routes }), findMedium(media, 'page'), [], true),
    pairsFirstShot: true,
  };
}

/** A short review passes its first round. A long one takes every round. */
function likelyCalls(plan: ReviewPlan): Launch['calls'] {
  const depth = plan.depth ?? 'standard';
  const { rounds } = limitsOf(plan, depth);
  const critics = depthTable[depth].critics.length;
  return [
    { role: 'critic', builds: false, few: critics, many: critics + rounds - 1 },
    { role: 'challenger', builds: false, few: 0, many: depth === 'full' ? 1 : 0 },
    { role: 'fixer', builds: true, few: 0, many: rounds - 1 },
    { role: 'scorer', builds: false, few: plan.graded ? 2 : 0, many: plan.graded ? rounds + 1 : 0 },
  ];
}
