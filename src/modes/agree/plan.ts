import * as z from 'zod';
import { plainPresentation } from '../../core/media/keys';
import { isGlob } from '../../core/paths';
import type { PlanDocument } from '../../core/plan/document';
import { readKeys } from '../../core/plan/front-matter';
import { amount, filled, innerPath, numeric, sharedKeys, word } from '../../core/plan/keys';
import { type PlanProblem, type Reading, refuse } from '../../core/plan/problems';
import { units } from '../../core/plan/spellings';
import type { Launch } from '../../core/run/mode';
import { oneLine, paragraphs, slugOf } from '../../core/text/format';
import { addedByUser, criterion, entriesOf, findSection, readCriteria, readProse } from '../shared/plan';

export const usual = { auditors: 3, rounds: 5, bar: 'poc' } as const;
const bars = ['poc', 'production'] as const;
const maxAuditors = 9;

const seconds = (usually: number) => numeric(z.number().positive(), units.seconds).default(usually);
const bot = z.strictObject({
  name: filled
    .toLowerCase()
    .regex(/^[\w-]+$/)
    .default('greptile'),
  target: numeric(z.int().min(1).max(5)).default(5),
  poll: seconds(30),
  nudge_after: seconds(480),
  give_up_after: seconds(1800),
});

const agreeKeys = sharedKeys.extend({
  auditors: numeric(z.int().min(1).max(maxAuditors))
    .default(usual.auditors)
    .describe(`a whole number from 1 to ${maxAuditors}`),
  rounds: amount('rounds', usual.rounds),
  bar: word(bars).default(usual.bar).describe('`bar: poc` or `bar: production`'),
  harness: word(['shared', 'orchestrator-only'])
    .default('shared')
    .describe('`harness: shared` or `harness: orchestrator-only`'),
  contract: innerPath
    .refine((path) => /\.md$/i.test(path) && !isGlob(path))
    .optional()
    .describe('a Markdown file inside the folder, such as `contract: docs/contract.md`'),
  bot: z
    .preprocess(
      (value): unknown =>
        value === false || /^(none)?$/i.test(String(value))
          ? null
          : value === true
            ? {}
            : typeof value === 'string'
              ? { name: value }
              : value,
      bot.nullable(),
    )
    .default(null)
    .describe(
      '`bot: none`, a name such as `bot: greptile`, or `{name, target, poll, nudge_after, give_up_after}` with times in seconds',
    ),
});

/** The agree mode's plan, as the journal stores it. */
export const agreePlan = z.object({
  title: z.string(),
  problem: z.object({ who: z.string(), how: z.string(), whyNow: z.string() }),
  goal: z.string(),
  criteria: z.array(criterion),
  scope: z.string(),
  decisions: z.array(z.string()),
  auditors: z.int(),
  cap: z.int(),
  bar: z.enum(bars),
  /** Whether only Gauntlet runs the checks (the "harness"), and auditors just read their logs. */
  harnessByEngine: z.boolean(),
  /** The path at which the contract is committed. */
  path: z.string(),
  bot: bot.nullable(),
});
export type AgreePlan = z.infer<typeof agreePlan>;

export function readAgreePlan(document: PlanDocument): Reading<Launch & { plan: AgreePlan }> {
  const read = readKeys(document.frontMatter, agreeKeys);
  const problems: PlanProblem[] = read.ok ? [] : read.problems;
  const problem = readProblem(document, problems);
  const goal = readProse(document, 'Goal', 'Say what will be true when it is done.', problems);
  const section = findSection(document, 'Criteria', problems);
  const criteria = readCriteria(section, 'C', problems).map(({ id, text }) => ({ id, text }));
  if (section && criteria.length === 0)
    problems.push({
      line: section.line,
      message: 'There are no criteria. Write each as `- **C1** What a stranger could check.`',
    });
  const scope = findSection(document, 'Scope', problems, 'optional')?.body ?? '';
  const decisions = entriesOf(findSection(document, 'Decisions', problems, 'optional')).map(({ text }) =>
    oneLine(text),
  );
  if (!read.ok || problems.length > 0) return refuse(problems);

  const keys = read.value;
  const { auditors, bar, rounds: cap = usual.rounds } = keys;
  const title = document.title ?? oneLine(goal).slice(0, 60);
  const [introduction, ...added] = addedByUser(document, [
    'Problem',
    'Goal',
    'Criteria',
    'Scope',
    'Decisions',
  ]);
  const path = keys.contract ?? `docs/contracts/${slugOf(title)}.md`;
  const harnessByEngine = keys.harness === 'orchestrator-only';
  return {
    ok: true,
    value: {
      keys,
      deliverable: [],
      reference: null,
      presentation: plainPresentation('code'),
      calls: [
        { role: 'builder', builds: true, few: 1, many: cap },
        { role: 'auditor', builds: false, few: auditors, many: auditors * cap },
        { role: 'verifier', builds: false, few: 0, many: 2 * cap },
      ],
      commits: { optional: false, newBranch: { name: `feat/${slugOf(title)}`, ask: false } },
      readOnly: [path],
      detectsChecks: true,
      needsCommands: Object.keys(keys.checks).length > 0,
      plan: {
        title,
        problem,
        goal: paragraphs(introduction, goal, ...added),
        criteria,
        scope,
        decisions,
        auditors,
        cap,
        bar,
        harnessByEngine,
        path,
        bot: keys.bot,
      },
    },
  };
}

/** Reads the Problem section, which must say who has the problem and how it hurts them. */
function readProblem(document: PlanDocument, problems: PlanProblem[]): AgreePlan['problem'] {
  const section = findSection(document, 'Problem', problems);
  const parts = (section?.body ?? '').split(
    /^[ \t]*(?:[-*+]|\d+[.)])?[ \t]*(?:\[[ x]?\] *)?[*_]*(who|how|why now)(?: (?:it )?hurts)?[*_]*[:?][*_]*/gim,
  );
  const field = (label: string) =>
    oneLine(parts.filter((_, at) => at % 2 === 0 && parts[at - 1]?.toLowerCase() === label).join(' '));
  const found = {
    who: field('who'),
    how: oneLine(`${field('how')} ${parts[0] ?? ''}`),
    whyNow: field('why now'),
  };
  if (section && (found.who === '' || field('how') === ''))
    problems.push({
      line: section.line,
      message:
        'A contract needs a user and their pain. Write `- **Who:** …`, `- **How:** …` and `- **Why now:** …`.',
    });
  return found;
}
