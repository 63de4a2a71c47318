import { UserError } from '../../core/errors';
import { oneLine, paragraphs } from '../../core/text/format';
import type { Part } from '../../core/view/wizard';
import { printLoopPlan } from '../../modes/loop/plan/print';
import type { LoopPlan } from '../../modes/loop/plan/schema';
import { commandKeysOf } from '../commands';
import type { Draft } from '../draft';
import { field, titleOf } from '../fields';
import { playbackStep } from '../playback';
import { listIn, valueOf } from '../step';
import { aspectsOf } from './aspects';
import { hasPanel } from './bar';
import { byRubricAlone, capOf, runsNow } from './choices';
import { hasCommands } from './commands';
import { measuresKeyOf, withMeasuredItems } from './measures';
import { referenceOf } from './reference';
import { deliverableOf, describeMissingFacts, mediumOf, taskOf } from './request';
import { describeFairness } from './rubric';
import { showingKeysOf } from './showing';
import { contestOf } from './strategy';

function planOf(draft: Draft): LoopPlan {
  const reference = referenceOf(draft);
  const aim = byRubricAlone(draft)
    ? 'The rubric stands in for the reference'
    : 'The result must beat the reference';
  return {
    title: titleOf(draft),
    task: paragraphs(
      taskOf(draft),
      hasPanel(draft) && paragraphs(describeMissingFacts(draft), `${aim}, ${reference}.`),
    ),
    reference: reference || null,
    shareReference: valueOf(draft, 'share') !== '',
    medium: mediumOf(draft).id,
    deliverable: deliverableOf(draft),
    cap: capOf(draft),
    panel: byRubricAlone(draft) ? 'rubric' : 'blind',
    unattended: valueOf(draft, 'unattended') !== '',
    audience: oneLine(valueOf(draft, 'audience')) || null,
    mask: listIn(draft, 'mask'),
    contest: hasPanel(draft) ? contestOf(draft) : undefined,
    ...withMeasuredItems(draft, {
      aspects: aspectsOf(draft),
      slices: draft.answers.slices.map(({ parent, title, items }) => ({
        headings: parent ? [parent, title] : [title],
        items,
      })),
    }),
  };
}

export const loopPlayback = playbackStep({
  write(draft, budget) {
    const plan = planOf(draft);
    const commands = hasCommands(draft) ? { ...showingKeysOf(draft), ...commandKeysOf(draft) } : {};
    const unattended = plan.unattended && budget !== null;
    return {
      title: plan.title,
      planText: printLoopPlan(
        { ...plan, unattended },
        { ...budget, ...commands, measures: measuresKeyOf(draft) },
        hasPanel(draft) ? describeFairness(draft) : '',
      ),
    };
  },
  controls: (draft, budget) => [
    ...(hasPanel(draft) ? panelControls(draft) : []),
    budget,
    {
      kind: 'toggle',
      id: 'unattended',
      label: 'Unattended',
      help: 'An item that stalls gets a new builder, and is accepted if it stalls again. This needs a budget.',
    },
  ],
  check(draft, budget) {
    if (planOf(draft).unattended && budget === undefined)
      throw new UserError('An unattended run needs a budget. Give one.');
  },
  runsNow,
});

function panelControls(draft: Draft): Part[] {
  return [
    field('audience', 'Audience', {
      help: 'Panelists see it, so it should be just as true of the reference.',
    }),
    { kind: 'facts', title: 'The rubric', rows: [{ label: 'Rubric', value: describeFairness(draft) }] },
  ];
}
