import { bullets, count, paragraphs } from '../core/text/format';
import { type Choice, chosenValue } from '../core/view/wizard';
import { printProblem } from '../modes/agree/contract';
import { contractForm } from '../modes/agree/forms';
import { usual } from '../modes/agree/plan';
import { briefContractPlanner } from '../modes/agree/prompts';
import { numbered, printCriteria, printPlan } from '../modes/shared/plan';
import { inspectCheckout, noRepository } from '../workspace/checkout';
import { detectCommands } from '../workspace/detect';
import { commandParts, fillCommands, settledCommandKeysOf } from './commands';
import type { Draft } from './draft';
import {
  field,
  inBrief,
  plannerButton,
  recommending,
  required,
  requireReadable,
  statementsOf,
  titleOf,
  wholeNumberIn,
} from './fields';
import type { Questionnaire } from './interview';
import { type PlanWriter, playbackStep } from './playback';
import { entriesByHand, onLines, propose, proposeList } from './proposals';
import { type InterviewStep, type Session, valueOf } from './step';

const problemOf = (draft: Draft) =>
  printProblem({ who: valueOf(draft, 'who'), how: valueOf(draft, 'how'), whyNow: valueOf(draft, 'why-now') });

const problemStep: InterviewStep = {
  id: 'problem',
  title: 'Problem',
  summary: (draft) => inBrief(draft, 'request'),
  page: () => ({
    heading: 'Whose problem does this solve?',
    intro:
      'Blind auditors will ask whether that person is really helped. With no named user and pain there is no contract.',
    parts: [
      field('who', 'Who hurts', { example: 'Accountants who close the month' }),
      field('how', 'How', { example: 'They retype every invoice into a spreadsheet' }),
      field('why-now', 'Why now (optional)', { example: 'The audit starts in March' }),
      field('request', 'The goal', { example: 'Invoices can be exported as CSV', rows: 3 }),
      field('wishes', 'Your criteria (optional)', {
        help: 'The planner rewrites any that is vague.',
        rows: 3,
      }),
    ],
  }),
  async confirm({ draft, host }) {
    if (!(await inspectCheckout(host.folder))) throw noRepository();
    required(draft, 'who', 'Say who has the problem.');
    required(draft, 'how', 'Say how it hurts them.');
    required(draft, 'request', 'Say what will be true when it is done.');
    const { values } = draft.answers;
    if (values.checks !== undefined) return;
    fillCommands(draft, await detectCommands(host.folder));
    proposeList(draft, 'decisions', host.memory.tradeOffs, onLines);
    const { auditors, rounds, bar, bot } = { ...usual, bot: '', ...host.defaults().agree };
    Object.assign(values, { auditors: String(auditors), rounds: String(rounds), bot });
    draft.found.bar = bar;
  },
};

async function proposeContract({ draft, host, planner }: Session, isRedo: boolean): Promise<void> {
  const given = isRedo ? bullets(entriesByHand(draft, 'criteria', onLines)) : valueOf(draft, 'criteria');
  const { title, criteria, scope, checks } = await planner.consult({
    ...briefContractPlanner({
      problem: problemOf(draft),
      goal: valueOf(draft, 'request'),
      criteria: paragraphs(valueOf(draft, 'wishes'), given),
      checks: valueOf(draft, 'checks'),
    }),
    activity: 'The planner is drafting the contract',
    form: contractForm,
  });
  proposeList(draft, 'criteria', criteria, onLines);
  propose(draft, 'scope', scope);
  const detected = await detectCommands(host.folder);
  if (valueOf(draft, 'checks') === '' || Object.keys(detected.checks).length === 0)
    fillCommands(draft, {
      ...detected,
      checks: Object.fromEntries(checks.map(({ name, run }) => [name, run])),
    });
  propose(draft, 'title', title);
}

