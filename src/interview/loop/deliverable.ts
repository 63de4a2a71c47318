import { UserError } from '../../core/errors';
import { idsOf } from '../../core/media/medium';
import { oneLine, truncate } from '../../core/text/format';
import { kindOfFile } from '../../evidence/media/matching';
import { field, pathsIn, required } from '../fields';
import { type InterviewStep, reopen, valueOf } from '../step';
import { checkReference } from './reference';
import { deliverableOf, setReference, splitRequest, wantedMedia } from './request';

export const deliverableStep: InterviewStep = {
  id: 'deliverable',
  title: 'Deliverable',
  summary: (draft) => truncate(deliverableOf(draft).join(', ') || oneLine(valueOf(draft, 'request')), 80),

  page: () => ({
    heading: 'What should be built?',
    intro:
      'Describe it as you would to a colleague. If you write "X as good as Y", Y becomes the reference to beat.',
    parts: [
      field('request', 'The work', {
        example: 'A user guide for this tool, as good as refs/model-guide.md',
        rows: 3,
      }),
      field('paths', 'Files (optional)', {
        help: 'Paths or globs that the panel judges. They need not exist yet. If you name none, the planner proposes them.',
        example: 'docs/guide.md, docs/faq.md',
      }),
      field('facts', 'Source material (optional)', {
        help: 'Names, figures and other facts that are not in the folder. Builders invent none: they leave a marked placeholder.',
        rows: 3,
      }),
    ],
  }),

  async confirm(session) {
    const { draft } = session;
    const { values } = draft.answers;
    required(draft, 'request', 'Say what should be built.');
    const { deliverable, reference } = splitRequest(valueOf(draft, 'request'));
    const isPath =
      !/\s/.test(deliverable) && (deliverable.includes('/') || kindOfFile(deliverable) !== undefined);
    if (isPath && deliverableOf(draft).length === 0) values.paths = deliverable;
    if (deliverableOf(draft).length === 0 && draft.confirmed.includes('rubric')) {
      throw new UserError('Name the files that the panel should judge.');
    }
    pathsIn(draft, 'paths');

    values.request = isPath ? `Write ${deliverable}, or improve it if it exists.` : deliverable;
    if (reference !== undefined) setReference(draft, reference);
    const mediumChanged = idsOf(wantedMedia(draft)).join() !== draft.found.wanted;
    if (reference !== undefined || (mediumChanged && draft.confirmed.includes('reference'))) {
      reopen(draft, 'reference');
      // If the reference is unusable, its step stays unconfirmed and shows why.
      const problem = await checkReference(session);
      if (problem === undefined) draft.confirmed.push('reference');
      else draft.found.referenceProblem = problem;
    }
  },
};
