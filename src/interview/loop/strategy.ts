import { UserError } from '../../core/errors';
import { describeEstimate } from '../../core/run/estimate';
import { forMode } from '../../core/run/settings';
import { count, sameName } from '../../core/text/format';
import { type Choice, chosenValue } from '../../core/view/wizard';
import { estimateWith } from '../../models/prices';
import { loopRoles } from '../../modes/loop';
import { anglesForm } from '../../modes/loop/forms/proposals';
import { angleExample, parseAngle } from '../../modes/loop/plan/angles';
import { aspectFaults } from '../../modes/loop/plan/aspects';
import { likelyCalls } from '../../modes/loop/plan/calls';
import { type Angle, draftLimits, type LoopPlan } from '../../modes/loop/plan/schema';
import { briefAnglePlanner, describeRequest } from '../../modes/loop/prompts/planner';
import type { Draft } from '../draft';
import { field, plannerButton, statementsOf } from '../fields';
import { entriesByHand, onLines, proposeList } from '../proposals';
import { FieldError, type InterviewStep, type Session, valueOf } from '../step';
import { aspectsOf } from './aspects';
import { capOf } from './choices';
import { requestOf, theWork } from './request';
import { itemIds, itemsOf } from './rubric';

/** The choice between a contest and the classic loop, and a contest's angles. */

/** Classic is recommended: a contest costs more, and has not beaten a single pass often enough in docs/trials.md. */
const strategies: Choice[] = [
  {
    value: 'classic',
    label: 'Classic',
    detail: 'One build, improved round by round until its critics find no defect.',
  },
  {
    value: 'contest',
    label: 'Contest',
    detail:
      'Drafts from different angles meet in blind matches. The best is improved where it is behind, and at the end plays a single pass.',
  },
];

const isContest = (draft: Draft) => chosenValue(draft.answers, 'strategy', strategies) === 'contest';

/** A line with no id of its own is named by its place. */
function anglesOf(draft: Draft): Angle[] {
  return statementsOf(draft, 'angles').map(
    (text, index) => parseAngle(text) ?? { id: `angle-${index + 1}`, text },
  );
}

export function contestOf(draft: Draft): LoopPlan['contest'] {
  const angles = anglesOf(draft);
  return isContest(draft) ? { drafts: angles.length + 1, angles } : undefined;
}

function withEstimates({ draft, host }: Session): Choice[] {
  const shape = { aspects: aspectsOf(draft), slices: draft.answers.slices, cap: capOf(draft) };
  const angles = anglesOf(draft);
  const contest = { drafts: angles.length > 0 ? angles.length + 1 : draftLimits.usual, angles };
  const settings = forMode(host.settings(), loopRoles);
  return strategies.map((option) => {
    const calls = likelyCalls(option.value === 'contest' ? { ...shape, contest } : shape);
    const range = describeEstimate(estimateWith(settings, calls, draft.found.characters ?? 0));
    return { ...option, detail: `${option.detail} Roughly ${range}.` };
  });
}

export const strategyStep: InterviewStep = {
  id: 'strategy',
  title: 'Strategy',
  summary: (draft) =>
    isContest(draft) ? `A contest of ${count(anglesOf(draft).length + 1, 'draft')}` : 'Classic',
  dependsOn: (draft) => (isContest(draft) ? theWork(draft) : {}),

  page: (session) => ({
    heading: 'How should the work begin?',
    intro:
      'One agent, asked twice, makes nearly the same thing twice. A contest also tries other angles, and tells you what that earned.',
    parts: [
      { kind: 'choices', id: 'strategy', label: 'Strategy', options: withEstimates(session) },
      ...(isContest(session.draft)
        ? [
            field('angles', 'Angles', {
              help: `One on each line, up to ${draftLimits.max - 1}. Each gets a draft, and one more draft has no angle. Let them differ in what a reader would notice.`,
              example: angleExample.replaceAll('*', ''),
              rows: 7,
            }),
            plannerButton,
          ]
        : []),
    ],
  }),

  proposal: {
    isMissing: (draft) => isContest(draft) && valueOf(draft, 'angles') === '',
    make: proposeAngles,
  },

  assumption: (draft) =>
    isContest(draft)
      ? "A contest, with the planner's angles."
      : 'The classic loop, with no competing drafts.',

  async confirm(session) {
    const { draft } = session;
    if (!isContest(draft)) return undefined;
    const angles = anglesOf(draft);
    if (angles.length === 0) {
      await proposeAngles(session);
      return 'stay';
    }
    if (angles.length >= draftLimits.max)
      throw new FieldError(
        'angles',
        `There are ${angles.length} angles, and a contest can have ${draftLimits.max - 1}. Keep each on one line.`,
      );
    const twin = angles.find(({ id }, index) =>
      angles.slice(0, index).some((other) => sameName(other.id, id)),
    );
    if (twin)
      throw new FieldError('angles', `There are two angles called ${twin.id}. Give each its own name.`);
    const [fault] = aspectFaults(aspectsOf(draft), itemIds(draft), true);
    if (fault) throw new UserError(`One of the aspects does not fit a contest. ${fault.message}`);
    return undefined;
  },
};

async function proposeAngles({ draft, planner }: Session): Promise<void> {
  const own = entriesByHand(draft, 'angles', onLines).map((text) => parseAngle(text) ?? { id: 'own', text });
  const total = Math.max(anglesOf(draft).length || draftLimits.usual - 1, own.length + 1);
  const wanted = Math.max(1, Math.min(total, draftLimits.max - 1) - own.length);
  const { angles } = await planner.consult({
    ...briefAnglePlanner(describeRequest(requestOf(draft)), itemsOf(draft), wanted, own),
    activity: 'The planner is looking for angles',
    form: anglesForm(wanted, own),
  });
  proposeList(
    draft,
    'angles',
    angles.map(({ id, text }) => `${id}: ${text}`),
    onLines,
    draftLimits.max - 1,
  );
}
