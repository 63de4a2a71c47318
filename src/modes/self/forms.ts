import * as z from 'zod';
import { normalizePath } from '../../core/paths';
import { word } from '../../core/plan/keys';
import { defineForm, idAmong, notEachOnce, path, scale, statement, textOrNull } from '../shared/fields';
import { remedies } from './events';
import { criteriaRange } from './plan';
import { passMark } from './state';

export const iterationForm = defineForm({
  name: 'submit_iteration',
  description: 'Hand over the files as they are now, to be scored.',
  schema: z.object({
    aim: statement.describe('The one thing that you set out to do.'),
    summary: statement.describe('What you changed, for the user.'),
    blocked: textOrNull.describe(
      'The permission, data or decision that only the user can give, if that stops you. It ends the run. Otherwise null.',
    ),
  }),
});

export function gradesForm(ids: readonly string[]) {
  const grade = z.object({
    criterion: idAmong(ids),
    quotation: z
      .string()
      .describe("Ten characters or more, copied exactly and in one piece from a file or a command's output."),
    path: path.nullable().describe('The file that it is from. Null for output.'),
    weakness: statement.describe('The worst that is still wrong or at risk here.'),
    score: scale(1, 10),
    ticket: z
      .object({
        kind: statement.describe('The kind of defect, in a few words.'),
        evidence: statement,
        remedy: word(remedies),
      })
      .nullable(),
  });
  return defineForm({
    name: 'submit_grades',
    description: `Score every criterion. A score below ${passMark} needs a ticket.`,
    schema: z.object({ grades: z.array(grade) }),
    problems: ({ grades }) => [
      ...notEachOnce(grades, 'criterion', ids),
      ...grades.map(
        ({ criterion, score, ticket }) =>
          score < passMark &&
          ticket === null &&
          `${criterion} scores below ${passMark}, so it needs a ticket.`,
      ),
    ],
    quotations: ({ grades }) => grades.map(({ quotation, path: file }) => ({ text: quotation, path: file })),
  });
}

export function tighteningForm(criteria: readonly { id: string; text: string }[]) {
  const ids = criteria.map(({ id }) => id);
  return defineForm({
    name: 'submit_tightened',
    description: 'Give the stricter wording of every criterion.',
    schema: z.object({ criteria: z.array(z.object({ id: idAmong(ids), text: statement })) }),
    problems: (given) => [
      ...notEachOnce(given.criteria, 'id', ids),
      ...given.criteria.map(
        ({ id, text }) =>
          criteria.some((old) => old.id === id && old.text === text) &&
          `${id} is as it was. Make it stricter.`,
      ),
    ],
  });
}

export function criteriaForm(checks: readonly string[]) {
  const proposed = z.object({
    text: statement,
    check: textOrNull.describe('The name of a check whose exit code decides it, or null.'),
    covers_state: z.boolean().describe('Whether it covers races, partial writes and idempotency.'),
  });
  const { fewest, most } = criteriaRange;
  return defineForm({
    name: 'submit_criteria',
    description: 'Propose the criteria to the user.',
    schema: z.object({
      title: statement.describe('A few words that name the work.'),
      deliverable: z.array(statement).min(1).describe("Paths or globs. Keep the user's, if named."),
      changes_stored_state: z
        .boolean()
        .describe('Whether the deliverable changes stored state, such as money or orders.'),
      criteria: z.array(proposed).describe(`${fewest} to ${most} of them.`),
      preserve: z.array(statement).describe('What must stay as it is.'),
    }),
    problems: ({ deliverable, criteria, changes_stored_state }) => [
      ...deliverable.map(
        (file) => !normalizePath(file) && `"${file}" is not a path inside the user's folder.`,
      ),
      (criteria.length < fewest || criteria.length > most) && `Give ${fewest} to ${most} criteria.`,
      ...criteria.map(
        ({ check }) => check !== null && !checks.includes(check) && `There is no check "${check}".`,
      ),
      changes_stored_state &&
        !criteria.some(({ covers_state }) => covers_state) &&
        'It changes stored state, so one criterion must cover races, partial writes and idempotency.',
    ],
  });
}
