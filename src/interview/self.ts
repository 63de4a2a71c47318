import { join } from 'node:path';
import { isProsePath } from '../core/media/presentation';
import { bullets, count } from '../core/text/format';
import { criteriaForm } from '../modes/self/forms';
import { criteriaRange, usualCap } from '../modes/self/plan';
import { briefCriteriaPlanner } from '../modes/self/prompts';
import { numbered, printCriteria, printPlan } from '../modes/shared/plan';
import { statOf } from '../storage/files';
import { detectCommands } from '../workspace/detect';
import { closestPath } from '../workspace/listing';
import { checkNamesOf, commandKeysOf, commandParts, fillCommands } from './commands';
import {
  field,
  inBrief,
  pathsIn,
  plannerButton,
  required,
  requireReadable,
  statementsOf,
  titleOf,
  wholeNumberIn,
} from './fields';
import { confirmFiles, givenFiles, proposeFiles } from './files';
import type { Questionnaire } from './interview';
import { type PlanWriter, playbackStep } from './playback';
import { entriesByHand, onLines, propose, proposeList } from './proposals';
import { FieldError, type InterviewStep, type Session, valueOf } from './step';

const isProse = (paths: string[]) => paths.length > 0 && paths.every(isProsePath);

const targetStep: InterviewStep = {
  id: 'target',
  title: 'Target',
  summary: (draft) => inBrief(draft, 'request'),
  page: () => ({
    heading: 'What should be brought up to standard?',
    intro: 'One deliverable is fixed until every criterion scores 8 of 10. Once it runs, it asks nothing.',
    parts: [
      field('request', 'The work', { example: 'Make the discount code in the cart correct', rows: 3 }),
      field('paths', 'Files (optional)', {
        help: 'If you name none, the planner proposes them.',
        example: 'src/cart.js',
      }),
      field('criteria', 'Your criteria (optional)', { help: 'One on each line.', rows: 3 }),
      field('governing', 'Or a file to take them from (optional)', {
        help: 'A story, a spec or a failed report. With neither, the planner proposes criteria.',
        example: 'docs/stories/discounts.md',
      }),
    ],
  }),
  async confirm(session) {
    const { draft, host } = session;
    required(draft, 'request', 'Say what the work should become.');
    if (confirmFiles(session)) return 'stay';
    const paths = pathsIn(draft, 'paths');
    const missing = pathsIn(draft, 'governing').find((path) => !statOf(join(host.folder, path)));
    if (missing !== undefined) {
      const near = closestPath(host.folder, missing);
      throw new FieldError(
        'governing',
        `There is no file "${missing}".${near ? ` Did you mean ${near}?` : ''}`,
      );
    }
    const { values } = draft.answers;
    if (values.checks === undefined && !isProse(paths))
      fillCommands(draft, await detectCommands(host.folder));
    if (!Object.hasOwn(values, 'rounds')) values.rounds = String(usualCap);
    return undefined;
  },
};

async function proposeCriteria({ draft, planner }: Session, isRedo: boolean): Promise<void> {
  const files = isRedo ? givenFiles(draft) : pathsIn(draft, 'paths');
  const { title, deliverable, criteria, preserve } = await planner.consult({
    ...briefCriteriaPlanner({
      task: valueOf(draft, 'request'),
      deliverable: files,
      own: entriesByHand(draft, 'criteria', onLines),
      governing: valueOf(draft, 'governing'),
      checks: valueOf(draft, 'checks'),
    }),
    activity: 'The planner is drafting criteria',
    form: criteriaForm(checkNamesOf(draft)),
  });
  const texts = criteria.map(({ text, check }) => (check === null ? text : `${text} (check: ${check})`));
  proposeList(draft, 'criteria', texts, onLines, criteriaRange.most);
  proposeList(draft, 'preserve', preserve, onLines);
  if (files.length === 0) proposeFiles(draft, deliverable);
  propose(draft, 'title', title);
}

const write: PlanWriter['write'] = (draft, budget) => {
  const deliverable = pathsIn(draft, 'paths');
  const title = titleOf(draft);
  const keys = {
    deliverable,
    medium: isProse(deliverable) ? 'text' : 'code',
    rounds: wholeNumberIn(draft, 'rounds'),
    ...budget,
    ...commandKeysOf(draft),
  };
  const planText = printPlan('self', keys, title, {
    Task: valueOf(draft, 'request'),
    Criteria: printCriteria(numbered(statementsOf(draft, 'criteria'), 'C')),
    Preserve: bullets(statementsOf(draft, 'preserve')),
  });
  return { title, planText };
};

const criteriaStep: InterviewStep = {
  id: 'criteria',
  title: 'Criteria',
  summary: (draft) => count(statementsOf(draft, 'criteria').length, 'criterion', 'criteria'),
  dependsOn: (draft) => ({
    'the request': valueOf(draft, 'request'),
    'the files': valueOf(draft, 'paths'),
    'the criteria': valueOf(draft, 'criteria'),
    'the file to take criteria from': valueOf(draft, 'governing'),
  }),
  page: () => ({
    heading: 'When is it done?',
    intro: `Give ${criteriaRange.fewest} to ${criteriaRange.most} criteria that can be verified. If the work changes stored state, such as money or orders, have one cover races, partial writes and idempotency.`,
    parts: [
      field('criteria', 'Criteria', {
        help: 'End one with "(check: name)" to have that check decide it.',
        rows: 3,
      }),
      plannerButton,
      field('paths', 'Files', { example: 'src/cart.js' }),
      field('preserve', 'Preserve', { help: 'What must stay as it is.', example: 'Nothing', rows: 3 }),
      field('rounds', 'Most iterations', { rows: 0 }),
      ...commandParts,
    ],
  }),
  proposal: {
    isMissing: (draft) => valueOf(draft, 'criteria') === '',
    isUnused: ({ proposed }) => !proposed.criteria,
    make: proposeCriteria,
  },
  assumption: (draft) =>
    `${draft.proposed.criteria ? "The planner's" : 'Your'} criteria, and a cap of ${usualCap} iterations.`,
  confirm({ draft }) {
    required(draft, 'paths', 'Name the files of the deliverable.');
    required(draft, 'criteria', 'Write the criteria, or ask the planner.');
    requireReadable(write(draft, null).planText);
  },
};

export const selfQuestionnaire: Questionnaire = {
  title: 'Self-Loop',
  steps: [targetStep, criteriaStep, playbackStep({ write })],
};