const contractStep: InterviewStep = {
  id: 'contract',
  title: 'Contract',
  summary: (draft) => count(statementsOf(draft, 'criteria').length, 'criterion', 'criteria'),
  dependsOn: (draft) => ({
    'the problem': problemOf(draft),
    'the goal': valueOf(draft, 'request'),
    'your criteria': valueOf(draft, 'wishes'),
  }),
  page: () => ({
    heading: 'What does done mean?',
    intro:
      'This becomes the first commit, and is all that auditors are told. The checks are its harness, and all must pass.',
    parts: [
      field('criteria', 'Acceptance criteria', {
        help: 'Each is something that a stranger could check.',
        rows: 3,
      }),
      plannerButton,
      field('scope', 'Scope', { help: 'What is in, and what is left out on purpose.', rows: 3 }),
      field('decisions', 'Decisions', {
        help: 'Trade-offs that are no finding. Any that you chose to remember are filled in: remove those that do not apply.',
        example: 'None',
        rows: 3,
      }),
      ...commandParts,
    ],
  }),
  proposal: { isMissing: (draft) => valueOf(draft, 'criteria') === '', make: proposeContract },
  assumption: () => "The planner's criteria and scope, as it proposed them.",
  confirm({ draft }) {
    required(draft, 'criteria', 'Write the criteria, or ask the planner.');
    settledCommandKeysOf(draft);
  },
};

const barOptions = ({ found }: Draft): Choice[] =>
  recommending(found.bar, [
    { value: 'poc', label: 'Proof of concept', detail: 'Only HIGH findings block.' },
    { value: 'production', label: 'Production', detail: 'MEDIUM findings block too.' },
  ]);
const barOf = (draft: Draft) => chosenValue(draft.answers, 'bar', barOptions(draft));

const write: PlanWriter['write'] = (draft, budget) => {
  const title = titleOf(draft);
  const keys = {
    auditors: wholeNumberIn(draft, 'auditors'),
    rounds: wholeNumberIn(draft, 'rounds'),
    bar: barOf(draft),
    bot: valueOf(draft, 'bot') || 'none',
    harness: valueOf(draft, 'by-engine') === '' ? undefined : 'orchestrator-only',
    ...budget,
    ...settledCommandKeysOf(draft),
  };
  const planText = printPlan('agree', keys, title, {
    Problem: problemOf(draft),
    Goal: valueOf(draft, 'request'),
    Criteria: printCriteria(numbered(statementsOf(draft, 'criteria'), 'C')),
    Scope: valueOf(draft, 'scope'),
    Decisions: bullets(statementsOf(draft, 'decisions')),
  });
  return { title, planText };
};

const describeAudit = (draft: Draft) =>
  `${count(wholeNumberIn(draft, 'auditors'), 'auditor')}, ${count(wholeNumberIn(draft, 'rounds'), 'round')}, bar ${barOf(draft) ?? ''}`;

const auditStep: InterviewStep = {
  id: 'audit',
  title: 'Audit',
  summary: describeAudit,
  page: ({ draft }) => ({
    heading: 'How strict is the audit?',
    intro:
      'It is agreed when the harness passes, no finding is confirmed, and more than half of the auditors find the goal met.',
    parts: [
      { kind: 'choices', id: 'bar', label: 'Bar', options: barOptions(draft) },
      field('auditors', 'Auditors', { rows: 0 }),
      field('rounds', 'Rounds', { help: 'After these, it asks you whether to go on.', rows: 0 }),
      field('bot', 'Review bot (optional)', {
        help: 'Nothing is pushed until you confirm it, after agreement.',
        example: 'greptile',
      }),
      {
        kind: 'toggle',
        id: 'by-engine',
        label: 'Only Gauntlet runs the harness',
        help: 'Auditors then read its output, and run no commands.',
      },
    ],
  }),
  assumption: (draft) => `${describeAudit(draft)}.`,
  confirm({ draft }) {
    requireReadable(write(draft, null).planText);
  },
};

export const agreeQuestionnaire: Questionnaire = {
  title: 'Build Until Agreed',
  steps: [problemStep, contractStep, auditStep, playbackStep({ write })],
};
