import * as z from 'zod';
import { plainPresentation } from '../../core/media/keys';
import type { PlanDocument } from '../../core/plan/document';
import { readKeys } from '../../core/plan/front-matter';
import { amount, checksKey, commaList, flag, innerPath, sharedKeys, word } from '../../core/plan/keys';
import { type PlanProblem, type Reading, refuse } from '../../core/plan/problems';
import type { Launch } from '../../core/run/mode';
import { oneLine, paragraphs, sameName } from '../../core/text/format';
import { addedByUser, criterion, entriesOf, findSection, readCriteria, readProse } from '../shared/plan';

export const criteriaRange = { fewest: 3, most: 7 };
export const usualCap = 5;

const selfKeys = sharedKeys.extend({
  deliverable: commaList(innerPath)
    .refine((paths) => paths.length > 0)
    .describe('paths or globs inside the folder, such as `deliverable: [src/cart.js]`'),
  medium: word(['text', 'code']).default('code').describe('`medium: text` or `medium: code`'),
  rounds: amount('rounds', usualCap),
  checks: checksKey({ graded: flag, policy: flag }),
});

/** A self-loop's plan, as the journal stores it. */
export const selfPlan = z.object({
  title: z.string(),
  task: z.string(),
  deliverable: z.array(z.string()),
  cap: z.int(),
  /** A criterion with a `check` is scored without a grader, by the worst result of `check` and `moreChecks`. */
  criteria: z.array(
    criterion.extend({ check: z.string().nullable(), moreChecks: z.array(z.string()).optional() }),
  ),
  preserve: z.array(z.string()),
  /** Names of checks. A `graded` one can also warn or stop the run by its exit code. A failed `policy` one ends the run. */
  graded: z.array(z.string()),
  policy: z.array(z.string()),
});
export type SelfPlan = z.infer<typeof selfPlan>;

export function checksOf({ check, moreChecks = [] }: SelfPlan['criteria'][number]): string[] {
  return check === null ? [] : [check, ...moreChecks];
}

const checkMark = /\(check(s?)\s*:\s*([^)]*)\):?/gi;

export function readSelfPlan(document: PlanDocument): Reading<Launch & { plan: SelfPlan }> {
  const read = readKeys(document.frontMatter, selfKeys);
  const problems: PlanProblem[] = read.ok ? [] : read.problems;
  const task = readProse(document, 'Task', 'Say what the deliverable should become.', problems);
  const section = findSection(document, 'Criteria', problems);
  const written = readCriteria(section, 'C', problems);
  const { fewest, most } = criteriaRange;
  if (section && (written.length < fewest || written.length > most))
    problems.push({
      line: section.line,
      message: `There are ${written.length} criteria. Write ${fewest} to ${most}, each as \`- **C1** What must hold.\``,
    });
  const preserve = entriesOf(findSection(document, 'Preserve', problems, 'optional')).map(({ text }) => text);
  if (!read.ok) return refuse(problems);

  const { deliverable, medium, rounds: cap = usualCap, checks } = read.value;
  const criteria = written.map(({ id, text, line }) => {
    const known = (given: string) => Object.keys(checks).find((name) => sameName(name, given));
    const namesIn = (names: string) =>
      known(names) ? [names] : names.replaceAll('`', '').split(/\s*(?:,\s*and\b|[,;&+]|\band\b)\s*/);
    // "(checks: length, charset)" is plain prose, unless the plan has such a check.
    const marks = [...text.matchAll(checkMark)].filter(
      ([, plural, names = '']) => plural === '' || namesIn(names).some(known),
    );
    const named = marks.flatMap(([, , names = '']) => namesIn(names));
    for (const name of named.filter((given) => !known(given)))
      problems.push({ line, message: `There is no check "${name}". Add it under \`checks\`.` });
    const all = [...new Set(named.flatMap((given) => known(given) ?? []))];
    const [check = null, ...moreChecks] = all;
    return {
      id,
      check,
      ...(moreChecks.length > 0 && { moreChecks }),
      text:
        oneLine(marks.reduce((rest, [mark]) => rest.replace(mark, ''), text)) ||
        all.map((name) => `The check ${name} passes.`).join(' '),
    };
  });
  if (problems.length > 0) return refuse(problems);

  const marked = (key: 'graded' | 'policy') =>
    Object.entries(checks).flatMap(([name, check]) => (check[key] ? [name] : []));
  const [introduction, ...added] = addedByUser(document, ['Task', 'Criteria', 'Preserve']);
  const title = document.title ?? deliverable.join(', ');
  const plan = {
    title,
    task: paragraphs(introduction, task, ...added),
    deliverable,
    cap,
    criteria,
    preserve,
    graded: marked('graded'),
    policy: marked('policy'),
  };
  const graders = criteria.some(({ check }) => check === null) ? 1 : 0;
  const calls = [
    { role: 'builder', builds: true, few: 1, many: cap },
    { role: 'grader', builds: false, few: graders, many: graders * (cap + 2) },
  ];
  const needsCommands = criteria.some(({ check }) => check !== null) || plan.policy.length > 0;
  return {
    ok: true,
    value: {
      keys: read.value,
      deliverable,
      reference: null,
      presentation: plainPresentation(medium, deliverable),
      calls,
      needsCommands,
      plan,
    },
  };
}
