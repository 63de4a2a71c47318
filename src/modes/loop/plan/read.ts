import type * as z from 'zod';
import { measuresKey, readMeasures } from '../../../core/measures/keys';
import { mediaFaults, presentationOf } from '../../../core/media/keys';
import { findMedium, type MediumTraits } from '../../../core/media/medium';
import type { PlanDocument } from '../../../core/plan/document';
import { readKeys } from '../../../core/plan/front-matter';
import { word } from '../../../core/plan/keys';
import { type PlanProblem, type Reading, refuse } from '../../../core/plan/problems';
import type { Launch } from '../../../core/run/mode';
import { paragraphs } from '../../../core/text/format';
import { addedByUser, findSection, readProse } from '../../shared/plan';
import { readAngles } from './angles';
import { readAspects } from './aspects';
import { likelyCalls } from './calls';
import { linkMeasures } from './measures';
import { isAllMeasured, readRubric } from './rubric';
import { draftLimits, judgedSlices, loopKeys, type LoopPlan, measuredLoopKeys, strategies } from './schema';

const ownSections = ['Task', 'Build Method', 'Bar to Hit', 'Rubric'];

export function readLoopPlan(
  document: PlanDocument,
  media: readonly MediumTraits[],
): Reading<Launch & { plan: LoopPlan }> {
  const { lineOf } = document.frontMatter;
  const problems: PlanProblem[] = [];
  const isContest = word(strategies).safeParse(document.frontMatter.values.strategy).data === 'contest';
  const body = readBody(document, isContest, problems);
  const angles = isContest ? readAngles(findSection(document, 'Angles', problems, 'optional'), problems) : [];
  const isUnjudged = hasMeasures(document) && (!body || isAllMeasured(body.slices));
  const keys = isUnjudged
    ? readKeys(document.frontMatter, measuredLoopKeys(media))
    : readKeys(document.frontMatter, loopKeys(media));
  const { measures, faults } = readMeasures(keys.ok ? keys.value.measures : {});
  problems.unshift(
    ...(keys.ok ? clashingKeys(keys.value, media, lineOf) : keys.problems),
    ...faults.map((message) => ({ line: lineOf('measures'), message })),
  );
  if (!keys.ok || !body || problems.length > 0) return refuse(problems);

  const {
    reference = null,
    share_reference,
    medium,
    deliverable,
    rounds,
    panel,
    unattended,
    audience,
    mask,
  } = keys.value;
  const plan: LoopPlan = {
    title: document.title ?? deliverable.join(', '),
    reference,
    shareReference: share_reference,
    medium,
    deliverable,
    cap: rounds === 'unbounded' ? null : rounds,
    panel,
    unattended,
    audience: audience ?? null,
    mask,
    ...body,
    ...(isContest && { contest: { drafts: keys.value.drafts ?? draftLimits.usual, angles } }),
  };
  return {
    ok: true,
    value: {
      keys: keys.value,
      deliverable,
      reference: reference === null ? null : { location: reference, shared: share_reference },
      presentation: presentationOf(
        keys.value,
        findMedium(media, medium),
        deliverable,
        panel === 'blind' && !isUnjudged,
      ),
      ...(measures.length > 0 && { measures }),
      judgesUseSides: true,
      calls: likelyCalls({ ...plan, slices: judgedSlices(plan.slices) }),
      plan,
    },
  };
}

/** Without any, `(measure: …)` in an item is only text. */
function hasMeasures({ frontMatter }: PlanDocument): boolean {
  return Object.keys(frontMatter.values.measures ?? {}).length > 0;
}

function clashingKeys(
  keys: z.output<ReturnType<typeof measuredLoopKeys>>,
  media: readonly MediumTraits[],
  lineOf: (key: string) => number,
): PlanProblem[] {
  const problems = mediaFaults(keys, findMedium(media, keys.medium), media).map(({ key, message }) => ({
    line: lineOf(key),
    message,
  }));
  if (keys.panel === 'rubric' && keys.rounds === 'unbounded') {
    const message =
      'A rubric panel has no reference to end the run, so it needs a cap. Write `rounds: 5`, say.';
    problems.push({ line: lineOf('rounds'), message });
  }
  if (keys.unattended && keys.budget_usd === undefined && keys.budget_requests === undefined) {
    const message = 'An unattended run needs a budget. Add `budget_usd` or `budget_requests`.';
    problems.push({ line: lineOf('unattended'), message });
  }
  if (keys.drafts !== undefined && keys.strategy !== 'contest') {
    const message = 'Only a contest has drafts. Add `strategy: contest`, or remove this key.';
    problems.push({ line: lineOf('drafts'), message });
  }
  if ('capture' in keys.checks)
    problems.push({
      line: lineOf('checks'),
      message: 'The name "capture" is reserved. Give that check another.',
    });
  return problems;
}

function readBody(document: PlanDocument, isContest: boolean, problems: PlanProblem[]) {
  const task = readProse(document, 'Task', 'Say what to build.', problems);
  const [method, rubric] = ['Build Method', 'Rubric'].map((title) => findSection(document, title, problems));
  if (!method || !rubric) return undefined;

  const earlierProblems = problems.length;
  const { values, lineOf } = document.frontMatter;
  const slices = readRubric(rubric, problems, hasMeasures(document));
  const items = slices.flatMap((slice) => slice.items).map(({ id, passage }) => ({ id, line: passage.line }));
  // With a broken rubric, complaints about who owns which item would only be echoes.
  const aspects = problems.length === earlierProblems ? readAspects(method, items, isContest, problems) : [];
  const names = Object.keys(measuresKey.safeParse(values.measures).data ?? {});
  if (names.length > 0)
    linkMeasures(
      slices.flatMap((slice) => slice.items),
      names,
      lineOf('measures'),
      problems,
    );

  const [introduction, ...added] = addedByUser(
    document,
    isContest ? [...ownSections, 'Angles'] : ownSections,
  );
  return {
    task: paragraphs(introduction, task, ...added),
    aspects,
    slices: slices.map(({ headings, items }) => ({
      headings,
      items: items.map(({ id, text, measure }) => ({ id, text, ...(measure !== undefined && { measure }) })),
    })),
  };
}
