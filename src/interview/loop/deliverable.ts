import { oneLine, truncate } from '../../core/text/format';
import { locateReference } from '../../evidence/reference/source';
import { findOnPath } from '../../storage/programs';
import { field, required } from '../fields';
import { confirmFiles, filesNamedIn, proposeFiles } from '../files';
import { FieldError, type InterviewStep, reopen, valueOf } from '../step';
import { hasPanel } from './bar';
import { splitRequest } from './one-line';
import { deliverableOf, setReference } from './request';

/** Splits "X as good as Y" into its task and its reference, going by what the folder and this machine have. */
export function readRequest(folder: string, request: string) {
  return splitRequest(request, {
    exists: (location) => locateReference(folder, location) !== undefined,
    isProgram: (name) => Boolean(findOnPath(name)),
  });
}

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

  confirm(session) {
    const { draft, host } = session;
    required(draft, 'request', 'Say what should be built.');
    const { task, reference } = readRequest(host.folder, valueOf(draft, 'request'));
    // The reference has its own step from here on, so that it is written in one place only.
    if (reference !== undefined) {
      setReference(draft, reference);
      reopen(draft, 'reference');
    }
    const [path] = filesNamedIn(task).filter((name) => name === task.split(/[.,;:]?(?:\s|$)/)[0]);
    const isLonePath =
      path !== undefined &&
      (reference !== undefined || path === task) &&
      /^([.,;:]|$)/.test(task.slice(path.length));
    draft.answers.values.request = isLonePath
      ? `Write ${path}, or improve it if it exists${task.slice(path.length) || '.'}`
      : task;
    if (isLonePath) proposeFiles(draft, [path]);
    const stays = confirmFiles(session);
    if (
      deliverableOf(draft).length === 0 &&
      draft.confirmed.includes(hasPanel(draft) ? 'rubric' : 'measures')
    )
      throw new FieldError('paths', 'Name the files that the panel should judge.');
    return stays;
  },
};
