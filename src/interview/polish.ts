import { capitalized, linesOf, paragraphs } from '../core/text/format';
import { type Choice, chosenValue, typed, typedId } from '../core/view/wizard';
import { media } from '../evidence/media';
import { profileForm } from '../modes/polish/forms';
import { usual } from '../modes/polish/plan';
import { briefProfilePlanner } from '../modes/polish/prompts';
import { passesInARow } from '../modes/polish/rules/verdict';
import { kinds, trioFor } from '../modes/polish/trio';
import { printPlan } from '../modes/shared/plan';
import { askGit } from '../workspace/checkout';
import { detectCommands } from '../workspace/detect';
import { commandParts, fillCommands, settledCommandKeysOf, tellOfKept } from './commands';
import type { Draft } from './draft';
import {
  field,
  inBrief,
  pathsIn,
  recommending,
  required,
  requireReadable,
  titleOf,
  wholeNumberIn,
} from './fields';
import { confirmFiles } from './files';
import type { Questionnaire } from './interview';
import { type PlanWriter, playbackStep } from './playback';
import { propose } from './proposals';
import { rebase } from './staleness';
import { FieldError, type InterviewStep, listIn, type Session, valueOf } from './step';

/** The answers that are kept for the project's later runs. */
const profileIds = [
  ...['stack', 'kind', typedId('kind'), 'audience', 'commit-style', 'medium', 'serve', 'views'],
  ...['checks', 'setup', 'carry', 'hosts'],
];

const workStep: InterviewStep = {
  id: 'work',
  title: 'Work',
  summary: (draft) => inBrief(draft, 'paths'),
  page: () => ({
    heading: 'What should be polished?',
    intro: 'Three critics score it from 0 to 100, and only what two of them agree on is changed.',
    parts: [
      field('request', 'The work', { example: 'The checkout form', rows: 3 }),
      field('paths', 'Files', { help: 'What the critics judge.', example: 'src/checkout' }),
      field('scope', 'Scope (optional)', {
        help: 'What may be changed, if that is more.',
        example: 'src/checkout, test',
      }),
      field('target', 'Target score', { example: String(usual.target), rows: 0 }),
      field('rounds', 'Most rounds', { example: String(usual.cap), rows: 0 }),
    ],
  }),
  confirm(session) {
    const { draft, host } = session;
    const { values } = draft.answers;
    required(draft, 'request', 'Say what should be polished.');
    required(draft, 'paths', 'Name the files that the critics should judge.');
    pathsIn(draft, 'scope');
    values.target = valueOf(draft, 'target') || String(usual.target);
    values.rounds = valueOf(draft, 'rounds') || String(usual.cap);
    wholeNumberIn(draft, 'target', 1, 100);
    if (wholeNumberIn(draft, 'rounds') < passesInARow)
      throw new FieldError(
        'rounds',
        `It passes only after ${passesInARow} good rounds in a row, so give at least ${passesInARow}.`,
      );
    if (confirmFiles(session, true)) return 'stay';

    const kept = host.memory.profileOf(host.folder);
    if (kept && values.checks === undefined) {
      adopt(draft, kept);
      rebase(projectStep, draft);
      draft.confirmed.push(projectStep.id);
    }
    return undefined;
  },
};

/** Gives the ids of the fields that keep what the user wrote. */
function adopt(draft: Draft, profile: Record<string, string>): string[] {
  Object.assign(draft.found, { kind: profile.kind ?? '', medium: profile.medium ?? '' });
  return Object.entries(profile).flatMap(([id, value]) => (propose(draft, id, value) ? [] : id));
}

async function detect(session: Session): Promise<void> {
  const { draft, host, planner } = session;
  const keptCommands = fillCommands(draft, await detectCommands(host.folder));
  const subjects = await askGit(host.folder, 'log', '--no-show-signature', '--max-count=15', '--format=%s');
  const found = await planner.consult({
    ...briefProfilePlanner(
      `${valueOf(draft, 'request')}\n\nIt is in: ${valueOf(draft, 'paths')}`,
      linesOf(subjects ?? ''),
    ),
    activity: 'The planner is looking at the project',
    form: profileForm,
  });
  const { language, stack, kind, audience, medium, serve, views } = found;
  const kept = adopt(draft, {
    stack: `${language}; ${stack}`,
    kind,
    audience,
    'commit-style': found.commit_style,
    medium,
    serve: serve ?? '',
    views: views.join('\n'),
  });
  tellOfKept(session, [...kept.filter((id) => !['kind', 'medium'].includes(id)), ...keptCommands]);
}

