import * as z from 'zod';
import { measuresKey } from '../../../core/measures/keys';
import { mediaKeys, mediumKey } from '../../../core/media/keys';
import type { MediumTraits } from '../../../core/media/medium';
import { commaList, filled, flag, innerPath, numeric, sharedKeys, word } from '../../../core/plan/keys';
import { units } from '../../../core/plan/spellings';
import { criterion } from '../../shared/plan';

export const minimumSlices = 3;

/** The lane, and the item in it, for defects that fit no single aspect. */
export const crossCutting = 'cross-cutting';

export const strategies = ['classic', 'contest'] as const;

/** How many drafts a contest may have. The first is the plain pass, and each other has an angle. */
export const draftLimits = { min: 2, usual: 3, max: 6 };

export const loopKeys = (media: readonly MediumTraits[]) =>
  sharedKeys.extend({
    ...mediaKeys.shape,
    reference: filled.describe(
      'the file, folder, address, `route:/path` or program to beat, such as `reference: refs/model-guide.md`',
    ),
    medium: mediumKey(media.filter(({ isComparable }) => isComparable)),
    deliverable: commaList(innerPath)
      .refine((paths) => paths.length > 0)
      .describe('paths or globs inside the folder, such as `deliverable: [docs/guide.md]`'),
    rounds: z
      .union([word(['unbounded']), numeric(z.int().positive(), units.rounds)])
      .describe('`rounds: unbounded`, or a whole number from 1 up'),
    panel: word(['blind', 'rubric']).default('blind').describe('`panel: blind` or `panel: rubric`'),
    strategy: word(strategies).default('classic').describe('`strategy: classic` or `strategy: contest`'),
    drafts: numeric(z.int().min(draftLimits.min).max(draftLimits.max))
      .optional()
      .describe(`a whole number from ${draftLimits.min} to ${draftLimits.max}`),
    unattended: flag,
    audience: filled.optional().describe('one sentence on who the work is for'),
    share_reference: flag,
    measures: measuresKey,
  });

/** With no item left for a panel, there need be nothing to compare. */
export function measuredLoopKeys(media: readonly MediumTraits[]) {
  const keys = loopKeys(media);
  const { reference, medium } = keys.shape;
  return keys.extend({
    reference: reference.optional().describe(reference.description ?? ''),
    medium: medium.default('code').describe(medium.description ?? ''),
  });
}

export type RubricItem = z.infer<typeof criterion>;

const slice = z.object({
  /** Its heading, after those that it is nested under. */
  headings: z.array(z.string()),
  /** An item with a `measure` is decided by code, and no panelist sees it. */
  items: z.array(criterion.extend({ measure: z.string().optional() })),
});
export type Slice = z.infer<typeof slice>;

const aspect = z.object({
  id: z.string(),
  brief: z.string(),
  items: z.array(z.string()),
  after: z.array(z.string()),
});
export type Aspect = z.infer<typeof aspect>;

/** What sets one draft of a contest apart from the others, such as its structure or its length. */
export const angle = z.object({ id: z.string(), text: z.string() });
export type Angle = z.infer<typeof angle>;

/** A loop's plan, as the journal stores it. */
export const loopPlan = z.object({
  title: z.string(),
  task: z.string(),
  /** Null if every item is measured, and the plan names none. */
  reference: z.string().nullable(),
  shareReference: z.boolean(),
  medium: z.string(),
  deliverable: z.array(z.string()),
  /** Null for unbounded. */
  cap: z.int().nullable(),
  panel: z.enum(['blind', 'rubric']),
  unattended: z.boolean(),
  audience: z.string().nullable(),
  mask: z.array(z.string()),
  aspects: z.array(aspect),
  slices: z.array(slice),
  /** Absent for the classic strategy. It may list fewer angles than its drafts need, or more. */
  contest: z.object({ drafts: z.int(), angles: z.array(angle) }).optional(),
});
export type LoopPlan = z.infer<typeof loopPlan>;

export function sliceTitle({ headings }: Slice): string {
  return headings.join(' / ');
}

/** The slices that a panel judges, each without its measured items. */
export function judgedSlices(slices: readonly Slice[]): Slice[] {
  return slices
    .map(({ headings, items }) => ({ headings, items: items.filter(({ measure }) => measure === undefined) }))
    .filter(({ items }) => items.length > 0);
}
