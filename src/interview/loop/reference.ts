import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { mediaKeys, presentationOf } from '../../core/media/keys';
import { idsOf } from '../../core/media/medium';
import { plainShot } from '../../core/media/presentation';
import { globBase, isWithin, normalizePath } from '../../core/paths';
import { unquoted } from '../../core/plan/spellings';
import { type Choice, typed, typedId } from '../../core/view/wizard';
import type { Camera } from '../../evidence/browser/camera';
import type { Exhibit } from '../../evidence/exhibit';
import { mediaForDeliverable, mediaForReference, whyNotComparable } from '../../evidence/media/matching';
import type { Medium } from '../../evidence/media/medium';
import { freeze } from '../../evidence/reference/freeze';
import {
  guessReference,
  isAddress,
  locateReference,
  openSource,
  type Source,
} from '../../evidence/reference/source';
import { candidatesForm } from '../../modes/loop/forms/proposals';
import { briefCandidatePlanner } from '../../modes/loop/prompts/planner';
import { pathInside, statOf } from '../../storage/files';
import { findOnPath } from '../../storage/programs';
import type { Draft } from '../draft';
import { givenFiles } from '../files';
import { answerTo, FieldError, type InterviewStep, type Session, valueOf } from '../step';
import { hasPanel } from './bar';
import { requestOf, setReference, taskOf } from './request';

const whyConcrete =
  'The panel puts the build beside the reference, so it has to be a real piece of work. ' +
  'A standard such as "AAA quality" gives judges nothing to compare, and every build would pass.';

const otherModes = [
  {
    id: 'self',
    label: 'Self-Loop',
    detail: 'Fixes one deliverable until each of your criteria scores 8 of 10, at the lowest cost.',
  },
  {
    id: 'agree',
    label: 'Build Until Agreed',
    detail: 'Builds a feature to a contract, until blind auditors agree that it is met.',
  },
  {
    id: 'polish',
    label: 'Critic Overkill',
    detail: 'Polishes work that exists, changing only what two of three critics agree on.',
  },
  {
    id: 'review',
    label: 'Review This Branch',
    detail: 'Reviews your commits, and fixes what a test proves wrong.',
  },
];

function switchTo(mode: string) {
  return ({ draft, host }: Session) =>
    host.switchTo(mode, { request: taskOf(draft), paths: valueOf(draft, 'paths') });
}

function candidates({ suggestions }: Draft): Choice[] {
  return suggestions.map(({ value, detail }) => ({ value, label: value, detail }));
}

