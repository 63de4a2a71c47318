import { UserError } from '../core/errors';
import { parseBudget } from '../core/plan/spellings';
import type { Choice, Page, Part, Preview } from '../core/view/wizard';
import { planFolder } from '../workspace/plan-location';
import type { Draft } from './draft';
import { field } from './fields';
import type { Consent } from './host';
import type { Questionnaire } from './interview';
import { type InterviewStep, type Session, valueOf } from './step';

const withoutSandbox: Choice[] = [
  {
    value: 'off',
    label: 'Run no commands',
    detail: 'Agents only read and write files, and checks are reported as not run.',
  },
  {
    value: 'unconfined',
    label: 'Run them unconfined',
    detail:
      'Commands that a model writes run with your rights. They can read, change and reach all that you can.',
  },
];

function consentIn({ preview, answers: { values } }: Draft): Consent {
  if (preview?.noSandbox) return { commands: values.commands === 'unconfined' ? 'unconfined' : 'off' };
  if (preview?.mayRunCommands && values['with-commands']) return { commands: 'sandboxed' };
  return preview?.proof.length && values.outside ? { proofOutside: true } : {};
}

function consentParts(preview: Preview | null): Part[] {
  if (preview?.noSandbox)
    return [{ kind: 'choices', id: 'commands', label: 'Without a sandbox', options: withoutSandbox }];
  if (preview?.mayRunCommands) {
    const help =
      'In the sandbox, with no network. It lets agents try the examples in a text about a program.';
    return [{ kind: 'toggle', id: 'with-commands', label: 'Switch commands on', help }];
  }
  if (!preview?.proof.length) return [];
  const help = `The sandbox cannot reach a database on this machine. Only these would run outside it, with your rights, on code that a fixer may have changed: ${preview.proof.join('; ')}`;
  return [{ kind: 'toggle', id: 'outside', label: 'Run the proof outside the sandbox', help }];
}

/** The page that every run is confirmed on. `controls` are the parts that can still change the plan. */
function playbackPage(
  planText: string,
  preview: Preview | null,
  savedIn: string,
  controls: Part[],
): Omit<Page, 'intro'> {
  const rows = [...(preview?.facts ?? []), { label: 'Plan file', value: savedIn }];
  return {
    heading: 'Check the plan',
    parts: [
      { kind: 'warnings', entries: preview?.warnings ?? [] },
      { kind: 'facts', title: 'The run', rows },
      ...consentParts(preview),
      ...controls,
      { kind: 'documents', title: 'The plan, word for word', documents: [{ label: 'Plan', text: planText }] },
      {
        kind: 'documents',
        title: preview?.sides.length === 2 ? 'What the panel will see' : 'What judges will see',
        documents: preview?.sides ?? [],
      },
    ],
  };
}

/** How a mode's answers become a plan. */
export interface PlanWriter {
  /** `budget` holds the plan's budget key and its value. It is null when the plan is written only to be checked or previewed. */
  write(draft: Draft, budget: Record<string, number | undefined> | null): { title: string; planText: string };
  intro?: string;
  /** The fields on the confirmation page that can still change the plan. The default is the budget alone. */
  controls?(draft: Draft, budget: Part): Part[];
  /** The labels of preview rows to hide, because `controls` already shows them. */
  replaces?: readonly string[];
  /** Fills in the initial values of `controls`. */
  prepare?(session: Session): Promise<void>;
  /** The answers that the preview depends on. If they change, it is made again before the user can confirm. */
  footing?(draft: Draft): string;
  /** Throws if the plan cannot be confirmed. */
  check?(draft: Draft, budget: number | undefined): void;
  runsNow?(draft: Draft): boolean;
}

const budgetKey = (draft: Draft) => draft.preview?.budget.key ?? 'budget_usd';

/** `undefined` for no budget, and NaN for an answer that is not one. */
function budgetOf(draft: Draft): number | undefined {
  const answer = valueOf(draft, budgetKey(draft));
  if (answer === '') return undefined;
  return parseBudget(answer, budgetKey(draft) === 'budget_usd' ? 'usd' : 'requests') ?? NaN;
}

