import * as z from 'zod';
import { proof } from '../../../core/checks/proof';
import { mediaKeys } from '../../../core/media/keys';
import {
  amount,
  commaList,
  command,
  filled,
  flag,
  innerPath,
  numeric,
  sharedKeys,
  word,
} from '../../../core/plan/keys';
import { criterion } from '../../shared/plan';

export const depths = ['lite', 'standard', 'full'] as const;
export type Depth = (typeof depths)[number];

const globs = (example: string) =>
  commaList(innerPath).default([]).describe(`paths or globs inside the folder, such as \`${example}\``);
const revision = (example: string) =>
  z
    .union([filled, z.int().transform(String)])
    .optional()
    .describe(`a branch, a tag or a commit, such as \`${example}\``);
const grade = (key: string, usual: number) =>
  numeric(z.number().min(0).max(5))
    .default(usual)
    .describe(`a number from 0 to 5, such as \`${key}: ${usual}\``);

export const reviewKeys = sharedKeys.extend({
  base: revision('base: main'),
  head: revision('head: origin/paging'),
  depth: word(depths)
    .optional()
    .describe(`one of: ${depths.join(', ')}`),
  fix: z.boolean().default(true).describe('`true` or `false`'),
  rounds: amount('rounds', 4),
  agent_calls: amount('agent_calls', 10),
  bar: word(['given', 'inferred']).optional().describe('`bar: given` or `bar: inferred`'),
  allow: globs('allow: [src, test]'),
  forbid: globs('forbid: [migrations]'),

  reference: filled
    .optional()
    .describe('images, an address or `route:/path`, such as `reference: refs/pricing.png`'),
  serve: mediaKeys.shape.serve,
  // A comma may also be part of a query.
  routes: z
    .preprocess(
      (value) => (typeof value === 'string' ? value.split(/,\s*(?=\/)/) : value),
      z.array(filled.regex(/^\/(?!\/)/)),
    )
    .refine((routes) => routes.length <= 6)
    .default([])
    .describe('up to six routes, such as `routes: [/pricing, /]`'),
  mask: mediaKeys.shape.mask,
  margin: grade('margin', 0.3),
  floor: grade('floor', 3.5),
  min: grade('min', 3),

  prove: command.optional().describe('one command, such as `prove: npm run e2e`'),
  reset: command.optional().describe('one command, such as `reset: npm run db:reset`'),
  env_file: innerPath.optional().describe('a file inside the folder, such as `env_file: .env.test`'),
  database: filled.optional().describe('a glob for the name of the database, such as `database: "*_test"`'),
  allow_remote_database: flag,
});

/** A review's plan, as the journal stores it. A null depth or limit is chosen later, from the size of the branch. */
export const reviewPlan = z.object({
  title: z.string().nullable(),
  context: z.string(),
  depth: z.enum(depths).nullable(),
  fix: z.boolean(),
  rounds: z.int().nullable(),
  calls: z.int().nullable(),
  criteria: z.array(criterion),
  inferred: z.boolean(),
  allow: z.array(z.string()),
  forbid: z.array(z.string()),
  graded: z
    .object({
      rubric: z.array(criterion),
      mask: z.array(z.string()),
      margin: z.number(),
      floor: z.number(),
      min: z.number(),
    })
    .nullable(),
  proof: proof.nullable(),
});
export type ReviewPlan = z.infer<typeof reviewPlan>;
