import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { mediaKeys, presentationOf } from '../../core/media/keys';
import { idsOf } from '../../core/media/medium';
import { plainShot } from '../../core/media/presentation';
import { normalizePath } from '../../core/paths';
import { type Choice, typedId } from '../../core/view/wizard';
import type { Camera } from '../../evidence/browser/camera';
import type { Exhibit } from '../../evidence/exhibit';
import { mediaForReference, whyNotComparable } from '../../evidence/media/matching';
import { freeze } from '../../evidence/reference/freeze';
import { isAddress, locateReference, openSource, type Source } from '../../evidence/reference/source';
import { candidatesForm } from '../../modes/loop/forms/proposals';
import { briefCandidatePlanner } from '../../modes/loop/prompts/planner';
import { pathInside, statOf } from '../../storage/files';
import { findOnPath } from '../../storage/programs';
import type { Draft } from '../draft';
import { answerTo, type InterviewStep, reopen, type Session, valueOf } from '../step';
import { requestOf, setReference, taskOf, wantedMedia } from './request';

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
  return answerTo(draft, 'reference', candidates(draft));
}

export const referenceStep: InterviewStep = {
  id: 'reference',
  title: 'Reference',
  summary: referenceOf,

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

  problem: (draft) => draft.found.referenceProblem,

  async confirm(session) {
    const problem = await checkReference(session);
    if (problem !== undefined) throw new UserError(problem);
  },

  actions: {
    ...Object.fromEntries(otherModes.map(({ id }) => [id, switchTo(id)])),
    suggest: suggestCandidates,
    'pick-file': (session) => pick(session, 'file'),
    'pick-folder': (session) => pick(session, 'folder'),
  },
};

/** Returns why the chosen reference is unusable. If it is usable, records whether judges can compare the work with it. */
export async function checkReference({ draft, host }: Session): Promise<string | undefined> {
  delete draft.found.referenceProblem;
  const location = referenceOf(draft);
  const ways = 'Pick something on disk, have candidates suggested, or choose a mode that needs none.';
  if (location === '') return `There is no run without a reference. ${ways}`;
  if (!isAddress(location) && !locateReference(host.folder, location) && !findOnPath(location)) {
    return `"${location}" is not a file or folder on this machine, nor an address, so a panel could not look at it. ${ways}`;
  }
  try {
    const source = await openSource(host.folder, location);
    const wanted = wantedMedia(draft);
    const mismatch = whyNotComparable(source, wanted) ?? '';
    if (mismatch !== (draft.found.mismatch ?? ''))
      for (const step of ['modality', 'cap']) reopen(draft, step);
    Object.assign(draft.found, {
      mismatch,
      wanted: idsOf(wanted).join(),
      media: idsOf(mediaForReference(source)).join(),
    });
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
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
  delete draft.found.referenceProblem;
  draft.suggestions = found.map(({ location, why }) => ({ value: location, detail: why }));
  delete draft.answers.values.reference;
}

async function pick({ draft, host }: Session, kind: 'file' | 'folder'): Promise<void> {
  const path = await host.pickPath(kind);
  if (path !== undefined) setReference(draft, pathInside(host.folder, path) || path);
}

/** The reference as the planner sees it. It uses default settings, since the plan does not yet say how to capture it. */
export async function firstLook(source: Source, camera: Camera): Promise<Exhibit> {
  const [medium] = mediaForReference(source);
  if (source.kind === 'route' || !medium?.needsBrowser) return { texts: source.texts, pictures: [] };
  const shots = [{ ...plainShot, schemes: ['light' as const] }];
  const presentation = { ...presentationOf(mediaKeys.parse({}), medium, [], true), shots };
  const { shown, texts } = await freeze(
    { ...source, stills: source.stills.slice(0, 20) },
    { presentation, camera },
  );
  const names = { path: 'images.txt', text: source.stills.map(({ path }) => path).join('\n') };
  return {
    texts: texts.length > 0 ? texts.slice(-1) : [names],
    pictures: shown.pictures,
  };
}