export function referenceOf(draft: Draft): string {
  const given = hasPanel(draft)
    ? answerTo(draft, 'reference', candidates(draft))
    : valueOf(draft, typedId('reference'));
  return unquoted(given).replace(/^(["'])(.*)\1$/, '$2');
}

export const referenceStep: InterviewStep = {
  id: 'reference',
  title: 'Reference',
  summary: referenceOf,
  dependsOn: (draft) => ({ 'the files': givenFiles(draft).join() }),
  confirmsItself: (draft) =>
    draft.confirmed.includes('reference') ||
    (draft.answers.values.reference === typed && referenceOf(draft) !== ''),

  page: ({ draft }) => ({
    heading: 'What should it beat?',
    intro: whyConcrete,
    parts: [
      {
        kind: 'choices',
        id: 'reference',
        label: 'Reference',
        options: candidates(draft),
        typed: {
          label: 'A file or folder, an address, route:/path of your own site, or a program',
          example: 'refs/model-guide.md',
        },
      },
      {
        kind: 'actions',
        actions: [
          { id: 'suggest', label: 'Suggest Candidates' },
          { id: 'pick-file', label: 'Pick a File…' },
          { id: 'pick-folder', label: 'Pick a Folder…' },
        ],
      },
      {
        kind: 'toggle',
        id: 'share',
        label: 'Let builders and critics read the reference',
        help: 'The work comes closer to it, with more risk of copying. Otherwise only the planner and the panel see it.',
      },
      { kind: 'offers', title: 'Nothing to beat? These need no reference', offers: otherModes },
    ],
  }),

  confirm: checkReference,

  actions: {
    ...Object.fromEntries(otherModes.map(({ id }) => [id, switchTo(id)])),
    suggest: suggestCandidates,
    'pick-file': (session) => pick(session, 'file'),
    'pick-folder': (session) => pick(session, 'folder'),
  },
};

/** Refuses a reference that is unusable. Otherwise it records how judges can compare the work with it. */
export async function checkReference({ draft, host, planner }: Session): Promise<undefined> {
  const location = referenceOf(draft);
  const refusal = (message: string) => new FieldError(typedId('reference'), message);
  const ways = 'Pick something on disk, have candidates suggested, or choose a mode that needs none.';
  if (location === '') throw refusal(`There is no run without a reference. ${ways}`);
  if (!isAddress(location) && !locateReference(host.folder, location) && !findOnPath(location))
    throw refusal(
      `"${location}" is not a file or folder on this machine, nor an address, so a panel could not look at it. ${guessReference(host.folder, location) ?? ways}`,
    );
  const source = await planner
    .during(`Opening ${location}`, (stopped) => openSource(host.folder, location, stopped))
    .catch((error: unknown) => {
      throw error instanceof UserError ? refusal(error.message) : error;
    });
  const own = givenFiles(draft).find((path) => isPartOf(source, path));
  if (own !== undefined)
    throw refusal(
      `"${own}" cannot be both the work and the reference that it must beat. Name another for one of them.`,
    );
  Object.assign(draft.found, {
    mismatch: whyNotComparable(source, mediaForDeliverable(givenFiles(draft))) ?? '',
    media: idsOf(mediaForReference(source)).join(),
    losses: source.losses,
  });
}

export function isPartOf({ innerPaths }: Source, path: string): boolean {
  return innerPaths.some((inner) => isWithin(globBase(normalizePath(path) ?? path), inner));
}

export async function suggestCandidates({ draft, host, planner }: Session): Promise<void> {
  const exists = (location: string) => {
    const path = normalizePath(location);
    return isAddress(location) || Boolean(path && statOf(join(host.folder, path)));
  };
  const { candidates: found } = await planner.consult({
    ...briefCandidatePlanner(requestOf(draft), valueOf(draft, typedId('reference'))),
    activity: 'The planner is looking for references',
    form: candidatesForm(exists),
  });
  if (found.length === 0)
    throw new UserError('The planner knows no reference that fits. Pick something on disk.');
  draft.suggestions = found.map(({ location, why }) => ({ value: location, detail: why }));
  delete draft.answers.values.reference;
}

async function pick({ draft, host }: Session, kind: 'file' | 'folder'): Promise<void> {
  const path = await host.pickPath(kind);
  if (path !== undefined) setReference(draft, pathInside(host.folder, path) || path);
}

/** The reference as the planner sees it. It uses default settings, since the plan does not yet say how to capture it. */
export async function firstLook(source: Source, camera: Camera, chosen?: Medium): Promise<Exhibit> {
  const medium = chosen?.id === 'document' ? chosen : mediaForReference(source)[0];
  if (source.kind === 'route' || !medium?.needsBrowser) return { texts: source.texts, pictures: [] };
  const shots = [{ ...plainShot, schemes: ['light' as const] }];
  const presentation = { ...presentationOf(mediaKeys.parse({}), medium, [], true), shots };
  const { shown, texts } = await freeze(
    { ...source, stills: source.stills.slice(0, 20) },
    { presentation, camera, isFirstLook: true },
  );
  const names = { path: 'images.txt', text: source.stills.map(({ path }) => path).join('\n') };
  return {
    texts: texts.length > 0 ? texts.slice(-1) : [names],
    pictures: shown.pictures.slice(0, 40),
  };
}
