import * as z from 'zod';

/** What passes between an interview and the page that shows it. The page knows no step and no mode. */

const slice = z.object({
  /** Set on a slice that is nested under another heading. */
  parent: z.string().nullable(),
  title: z.string(),
  items: z.array(z.object({ id: z.string(), text: z.string() })),
});
export type DraftSlice = z.infer<typeof slice>;

const aspect = z.object({
  id: z.string(),
  brief: z.string(),
  items: z.array(z.string()),
  after: z.array(z.string()),
});
export type DraftAspect = z.infer<typeof aspect>;

/** All that the user can edit, on whichever step. */
export const answers = z.object({
  values: z.record(z.string(), z.string()),
  slices: z.array(slice),
  aspects: z.array(aspect),
});
export type Answers = z.infer<typeof answers>;

/** An id that no item has. One that an aspect still names is not used again, or the new item would join that aspect. */
export function nextItemId({ slices, aspects }: Pick<Answers, 'slices' | 'aspects'>): string {
  const ids = [
    ...slices.flatMap(({ items }) => items.map(({ id }) => id)),
    ...aspects.flatMap(({ items }) => items),
  ];
  return `R${Math.max(0, ...ids.map((id) => Number(id.slice(1)) || 0)) + 1}`;
}

export const wizardMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('edit'), revision: z.int(), answers }),
  z.object({ type: z.literal('act'), step: z.string(), action: z.string() }),
  z.object({ type: z.literal('open'), step: z.string() }),
]);
export type WizardMessage = z.infer<typeof wizardMessage>;

export interface WizardView {
  title: string;
  steps: {
    id: string;
    title: string;
    summary: string | null;
    done: boolean;
    stale: boolean;
    reachable: boolean;
  }[];
  step: string;
  page: Page;
  footer: Action[];
  answers: Answers;
  /** Changes when the interview itself changed the answers. Until then the page's own copy is the newer one. */
  revision: number;
  /** What the interview is busy with. */
  busy: string | null;
  error: string | null;
  /** The id of the field that the error is about. */
  invalid: string | null;
  /** What the user should know before they confirm the step, such as why it is stale. */
  notices: string[];
  /** What a `sides` part shows. It is large, so a host may leave it out while it has not changed. */
  sides?: Shown[];
}

/** Something to read or to look at. A picture's source is an address that the page may load. */
const shown = z.object({
  label: z.string(),
  text: z.string(),
  pictures: z.array(z.object({ name: z.string(), source: z.string() })).optional(),
});
export type Shown = z.infer<typeof shown>;

export interface Page {
  heading: string;
  intro: string;
  parts: Part[];
}

export interface Action {
  id: string;
  label: string;
  primary?: boolean;
}

export interface Choice {
  value: string;
  label: string;
  detail: string;
}

/** The value of a `choices` part while its typed answer counts. The text is kept under `typedId`. */
export const typed = 'typed';
export const typedId = (id: string) => `${id}.typed`;

export type Part =
  /** The first option is the recommended one, and holds until the user picks another. */
  | {
      kind: 'choices';
      id: string;
      label: string;
      options: Choice[];
      /** Whether the label is shown, for a question that is not the page's own. */
      captioned?: boolean;
      typed?: { label: string; example: string };
    }
  /** With no rows, it is a short field for a number. */
  | { kind: 'text'; id: string; label: string; help: string; example: string; rows: number }
  | { kind: 'toggle'; id: string; label: string; help: string }
  | { kind: 'actions'; actions: Action[] }
  /** Actions that each need a sentence. */
  | { kind: 'offers'; title: string; offers: (Action & { detail: string })[] }
  | { kind: 'rubric' }
  | { kind: 'aspects'; editableWhen: { id: string; value: string } }
  | { kind: 'warnings'; entries: string[] }
  | { kind: 'list'; title: string; entries: string[] }
  | { kind: 'facts'; title: string; rows: { label: string; value: string }[] }
  | { kind: 'sides'; title: string }
  | { kind: 'documents'; title: string; documents: Shown[] };

export function chosenValue({ values }: Answers, id: string, options: readonly Choice[]): string | undefined {
  const value = values[id];
  return value === typed || options.some((option) => option.value === value) ? value : options[0]?.value;
}

/** What the wizard's last step shows about a run, besides its plan. */
export const preview = z.object({
  facts: z.array(z.object({ label: z.string(), value: z.string() })),
  sides: z.array(shown),
  /** What judges would miss of a side, and what looks wrong in it. */
  warnings: z.array(z.string()).default([]),
  /** Whether the plan has commands and this machine cannot confine them, so that the user must choose. */
  noSandbox: z.boolean(),
  /** Whether commands are off only because the plan is for prose, and names none. */
  mayRunCommands: z.boolean(),
  /** The commands that the user may let run outside the sandbox. */
  proof: z.array(z.string()),
  /** A budget that would cover a long run. */
  budget: z.object({ key: z.enum(['budget_usd', 'budget_requests']), amount: z.number() }),
});
export type Preview = z.infer<typeof preview>;