function budgetPart(draft: Draft): Part {
  const key = budgetKey(draft);
  return field(key, key === 'budget_usd' ? 'Budget in dollars' : 'Budget in requests', {
    help: 'The run pauses when it gets there, and you can raise it. Leave this empty for no limit.',
    example: 'No limit',
    rows: 0,
  });
}

/** The last step of every wizard: it shows the plan and a preview of the run, and asks the user to confirm. */
export function playbackStep(writer: PlanWriter): InterviewStep {
  const runsNow = (draft: Draft) => writer.runsNow?.(draft) ?? true;
  const footing = (draft: Draft) => `on ${writer.footing?.(draft) ?? ''}`;
  const isCurrent = (draft: Draft) => draft.found.previewed === footing(draft);
  const write = (draft: Draft) => writer.write(draft, { [budgetKey(draft)]: budgetOf(draft) || undefined });

  const prepare = async (session: Session) => {
    const { draft, host, planner } = session;
    const previous = draft.preview?.budget;
    delete draft.found.previewed;
    await writer.prepare?.(session);
    const { planText } = writer.write(draft, null);
    draft.preview = await planner.during('Preparing the Playback', (stopped) =>
      host.preview(planText, stopped),
    );
    draft.found.previewed = footing(draft);
    // The proposed budget follows the estimate until the user types one of their own.
    const { key, amount } = draft.preview.budget;
    if ([undefined, String(previous?.amount)].includes(draft.answers.values[key]))
      draft.answers.values[key] = String(amount);
  };

  return {
    id: 'playback',
    title: 'Playback',
    summary: () => '',
    prepare,
    confirmAction(draft) {
      if (!isCurrent(draft)) return { label: draft.found.previewed ? 'Update' : 'Try Again' };
      return { label: runsNow(draft) ? 'Save and Run' : 'Save Plan' };
    },
    page({ draft, host }) {
      const shown = draft.found.previewed ? draft.preview : null;
      const facts = shown?.facts.filter(({ label }) => !writer.replaces?.includes(label)) ?? [];
      return {
        ...playbackPage(
          textOrFault(() => write(draft).planText),
          shown && { ...shown, facts },
          `Will be saved in ${planFolder(host.folder)}`,
          [
            { kind: 'list', title: 'Assumed for you', entries: Object.values(draft.assumptions) },
            ...(writer.controls?.(draft, budgetPart(draft)) ?? [budgetPart(draft)]),
          ],
        ),
        intro:
          writer.intro ?? 'To fix something, open its step. Nothing is saved or started until you confirm.',
      };
    },
    async confirm(session) {
      const { draft, host } = session;
      // Nothing is confirmed that the user has not been shown.
      if (!isCurrent(draft)) {
        await prepare(session);
        return 'stay';
      }
      if (Number.isNaN(budgetOf(draft)))
        throw new UserError('The budget must be a number above 0, or empty.');
      writer.check?.(draft, budgetOf(draft));
      await host.finish({ ...write(draft), runNow: runsNow(draft), ...consentIn(draft) });
      return undefined;
    },
  };
}

/** A field may be half typed. The page then shows the error in place of the plan. */
function textOrFault(write: () => string): string {
  try {
    return write();
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** A plan that is already saved needs no questions, only its Playback. */
export function savedPlanQuestionnaire(planPath: string, planText: string, intro: string): Questionnaire {
  return {
    title: 'Run a saved plan',
    steps: [
      {
        id: 'playback',
        title: 'Playback',
        summary: () => '',
        confirmAction: () => ({ label: 'Run' }),
        page: ({ draft }) => ({ ...playbackPage(planText, draft.preview, planPath, []), intro }),
        async confirm({ draft, host }) {
          await host.finish({ title: '', planText, runNow: true, ...consentIn(draft) });
        },
      },
    ],
  };
}
