import * as z from 'zod';
import { word } from '../../core/plan/keys';
import {
  defineForm,
  idAmong,
  line,
  missingPlace,
  notEachOnce,
  path,
  scale,
  statement,
  textOrNull,
} from '../shared/fields';
import { kinds } from './trio';

export const scoreForm = defineForm({
  name: 'submit_score',
  description: 'Give your reasoning, your issues with the worst first, and the score that follows.',
  schema: z.object({
    reasoning: statement,
    issues: z.array(
      z.object({
        path,
        line,
        problem: statement.describe('One thing that is wrong here, and what would be right.'),
        repeats: z
          .int()
          .nullable()
          .default(null)
          .describe('The number of your issue of last round, if this is that one again. Otherwise null.'),
      }),
    ),
    score: scale(0, 100),
  }),
  problems: ({ issues }, textOf) => issues.map((issue) => missingPlace(issue.path, issue.line, textOf)),
});

export function groupsForm(ids: readonly string[]) {
  return defineForm({
    name: 'submit_groups',
    description: 'Put every issue in exactly one group. A group may have a single issue.',
    schema: z.object({
      groups: z.array(
        z.object({
          title: statement.describe('What is wrong, in one sentence.'),
          issues: z.array(idAmong(ids)).min(1),
        }),
      ),
    }),
    problems: ({ groups }) =>
      notEachOnce(
        groups.flatMap(({ issues }) => issues.map((id) => ({ id }))),
        'id',
        ids,
      ),
  });
}

export const changeForm = defineForm({
  name: 'submit_change',
  description: 'Hand over the files as they are now. They become one commit.',
  schema: z.object({
    subject: statement.describe("The commit's first line, in the project's style."),
    summary: statement.describe("What you changed and why. It becomes the commit's body."),
  }),
});

export const profileForm = defineForm({
  name: 'submit_profile',
  description: 'Describe the project to the user.',
  schema: z.object({
    language: statement,
    stack: statement,
    kind: word(kinds).describe('The kind of product, which chooses the critics.'),
    audience: statement,
    commit_style: statement.describe('How its commits are worded, with an example.'),
    medium: word(['text', 'code', 'page', 'image', 'requests', 'strings']).describe(
      'How critics should see the work: its files as text or code, screenshots of a page, images, requests with their responses, or a table of strings.',
    ),
    serve: textOrNull.describe('For a page or for requests, a server that listens on $PORT. Otherwise null.'),
    views: z
      .array(statement)
      .describe(
        'For a page, up to three routes. For requests, each as `GET /path` or `POST /path {json}`. Otherwise none.',
      ),
  }),
});
