import type * as z from 'zod';
import { mediaFaults, presentationOf } from '../../../core/media/keys';
import type { Launch } from '../../../core/mode';
import { isSection, type PlanDocument } from '../../../core/plan/document';
import { readKeys } from '../../../core/plan/front-matter';
import { type PlanProblem, type Reading, refuse } from '../../../core/plan/problems';
import { paragraphs } from '../../../core/text';
import { readAspects } from './aspects';
import { readRubric } from './rubric';
import { loopKeys, type LoopPlan } from './schema';

const ownSections = ['Task', 'Build Method', 'Bar to Hit', 'Rubric'];

export function readLoopPlan(document: PlanDocument): Reading<Launch & { plan: LoopPlan }> {
  const { lineOf } = document.frontMatter;
  const keys = readKeys(document.frontMatter, loopKeys);
  const problems = keys.ok ? clashingKeys(keys.value, lineOf) : keys.problems;
  const body = readBody(document, problems);
  if (!keys.ok || !body || problems.length > 0) return refuse(problems);

  const { reference, share_reference, medium, deliverable, rounds, panel, unattended, audience, mask } =
    keys.value;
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
  };
  return {
    ok: true,
    value: {
      keys: keys.value,
      deliverable,
      reference: { location: reference, shared: share_reference },
      presentation: presentationOf(keys.value, medium, deliverable, panel === 'blind'),
      calls: likelyCalls(plan),
      plan,
    },
  };
}

/** A short run has two rounds an aspect and wins its first panel. A long one has four merges, each with a panel. */
function likelyCalls({ aspects, slices, cap }: LoopPlan): Launch['calls'] {
  const rounds = (perEntry: number) => aspects.length * Math.min(perEntry, cap ?? Infinity);
  const [few, many] = [rounds(2), rounds(4) + 3 * rounds(1)];
  const merged = aspects.length > 1 ? 1 : 0;
  return [
    { role: 'builder', builds: true, few, many },
    { role: 'critic', builds: false, few: few + merged, many: many + 4 * merged },
    { role: 'integrator', builds: true, few: merged, many: 4 * merged },
    { role: 'panelist', builds: false, few: 2 * slices.length, many: 5 * slices.length },
  ];
}

function clashingKeys(keys: z.output<typeof loopKeys>, lineOf: (key: string) => number): PlanProblem[] {
  const problems = mediaFaults(keys, keys.medium).map(({ key, message }) => ({ line: lineOf(key), message }));
  if (keys.panel === 'rubric' && keys.rounds === 'unbounded') {
    const message =
      'A rubric panel has no reference to end the run, so it needs a cap. Write `rounds: 5`, say.';
    problems.push({ line: lineOf('rounds'), message });
  }
  if (keys.unattended && keys.budget_usd === undefined && keys.budget_requests === undefined) {
    const message = 'An unattended run needs a budget. Add `budget_usd` or `budget_requests`.';
    problems.push({ line: lineOf('unattended'), message });
  }
  return problems;
}

function readBody(document: PlanDocument, problems: PlanProblem[]) {
  const section = (title: string) => {
    const [first, second] = document.sections.filter((candidate) => isSection(candidate, title));
    if (!first)
      problems.push({ line: document.lastLine, message: `Add the missing section \`## ${title}\`.` });
    if (second)
      problems.push({ line: second.line, message: `There are two \`## ${title}\` sections. Join them.` });
    return first;
  };
  const [task, method, rubric] = [section('Task'), section('Build Method'), section('Rubric')];
  if (!task || !method || !rubric) return undefined;
  if (task.body === '') problems.push({ line: task.line, message: 'The task is empty. Say what to build.' });

  const earlierProblems = problems.length;
  const slices = readRubric(rubric, problems);
  const items = slices.flatMap((slice) => slice.items).map(({ id, passage }) => ({ id, line: passage.line }));
  // With a broken rubric, complaints about who owns which item would only be echoes.
  const aspects = problems.length === earlierProblems ? readAspects(method, items, problems) : [];

  const addedByUser = document.sections
    .filter((candidate) => !ownSections.some((title) => isSection(candidate, title)))
    .map(({ title, body }) => paragraphs(`### ${title}`, body));
  return {
    task: paragraphs(document.introduction, task.body, ...addedByUser),
    aspects,
    slices: slices.map(({ headings, items }) => ({
      headings,
      items: items.map(({ id, text }) => ({ id, text })),
    })),
  };
}
