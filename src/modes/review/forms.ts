import * as z from 'zod';
import { word } from '../../core/plan/keys';
import type { TextOf } from '../../core/run/steps';
import {
  assessments,
  defineForm,
  idAmong,
  line,
  missingPlace,
  notEachOnce,
  path,
  scale,
  statement,
  textOrNull,
  unknownItem,
  withoutSide,
} from '../shared/fields';
import { severities, verdicts } from './events';
import { type Finding, scopeOf, type State } from './state';

const idsOf = (list: readonly { id: string }[]) => list.map(({ id }) => id);
const idOrNull = (ids: readonly string[]) =>
  textOrNull.overwrite((given) => given && idAmong(ids).parse(given));

/** Empty fields are accepted, and the finding is then dropped. Asking again would invite the critic to invent evidence. */
function findingSchema(criteria: readonly string[], touched: readonly string[]) {
  return z.object({
    title: z.string().trim(),
    path,
    line,
    trigger: z.string().trim().describe('The input, state or steps that bring it about.'),
    expected: z.string().trim(),
    actual: z.string().trim(),
    severity: word(severities),
    security: z.boolean(),
    criterion: idOrNull(criteria).describe('The criterion that it breaks, or null.'),
    reopens: idOrNull(touched).describe('The earlier finding that it shows to be unfixed, or null.'),
  });
}
export type Raised = z.infer<ReturnType<typeof findingSchema>>;

/** Why a finding's place is invalid, if it is. A file that the branch deleted is a valid place. */
function misplaced({ range }: State, place: { path: string; line: number | null }, textOf: TextOf) {
  const isGone = textOf(place.path) === undefined && range.files.some((file) => file.path === place.path);
  return place.path === '' || isGone ? undefined : missingPlace(place.path, place.line, textOf);
}

export function findingsForm(state: State) {
  return defineForm({
    name: 'submit_findings',
    description: 'Give every finding. An empty list is a good answer for a sound change.',
    schema: z.object({
      summary: statement,
      findings: z.array(findingSchema(idsOf(scopeOf(state).criteria), [])),
    }),
    problems: ({ findings }, textOf) => findings.map((finding) => misplaced(state, finding, textOf)),
  });
}

export function reviewForm(state: State, touched: readonly Finding[]) {
  const criteria = idsOf(scopeOf(state).criteria);
  return defineForm({
    name: 'submit_review',
    description: 'Give every finding, then each criterion with its evidence, then the verdict that follows.',
    schema: z.object({
      summary: statement,
      findings: z.array(findingSchema(criteria, idsOf(touched))),
      confirmed: z
        .array(idAmong(idsOf(touched)))
        .describe('Of the earlier findings that you were asked to confirm, those that are mended.'),
      criteria: assessments(criteria),
      verdict: word(verdicts),
    }),
    problems: (review, textOf) => [
      ...review.findings.map((finding) => misplaced(state, finding, textOf)),
      ...notEachOnce(review.criteria, 'criterion', criteria),
      review.verdict === 'PASS' &&
        review.criteria.some(({ met }) => !met) &&
        'The verdict cannot be PASS while a criterion is not met.',
    ],
  });
}

export function challengeForm(findings: readonly Finding[]) {
  const answer = z.object({
    finding: idAmong(idsOf(findings)),
    reason: statement,
    path: path.describe('The code that shows it. It may be empty for a finding that stands.'),
    line,
    outcome: word(['stands', 'refuted', 'minor']),
  });
  return defineForm({
    name: 'submit_challenge',
    description: 'Say of each finding whether it stands.',
    schema: z.object({ answers: z.array(answer) }),
    problems: ({ answers }, textOf) => [
      ...notEachOnce(answers, 'finding', idsOf(findings)),
      ...answers.map((given) => given.outcome !== 'stands' && missingPlace(given.path, given.line, textOf)),
    ],
  });
}

export function fixForm(findings: readonly Finding[]) {
  const test = z.object({
    paths: z.array(path).describe('The files of the test, and its fixtures. Nothing of the fix.'),
    command: statement.describe('Runs this test, and as little else as it can.'),
  });
  const fix = z.object({
    finding: idAmong(idsOf(findings)),
    outcome: word(['fixed', 'unreproduced']),
    explanation: statement.describe('The cause and the change, or what you tried.'),
    test: test.nullable().describe('Null only if no behaviour had to change.'),
  });
  return defineForm({
    name: 'submit_fix',
    description: 'Hand over the files as they are now. They become one commit.',
    schema: z.object({
      subject: statement.describe("The commit's first line, in the style of the branch's own."),
      summary: statement,
      fixes: z.array(fix),
    }),
    problems: ({ fixes }, textOf) => [
      ...notEachOnce(fixes, 'finding', idsOf(findings)),
      ...fixes.flatMap(({ test: given }) => [
        given?.paths.length === 0 && "Name the test's files.",
        ...(given?.paths ?? []).map((file) => missingPlace(file, null, textOf)),
      ]),
    ],
  });
}

export function scoresForm(rubric: readonly { id: string }[]) {
  const ids = idsOf(rubric);
  const sides = ['A', 'B'] as const;
  return defineForm({
    name: 'submit_scores',
    description: 'Score both sides on every criterion, and list the gaps of each.',
    schema: z.object({
      scores: z.array(
        z.object({ criterion: idAmong(ids), evidence: statement, A: scale(1, 5), B: scale(1, 5) }),
      ),
      gaps: z.array(z.object({ side: word(sides), criterion: idAmong(ids), path, problem: statement })),
    }),
    problems: ({ scores, gaps }, textOf) => [
      ...notEachOnce(scores, 'criterion', ids),
      ...gaps.flatMap((gap) => [
        unknownItem(gap.criterion, ids),
        missingPlace(`${gap.side}/${withoutSide(gap.side, gap.path)}`, null, textOf),
      ]),
      ...sides.map(
        (side) =>
          scores.some((score) => score[side] < 5) &&
          !gaps.some((gap) => gap.side === side) &&
          `Side ${side} scores below 5, so it needs a gap.`,
      ),
    ],
  });
}
