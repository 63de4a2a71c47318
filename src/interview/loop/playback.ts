import { UserError } from '../../core/errors';
import { oneLine, paragraphs, truncate } from '../../core/text';
import type { Part } from '../../core/wizard';
import { printLoopPlan } from '../../modes/loop/plan/print';
import type { LoopPlan } from '../../modes/loop/plan/schema';
import { planFolder } from '../../workspace/plan-location';
import { commandKeysOf } from '../commands';
import type { Draft } from '../draft';
import { chosenCommands, playbackPage } from '../playback';
import { type InterviewStep, listIn, valueOf } from '../step';
import { aspectsOf } from './aspects';
import { byRubricAlone, capOf, runsNow } from './choices';
import { hasCommands } from './commands';
import { referenceOf } from './reference';
import { deliverableOf, mediumOf, taskOf } from './request';
import { showingKeysOf } from './showing';

function planOf(draft: Draft): LoopPlan {
  const reference = referenceOf(draft);
  const aim = byRubricAlone(draft)
    ? 'The rubric stands in for the reference'
    : 'The result must beat the reference';
  return {
    title: draft.found.title ?? truncate(oneLine(valueOf(draft, 'request')), 60),
    task: paragraphs(taskOf(draft), `${aim}, ${reference}.`),
    reference,
    shareReference: valueOf(draft, 'share') !== '',
    medium: mediumOf(draft),
    deliverable: deliverableOf(draft),
    cap: capOf(draft),
    panel: byRubricAlone(draft) ? 'rubric' : 'blind',
    unattended: valueOf(draft, 'unattended') !== '',
    audience: draft.found.audience ?? null,
    mask: listIn(draft, 'mask'),
    aspects: aspectsOf(draft),
    slices: draft.answers.slices.map(({ parent, title, items }) => ({
      headings: parent ? [parent, title] : [title],
      items,
    })),
  };
}

const budgetKey = (draft: Draft) => draft.preview?.budget.key ?? 'budget_usd';

/** `undefined` for no budget, and NaN for an answer that is not one. */
function budgetOf(draft: Draft): number | undefined {
  const answer = valueOf(draft, budgetKey(draft));
  if (answer === '') return undefined;
  const pattern = budgetKey(draft) === 'budget_usd' ? /^\$?\s*(\d{1,9}(\.\d+)?)$/ : /^(\d{1,9})$/;
  return Number(pattern.exec(answer)?.[1]) || NaN;
}

const commandKeys = (draft: Draft) =>
  hasCommands(draft) ? { ...showingKeysOf(draft), ...commandKeysOf(draft) } : {};

function planTextOf(draft: Draft): string {
  return printLoopPlan(planOf(draft), {
    [budgetKey(draft)]: budgetOf(draft) || undefined,
    ...commandKeys(draft),
  });
}

function controls(draft: Draft): Part[] {
  return [
    { kind: 'list', title: 'Assumed for you', entries: Object.values(draft.assumptions) },
    {
      kind: 'text',
      id: budgetKey(draft),
      label: budgetKey(draft) === 'budget_usd' ? 'Budget in dollars' : 'Budget in requests',
      help: 'The run pauses when it gets there, and you can raise it. Leave this empty for no limit.',
      example: 'No limit',
      rows: 0,
    },
    {
      kind: 'toggle',
      id: 'unattended',
      label: 'Unattended',
      help: 'An item that stalls gets a new builder, and is accepted if it stalls again. This needs a budget.',
    },
  ];
}

export const playbackStep: InterviewStep = {
  id: 'playback',
  title: 'Playback',
  summary: () => '',
  confirmAction: (draft) => ({
    label: !draft.found.previewed ? 'Try Again' : runsNow(draft) ? 'Save and Run' : 'Save Plan',
  }),

  page: ({ draft, host }) => ({
    ...playbackPage(
      planTextOf(draft),
      draft.found.previewed ? draft.preview : null,
      `Will be saved in ${planFolder(host.folder)}`,
      controls(draft),
    ),
    intro: 'To fix something, open its step. Nothing is saved or started until you confirm.',
  }),

  async prepare({ draft, host, planner }) {
    const previous = draft.preview?.budget;
    const planText = printLoopPlan({ ...planOf(draft), unattended: false }, commandKeys(draft));
    delete draft.found.previewed;
    draft.preview = await planner.during('Preparing both sides', (stopped) =>
      host.preview(planText, stopped),
    );
    draft.found.previewed = 'yes';
    // The proposal follows the plan until the user gives a budget of their own.
    const { key, amount } = draft.preview.budget;
    if ([undefined, String(previous?.amount)].includes(draft.answers.values[key]))
      draft.answers.values[key] = String(amount);
  },

  async confirm(session) {
    const { draft, host } = session;
    // Nothing is confirmed that the user has not been shown.
    if (!draft.found.previewed) {
      await this.prepare?.(session);
      return 'stay';
    }
    const plan = planOf(draft);
    const budget = budgetOf(draft);
    if (Number.isNaN(budget)) throw new UserError('The budget must be a number above 0, or empty.');
    if (plan.unattended && budget === undefined)
      throw new UserError('An unattended run needs a budget. Give one.');
    await host.finish({
      title: plan.title,
      planText: planTextOf(draft),
      runNow: runsNow(draft),
      ...chosenCommands(draft),
    });
    return undefined;
  },
};
