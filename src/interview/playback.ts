import { UserError } from '../core/errors';
import { parseBudget } from '../core/plan/spellings';
import type { Choice, Page, Part, Preview } from '../core/view/wizard';
import { sha256 } from '../storage/files';
import { planFolder } from '../workspace/plan-location';
import type { Draft } from './draft';
import { field } from './fields';
import type { Consent, InterviewHost } from './host';
import type { Questionnaire } from './interview';
import { propose } from './proposals';
import { FieldError, type InterviewStep, type Session, valueOf } from './step';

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

/** The page that every run is confirmed on. `controls` are the parts that can still change the plan or the run. */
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
      ...controls,
      { kind: 'documents', title: 'The plan, word for word', documents: [{ label: 'Plan', text: planText }] },
      ...(preview
        ? [
            {
              kind: 'sides',
              title: `What ${preview.sides.length === 2 ? 'the panel' : 'judges'} will see`,
            } as const,
          ]
        : []),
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
  /** What the preview depends on, if that is less than the plan. Once it changes, the preview must be made again. */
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

/** A preview also depends on the user's settings, such as their models. */
function fingerprint(footing: string, host: InterviewHost): string {
  return sha256(JSON.stringify([footing, host.settings(), host.defaults()]));
}

/** The last step of every wizard: it shows the plan and a preview of the run, and asks the user to confirm. */
export function playbackStep(writer: PlanWriter): InterviewStep {
  const runsNow = ({ draft, host }: Session) => !host.onlySaves && (writer.runsNow?.(draft) ?? true);
  const footing = ({ draft, host }: Session) => {
    // These are edited on this very page, and change nothing in the preview.
    const values = { ...draft.answers.values, title: '', audience: '' };
    const plan = () => writer.write({ ...draft, answers: { ...draft.answers, values } }, null).planText;
    return fingerprint(writer.footing?.(draft) ?? textOrFault(plan), host);
  };
  const isCurrent = (session: Session) => session.draft.found.previewed === footing(session);
  const write = (draft: Draft) => writer.write(draft, { [budgetKey(draft)]: budgetOf(draft) || undefined });

  const prepare = async (session: Session) => {
    const { draft, host, planner } = session;
    delete draft.found.previewed;
    await writer.prepare?.(session);
    const { planText } = writer.write(draft, null);
    draft.preview = await planner.during('Preparing the Playback', (stopped) =>
      host.preview(planText, stopped),
    );
    draft.found.previewed = footing(session);
    // The proposed budget follows the estimate until the user types one of their own, or takes it away.
    const { key, amount } = draft.preview.budget;
    if (draft.answers.values[key] !== '') propose(draft, key, String(amount));
  };

  return {
    id: 'playback',
    title: 'Playback',
    summary: () => '',
    prepare,
    confirmAction(session) {
      const { draft } = session;
      if (!isCurrent(session)) return { label: draft.found.previewed ? 'Update' : 'Try Again' };
      return { label: runsNow(session) ? 'Save and Run' : 'Save Plan' };
    },
    page(session) {
      const { draft, host } = session;
      // A preview whose footing is being typed on this page stays in sight meanwhile.
      const shown = (writer.footing ? draft.found.previewed : isCurrent(session)) ? draft.preview : null;
      const facts = shown?.facts.filter(({ label }) => !writer.replaces?.includes(label)) ?? [];
      return {
        ...playbackPage(
          textOrFault(() => write(draft).planText),
          shown && { ...shown, facts },
          `Will be saved in ${host.onlySaves?.file ?? planFolder(host.folder)}`,
          [
            ...(host.onlySaves ? [] : consentParts(shown)),
            { kind: 'list', title: 'Assumed for you', entries: Object.values(draft.assumptions) },
            field('title', 'Title', { example: textOrFault(() => write(draft).title) }),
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
      if (!isCurrent(session)) {
        await prepare(session);
        return 'stay';
      }
      if (Number.isNaN(budgetOf(draft)))
        throw new FieldError(budgetKey(draft), 'The budget must be a number above 0, or empty.');
      writer.check?.(draft, budgetOf(draft));
      await host.finish({ ...write(draft), runNow: runsNow(session), ...consentIn(draft) });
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

/** A plan that is already saved needs no questions, only its Playback. `read` gives its text as it is now. */
export function savedPlanQuestionnaire(planPath: string, read: () => string, intro: string): Questionnaire {
  const isCurrent = ({ draft, host }: Session) =>
    draft.found.previewed === fingerprint(textOrFault(read), host);
  async function prepare({ draft, host, planner }: Session): Promise<void> {
    delete draft.found.previewed;
    const planText = read();
    draft.preview = await planner.during('Preparing the Playback', (stopped) =>
      host.preview(planText, stopped),
    );
    draft.found.previewed = fingerprint(planText, host);
  }
  const step: InterviewStep = {
    id: 'playback',
    title: 'Playback',
    summary: () => '',
    prepare,
    confirmAction: (session) => ({
      label: isCurrent(session) ? 'Run' : session.draft.found.previewed ? 'Update' : 'Try Again',
    }),
    page(session) {
      const shown = isCurrent(session) ? session.draft.preview : null;
      return { ...playbackPage(textOrFault(read), shown, planPath, consentParts(shown)), intro };
    },
    async confirm(session) {
      const { draft, host, tell } = session;
      if (isCurrent(session)) {
        await host.finish({ title: '', planText: read(), runNow: true, ...consentIn(draft) });
        return undefined;
      }
      if (draft.found.previewed)
        tell('The plan or your settings have changed. This is how it would run now.');
      await prepare(session);
      return 'stay';
    },
  };
  return { title: 'Run a saved plan', steps: [step] };
}
