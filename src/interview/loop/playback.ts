import { oneLine, paragraphs, truncate } from '../../core/text';
import { printLoopPlan } from '../../modes/loop/plan/print';
import type { LoopPlan } from '../../modes/loop/plan/schema';
import { planFolder } from '../../workspace/plan-location';
import type { Draft } from '../draft';
import { type InterviewStep, valueOf } from '../step';
import { aspectsOf } from './aspects';
import { byRubricAlone, capOf, runsNow } from './choices';
import { referenceOf } from './reference';
import { deliverableOf, namedMedium, taskOf } from './request';

export function planOf(draft: Draft): LoopPlan {
  const reference = referenceOf(draft);
  const aim = byRubricAlone(draft)
    ? 'The rubric stands in for the reference'
    : 'The result must beat the reference';
  return {
    title: draft.found.title ?? truncate(oneLine(valueOf(draft, 'request')), 60),
    task: paragraphs(taskOf(draft), `${aim}, ${reference}.`),
    reference,
    shareReference: valueOf(draft, 'share') !== '',
    medium: namedMedium(draft) ?? (draft.found.medium === 'code' ? 'code' : 'text'),
    deliverable: deliverableOf(draft),
    cap: capOf(draft),
    panel: byRubricAlone(draft) ? 'rubric' : 'blind',
    unattended: false,
    audience: draft.found.audience ?? null,
    mask: [],
    aspects: aspectsOf(draft),
    slices: draft.answers.slices.map(({ parent, title, items }) => ({
      headings: parent ? [parent, title] : [title],
      items,
    })),
  };
}

export const playbackStep: InterviewStep = {
  id: 'playback',
  title: 'Playback',
  summary: () => '',
  confirmAction: (draft) => ({ label: runsNow(draft) ? 'Save and Run' : 'Save Plan' }),

  page: ({ draft, host }) => ({
    heading: 'This is the plan, word for word',
    intro: 'To fix something, open its step. Nothing is saved or started until you confirm.',
    parts: [
      { kind: 'list', title: 'Assumed for you', entries: Object.values(draft.assumptions) },
      { kind: 'facts', title: 'The run', rows: [{ label: 'Saved in', value: planFolder(host.folder) }] },
      {
        kind: 'documents',
        title: 'The plan',
        documents: [{ label: 'Plan file', text: printLoopPlan(planOf(draft)) }],
      },
    ],
  }),

  async confirm({ draft, host }) {
    const plan = planOf(draft);
    await host.finish({ title: plan.title, planText: printLoopPlan(plan), runNow: runsNow(draft) });
    return undefined;
  },
};
