import { capitalized, count } from '../core/text/format';
import { type Choice, chosenValue } from '../core/view/wizard';
import { printReviewPlan } from '../modes/review/plan/print';
import { depths } from '../modes/review/plan/schema';
import { inferBar } from '../modes/review/rules/bar';
import { depthFor, depthTable } from '../modes/review/rules/depth';
import { inspectRange } from '../workspace/base';
import { inspectCheckout, noRepository } from '../workspace/checkout';
import { detectCommands } from '../workspace/detect';
import { pullRequestText } from '../workspace/github/pull-requests';
import { commandParts, fillCommands, settledCommandKeysOf } from './commands';
import type { Draft } from './draft';
import { field, recommending, statementsOf } from './fields';
import type { Questionnaire } from './interview';
import { playbackStep } from './playback';
import { isByHand, onLines, propose, reopenEmptied } from './proposals';
import { type Session, valueOf } from './step';

/** A review's wizard has a single page, so every setting is on the confirmation page. */

function depthOptions({ found }: Draft): Choice[] {
  const options = depths.map((value) => {
    const { critics, rounds, calls } = depthTable[value];
    const challenger = value === 'full' ? ' and a challenger' : '';
    const detail = `${count(critics.length, 'critic')}${challenger}, in at most ${rounds} rounds and ${calls} agent calls.`;
    return { value, label: capitalized(value), detail };
  });
  return recommending(found.depth, options);
}

const isInferred = (draft: Draft) => !isByHand(draft, 'criteria');

async function readBranch({ draft, host: { folder } }: Session): Promise<void> {
  const { values } = draft.answers;
  const checkout = await inspectCheckout(folder);
  if (!checkout) throw noRepository();
  if (values.checks === undefined) fillCommands(draft, await detectCommands(folder));
  const range = await inspectRange(folder, checkout, valueOf(draft, 'base') || null);
  if (!propose(draft, 'base', range.baseName)) values.base = range.baseName;
  Object.assign(draft.found, { branch: range.branch, depth: depthFor(range.files) });
  if (!isInferred(draft)) return;
  const bar = inferBar({ ...range, pullRequest: await pullRequestText(folder, checkout) });
  reopenEmptied(draft, ['criteria']);
  propose(draft, 'criteria', onLines.write(bar));
}

export const reviewQuestionnaire: Questionnaire = {
  title: 'Gauntlet Review',
  keepsDraft: false,
  steps: [
    playbackStep({
      intro:
        'Once it runs it asks nothing, and it never pushes. Your checkout stays as it is until you apply its fixes.',
      prepare: readBranch,
      footing: (draft) => valueOf(draft, 'base'),
      replaces: ['Checks', 'Setup', 'Carried'],
      controls: (draft, budget) => [
        field('base', 'Base', { example: 'A branch, a tag or a commit' }),
        { kind: 'choices', id: 'depth', label: 'Depth', captioned: true, options: depthOptions(draft) },
        field('criteria', isInferred(draft) ? 'Bar (inferred from the branch)' : 'Bar', {
          help: 'The branch passes only with evidence for each of these.',
          rows: 3,
        }),
        ...commandParts,
        { kind: 'toggle', id: 'no-fix', label: 'Only report', help: 'One round of critics, and no fixes.' },
        budget,
      ],
      write: (draft, budget) =>
        printReviewPlan(
          draft.found.branch ?? 'HEAD',
          {
            base: valueOf(draft, 'base') || undefined,
            depth: chosenValue(draft.answers, 'depth', depthOptions(draft)),
            bar: isInferred(draft) ? 'inferred' : undefined,
            fix: valueOf(draft, 'no-fix') === '' ? undefined : false,
            ...budget,
            ...settledCommandKeysOf(draft),
          },
          statementsOf(draft, 'criteria'),
          valueOf(draft, 'title'),
        ),
    }),
  ],
};
