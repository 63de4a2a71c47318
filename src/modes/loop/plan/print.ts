import { asSectionBody, isSection, parseDocument } from '../../../core/plan/document';
import { printFrontMatter } from '../../../core/plan/front-matter';
import { planFormat } from '../../../core/plan/keys';
import { bullets, count, oneLine, paragraphs } from '../../../core/text/format';
import { printCriteria, printCriterion } from '../../shared/plan';
import { printAngles } from './angles';
import { readRubric } from './rubric';
import { type Aspect, judgedSlices, type LoopPlan, type RubricItem, type Slice } from './schema';

/** `onRubric` is a paragraph for the user, which no agent reads. */
export function printLoopPlan(
  plan: LoopPlan,
  otherKeys: Record<string, unknown> = {},
  onRubric = '',
): string {
  const angles = plan.contest?.angles ?? [];
  const frontMatter = printFrontMatter({
    gauntlet: planFormat,
    mode: 'loop',
    strategy: plan.contest && 'contest',
    drafts: plan.contest?.drafts,
    reference: plan.reference ?? undefined,
    medium: plan.medium,
    deliverable: plan.deliverable,
    rounds: plan.cap ?? 'unbounded',
    panel: plan.panel === 'blind' ? undefined : plan.panel,
    unattended: plan.unattended || undefined,
    audience: plan.audience ?? undefined,
    mask: plan.mask.length > 0 ? plan.mask : undefined,
    share_reference: plan.shareReference || undefined,
    ...otherKeys,
  });
  const text = paragraphs(
    frontMatter,
    `# ${oneLine(plan.title)}`,
    '## Task',
    asSectionBody(plan.task),
    angles.length > 0 && `## Angles\n\n${printAngles(angles)}`,
    '## Build Method',
    ...describeMethod(plan),
    bullets(plan.aspects.map(printAspect)),
    '## Bar to Hit',
    plan.slices.some(({ items }) => items.some(({ measure }) => measure !== undefined)) &&
      'Code decides each measured item, from repeated runs of the merged build. "Cannot tell" is no pass.',
    judgedSlices(plan.slices).length > 0 && describeBar(plan),
    onRubric,
    '## Rubric',
    ...plan.slices.map((slice, index) => printSlice(slice, plan.slices[index - 1])),
  );
  return `${text}\n`;
}

/** Replaces one item's text in a plan file, and leaves the rest in its author's words and layout. */
export function reviseItem(planText: string, revised: RubricItem): string {
  const document = parseDocument(planText);
  if (!document.ok) return planText;
  const { source, sections } = document.value;
  const written = sections
    .filter((section) => isSection(section, 'Rubric'))
    .flatMap((rubric) => readRubric(rubric, []))
    .flatMap((slice) => slice.items)
    .find(({ id }) => id === revised.id);
  if (!written) return planText;
  return source.slice(0, written.passage.start) + printCriterion(revised) + source.slice(written.passage.end);
}

function describeMethod({ cap, contest }: LoopPlan): (string | undefined)[] {
  const limit =
    cap === null
      ? 'Rounds have no limit, and each costs money.'
      : `It also stalls after ${count(cap, 'round')} in one entry.`;
  return [
    contest &&
      `First ${contest.drafts} builders each make the whole: one plain pass, and one from each angle. Blind matches ` +
        'choose the best, and the aspects work only where it is behind. Their work replaces it unless it loses a match ' +
        'to it. At the end, the best build plays the plain pass.',
    'Each aspect has one builder, who works in a private copy. After every round a new, harsh critic lists ' +
      'the defects. An item closes only when the critic drops it and the builder shows the change.',
    'An aspect stalls, and you are asked what to do, when an item stays open for three rounds in a row, when ' +
      `one reopens for the third time, or when the builder is blocked. ${limit}`,
  ];
}

function describeBar({ panel }: LoopPlan): string {
  return panel === 'blind'
    ? 'One new panelist per slice compares the build with the reference, without knowing which is which. Every ' +
        'panelist must clearly prefer the build. Then new panelists must agree, with the sides swapped.'
    : 'One new panelist per slice judges the build against the rubric alone. Every panelist must find that it ' +
        'meets their slice. Then new panelists must agree. This is not a blind comparison.';
}

function printAspect({ id, items, after, brief }: Aspect): string {
  const order = after.length > 0 ? `; after ${after.join(', ')}` : '';
  return `**${id}** (${items.join(', ')}${order})${brief.trim() && `: ${oneLine(brief)}`}`;
}

function printSlice({ headings, items }: Slice, previous: Slice | undefined): string {
  const isNew = (depth: number) =>
    depth === headings.length - 1 || headings.slice(0, depth + 1).some((h, i) => h !== previous?.headings[i]);
  const lines = headings.map(
    (heading, depth) => isNew(depth) && `${'#'.repeat(depth + 3)} ${oneLine(heading)}`,
  );
  return paragraphs(...lines, printCriteria(items));
}
