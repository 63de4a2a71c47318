import { join } from 'node:path';
import { UserError } from '../../core/errors';
import { normalizePath } from '../../core/paths';
import { type Choice, typedId } from '../../core/wizard';
import {
  isAddress,
  locateReference,
  readReference,
  type Reference,
  whyNotComparable,
} from '../../evidence/reference';
import { candidatesForm } from '../../modes/loop/forms/proposals';
import { briefCandidatePlanner } from '../../modes/loop/prompts/planner';
import { pathInside, statOf } from '../../storage/files';
import type { Draft } from '../draft';
import { answerTo, type InterviewStep, reopen, type Session, valueOf } from '../step';
import { mediumOfPath, namedMedium, requestOf, setReference } from './request';

const whyConcrete =
  'The panel puts the build beside the reference, so it has to be a real piece of work. ' +
  'A standard such as "AAA quality" gives judges nothing to compare, and every build would pass.';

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
        typed: { label: 'A file or folder', example: 'refs/model-guide.md' },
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
    ],
  }),

  problem: (draft) => draft.found.referenceProblem,

  async confirm(session) {
    const problem = await checkReference(session);
    if (problem !== undefined) throw new UserError(problem);
    return undefined;
  },

  actions: {
    suggest: suggestCandidates,
    'pick-file': (session) => pick(session, 'file'),
    'pick-folder': (session) => pick(session, 'folder'),
  },
};

/** Says why the answer is no reference. For one that is, it notes whether the panel can compare with it. */
export async function checkReference({ draft, host }: Session): Promise<string | undefined> {
  delete draft.found.referenceProblem;
  const location = referenceOf(draft);
  const ways = 'Pick something on disk, have candidates suggested, or cancel.';
  if (location === '') return `There is no run without a reference. ${ways}`;
  if (!isAddress(location) && !locateReference(host.folder, location)) {
    return `"${location}" is not a file or folder on this machine, so a panel could not look at it. ${ways}`;
  }
  try {
    const reference = await readReference(host.folder, location);
    const mismatch = whyNotComparable(reference, location) ?? mediumMismatch(draft, reference) ?? '';
    if (mismatch !== (draft.found.mismatch ?? ''))
      for (const step of ['modality', 'cap']) reopen(draft, step);
    draft.found.mismatch = mismatch;
    draft.found.medium = namedMedium(draft) ?? (hasOnly('text', reference) ? 'text' : 'code');
    return undefined;
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

function hasOnly(medium: 'text' | 'code', { files }: Reference): boolean {
  return files.every(({ path }) => (mediumOfPath(path) ?? 'text') === medium);
}

function mediumMismatch(draft: Draft, reference: Reference): string | undefined {
  const wanted = namedMedium(draft);
  if (wanted === 'code' && hasOnly('text', reference))
    return 'The deliverable is code, and the reference is prose.';
  if (wanted === 'text' && hasOnly('code', reference))
    return 'The deliverable is prose, and the reference is code.';
  return undefined;
}

export async function suggestCandidates({ draft, host, planner }: Session): Promise<void> {
  const exists = (location: string) => {
    const path = normalizePath(location);
    return isAddress(location) || Boolean(path && statOf(join(host.folder, path)));
  };
  const { candidates: found } = await planner.consult({
    ...briefCandidatePlanner(requestOf(draft), valueOf(draft, typedId('reference'))),
    activity: 'The planner is looking for references',
    attach: [],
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
