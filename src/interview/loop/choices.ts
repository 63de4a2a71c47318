import { parseNumber, units } from '../../core/plan/spellings';
import { count } from '../../core/text/format';
import { type Choice, chosenValue, typedId } from '../../core/view/wizard';
import { planFolder } from '../../workspace/plan-location';
import type { Draft } from '../draft';
import { recommending } from '../fields';
import { answerTo, FieldError, type InterviewStep, reopen } from '../step';
import { hasPanel } from './bar';
import { referenceOf, suggestCandidates } from './reference';
import { mediumOf, possibleMedia, setReference } from './request';

/** The wizard steps that are a single multiple-choice question. */

export const byRubricAlone = (draft: Draft) => hasPanel(draft) && Boolean(draft.found.mismatch);

const modalityOptions: Choice[] = [
  { value: 'find', label: 'Find one that can be compared', detail: 'The planner suggests candidates.' },
  {
    value: 'rubric',
    label: 'Keep it, and judge by the rubric alone',
    detail: 'The panel never sees the reference, so the run cannot end in a blind win. It needs a round cap.',
  },
];

export const modalityStep: InterviewStep = {
  id: 'modality',
  title: 'Comparison',
  applies: byRubricAlone,
  dependsOn: (draft) => ({ 'the reference': referenceOf(draft) }),
  summary: () => 'By the rubric alone',
  page: ({ draft }) => ({
    heading: 'The panel cannot compare these two',
    intro: draft.found.mismatch ?? '',
    parts: [
      {
        kind: 'choices',
        id: 'modality',
        label: 'What now?',
        options: modalityOptions,
        typed: { label: 'Use this reference instead', example: 'A file, a folder or an address' },
      },
    ],
  }),
  async confirm(session) {
    const { draft } = session;
    const answer = answerTo(draft, 'modality', modalityOptions);
    if (answer === 'rubric') return undefined;
    if (answer === 'find') await suggestCandidates(session);
    else setReference(draft, answer);
    reopen(draft, 'reference');
    draft.step = 'reference';
    return 'stay';
  },
};

/** A PDF can be judged by its words or by its look. One that loses much as text is better seen. */
function pdfOptions(draft: Draft): Choice[] {
  const options = possibleMedia(draft).map(({ id, choice }) => ({ value: id, ...choice }));
  return recommending(draft.found.losses?.length ? 'document' : undefined, options);
}

export const pdfStep: InterviewStep = {
  id: 'pdf',
  title: 'Comparison',
  applies: (draft) =>
    !byRubricAlone(draft) &&
    (draft.found.media?.split(',').includes('document') ?? false) &&
    pdfOptions(draft).some(({ value }) => value === 'document'),
  dependsOn: (draft) => ({ 'the reference': referenceOf(draft) }),
  summary: (draft) => mediumOf(draft).choice.label,
  page: ({ draft }) => ({
    heading: 'How should the panel see the PDF?',
    intro: 'Your work is shown in the same way. Choose pages for a scan, or where the layout is the point.',
    parts: [
      { kind: 'warnings', entries: draft.found.losses ?? [] },
      { kind: 'choices', id: 'pdf', label: 'How judges see it', options: pdfOptions(draft) },
    ],
  }),
  confirm({ draft }) {
    draft.answers.values.medium = chosenValue(draft.answers, 'pdf', pdfOptions(draft)) ?? '';
  },
  assumption: (draft) => `The panel sees both sides ${pdfOptions(draft)[0]?.label.toLowerCase() ?? ''}.`,
};

function capOptions(draft: Draft): Choice[] {
  const capped = (rounds: number) => ({
    value: String(rounds),
    label: count(rounds, 'round'),
    detail: 'An aspect that is not done by then asks you what to do.',
  });
  if (byRubricAlone(draft)) return [capped(5), capped(3)];
  const detail = 'Rounds have no limit, and each costs money. You are still asked whenever an item stalls.';
  return [{ value: 'unbounded', label: 'Unbounded', detail }, capped(5), capped(3)];
}

/** The most rounds that an aspect may take, or null for no limit. */
export function capOf(draft: Draft): number | null {
  const answer = answerTo(draft, 'cap', capOptions(draft));
  if (/^unbounded$/i.test(answer) && !byRubricAlone(draft)) return null;
  const rounds = parseNumber(answer, units.rounds) ?? 0;
  if (Number.isSafeInteger(rounds) && rounds >= 1) return rounds;
  throw new FieldError(typedId('cap'), `"${answer}" is not a cap. Give a whole number from 1 up.`);
}

function describeCap(draft: Draft): string {
  const cap = capOf(draft);
  return cap === null ? 'Unbounded' : count(cap, 'round');
}

export const capStep: InterviewStep = {
  id: 'cap',
  title: 'Round cap',
  summary: describeCap,
  dependsOn: (draft) => ({ 'the kind of panel': byRubricAlone(draft) ? 'rubric' : 'blind' }),
  page: ({ draft }) => ({
    heading: 'How many rounds may an aspect take?',
    intro:
      'A round is one build and one critique. The cap holds for each aspect, each time it enters its loop.',
    parts: [
      {
        kind: 'choices',
        id: 'cap',
        label: 'Round cap',
        options: capOptions(draft),
        typed: { label: 'Another number', example: '8' },
      },
    ],
  }),
  confirm({ draft }) {
    capOf(draft);
  },
  assumption: (draft) =>
    capOf(draft) === null
      ? 'No round cap: rounds have no limit, and each costs money.'
      : `A cap of ${describeCap(draft)}.`,
};

const launchOptions: Choice[] = [
  { value: 'run', label: 'Run now', detail: 'The run starts when you confirm the Playback.' },
  {
    value: 'save',
    label: 'Save only',
    detail: 'Nothing is built. You can run the plan later, here or on the command line.',
  },
];

export function runsNow(draft: Draft): boolean {
  const answer = answerTo(draft, 'launch', launchOptions);
  if (/^(just )?(save|later|not now|no)\b/i.test(answer)) return false;
  if (/^(just )?(run|now|start|go|yes)( it)?( now)?\W*$/i.test(answer)) return true;
  throw new FieldError(typedId('launch'), `"${answer}" could mean either. Write "run" or "save".`);
}

export const launchStep: InterviewStep = {
  id: 'launch',
  title: 'Run or save',
  summary: (draft) => (runsNow(draft) ? 'Run now' : 'Save only'),
  page: ({ host }) => ({
    heading: 'Run it now, or only save the plan?',
    intro: `Either way the plan, with your source material, is stored as plain text in ${planFolder(host.folder)}`,
    parts: [
      {
        kind: 'choices',
        id: 'launch',
        label: 'After Playback',
        options: launchOptions,
        typed: { label: 'In your own words', example: 'Save it for tomorrow' },
      },
    ],
  }),
  confirm({ draft }) {
    runsNow(draft);
  },
  assumption: () => 'The run starts as soon as you confirm.',
};