const kindOptions = ({ found }: Draft): Choice[] =>
  recommending(
    found.kind,
    kinds.map((value) => ({
      value,
      label: value === 'api' ? 'API' : capitalized(value),
      detail: trioFor(value).join(', '),
    })),
  );

const mediumOptions = ({ found }: Draft): Choice[] =>
  recommending(found.medium, [
    { value: 'code', label: 'As code', detail: 'Its files, and what changed.' },
    { value: 'text', label: 'As prose', detail: '' },
    { value: 'page', label: 'As a page', detail: 'Screenshots, taken anew in each round.' },
    ...media.filter(({ isComparable }) => !isComparable).map(({ id, choice }) => ({ value: id, ...choice })),
    { value: 'image', label: 'As images', detail: '' },
    { value: 'document', label: 'As printed pages', detail: '' },
  ]);

const kindOf = (draft: Draft) => chosenValue(draft.answers, 'kind', kindOptions(draft)) ?? '';
const mediumOf = (draft: Draft) => chosenValue(draft.answers, 'medium', mediumOptions(draft)) ?? '';
const isServed = (draft: Draft) => ['page', 'requests'].includes(mediumOf(draft));

const write: PlanWriter['write'] = (draft, budget) => {
  const [kind, medium, scope] = [kindOf(draft), mediumOf(draft), pathsIn(draft, 'scope')];
  const views = linesOf(valueOf(draft, 'views'))
    .map((line) => line.trim())
    .filter(Boolean);
  const keys = {
    deliverable: pathsIn(draft, 'paths'),
    scope: scope.length > 0 ? scope : undefined,
    critics:
      kind === typed
        ? listIn(draft, typedId('kind'))
        : kinds.filter((known) => known === kind).flatMap(trioFor),
    medium,
    serve: (isServed(draft) && valueOf(draft, 'serve')) || undefined,
    ...(isServed(draft) && views.length > 0 && { [medium === 'page' ? 'shots' : 'requests']: views }),
    target: wholeNumberIn(draft, 'target'),
    rounds: wholeNumberIn(draft, 'rounds'),
    audience: valueOf(draft, 'audience') || undefined,
    commit_style: valueOf(draft, 'commit-style') || undefined,
    ...budget,
    ...settledCommandKeysOf(draft),
  };
  const [title, stack] = [titleOf(draft), valueOf(draft, 'stack')];
  const task = paragraphs(valueOf(draft, 'request'), stack !== '' && `The project: ${stack}`);
  return { title, planText: printPlan('polish', keys, title, { Task: task }) };
};

const projectStep: InterviewStep = {
  id: 'project',
  title: 'Project',
  summary: (draft) => inBrief(draft, 'stack'),
  dependsOn: (draft) => ({ 'the files': valueOf(draft, 'paths') }),
  page: ({ draft }) => ({
    heading: 'Is this your project?',
    intro: 'Later runs in this folder reuse these answers, until you have them detected again.',
    parts: [
      field('stack', 'Language and stack'),
      field('audience', 'Audience'),
      field('commit-style', 'Commit style'),
      {
        kind: 'choices',
        id: 'kind',
        label: 'Kind of product, and its critics',
        captioned: true,
        options: kindOptions(draft),
        typed: {
          label: 'Another trio, by name or as Markdown files',
          example: 'voice, visuals, roles/lawyer.md',
        },
      },
      {
        kind: 'choices',
        id: 'medium',
        label: 'How the critics see it',
        captioned: true,
        options: mediumOptions(draft),
      },
      ...(isServed(draft)
        ? [
            field('serve', 'Server', { help: 'It must listen on $PORT.', example: 'npx vite --port $PORT' }),
            field('views', 'Routes or requests', { help: 'One on each line.', example: '/pricing', rows: 3 }),
          ]
        : []),
      ...commandParts,
      { kind: 'actions', actions: [{ id: 'propose', label: 'Detect Again' }] },
    ],
  }),
  proposal: { isMissing: ({ answers }) => answers.values.checks === undefined, make: detect },
  assumption: () => "The planner's view of the project, and the critics that go with it.",
  confirm({ draft, host }) {
    requireReadable(write(draft, null).planText);
    const profile = Object.fromEntries(profileIds.map((id) => [id, valueOf(draft, id)]));
    host.memory.keepProfile(host.folder, { ...profile, kind: kindOf(draft), medium: mediumOf(draft) });
  },
};

export const polishQuestionnaire: Questionnaire = {
  title: 'Critic Overkill',
  steps: [workStep, projectStep, playbackStep({ write })],
};
