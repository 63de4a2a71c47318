import * as z from 'zod';
import { isHost } from '../../../core/commands';
import { normalizePath } from '../../../core/paths';
import { word } from '../../../core/plan/keys';
import type { Form } from '../../../core/steps';
import { aspectFaults } from '../plan/aspects';
import type { Aspect } from '../plan/schema';
import { idAmong, present, statement, textOrNull } from './fields';

const rubricProposal = z.object({
  title: statement.describe('A few words that name the work.'),
  deliverable: z
    .array(statement)
    .min(1)
    .describe("Paths or globs of the files to judge. Keep the user's, if named."),
  medium: word(['text', 'code']),
  audience: statement.describe(
    'Who the work is for and why, in words that are just as true of the reference.',
  ),
  slices: z.array(z.object({ title: statement, items: z.array(statement).min(1) })).min(1),
});
export type RubricProposal = z.infer<typeof rubricProposal>;

export const rubricForm: Form<RubricProposal> = {
  name: 'submit_rubric',
  description: 'Propose the rubric to the user.',
  schema: rubricProposal,
  problems: ({ deliverable }) =>
    present(
      deliverable.map((path) => !normalizePath(path) && `"${path}" is not a path inside the user's folder.`),
    ),
};

export function aspectsForm(items: readonly string[]): Form<{ aspects: Aspect[] }> {
  const id = z.string().trim().toLowerCase();
  return {
    name: 'submit_aspects',
    description: 'Propose the aspects to the user.',
    schema: z.object({
      aspects: z.array(
        z.object({
          id: id.describe('Lower-case letters, digits and hyphens.'),
          brief: statement,
          items: z.array(idAmong(items)),
          after: z.array(id).describe('Aspects that must be done before this one starts.'),
        }),
      ),
    }),
    problems: ({ aspects }) => aspectFaults(aspects, items).map(({ message }) => message),
  };
}

/** `exists` says whether a location is an address, or something in the user's folder. */
export function candidatesForm(exists: (location: string) => boolean) {
  const schema = z.object({ candidates: z.array(z.object({ location: statement, why: statement })) });
  return {
    name: 'submit_candidates',
    description: 'Suggest references to the user.',
    schema,
    problems: ({ candidates }) =>
      present(
        candidates.map(
          ({ location }) =>
            !exists(location) && `"${location}" is neither an address nor a path that exists.`,
        ),
      ),
  } satisfies Form<z.infer<typeof schema>>;
}

const commandsProposal = z.object({
  checks: z.array(z.object({ name: statement, run: statement, required: z.boolean() })),
  carry: z.array(statement),
  setup: textOrNull,
  hosts: z.array(z.string().trim().toLowerCase()).describe('Host names, without a scheme or a path.'),
});

export const commandsForm: Form<z.infer<typeof commandsProposal>> = {
  name: 'submit_commands',
  description: 'Propose the commands to the user.',
  schema: commandsProposal,
  problems: ({ carry, hosts }) =>
    present([
      ...carry.map((path) => !normalizePath(path) && `"${path}" is not a path inside the user's folder.`),
      ...hosts.map((host) => !isHost(host) && `"${host}" is not a host name.`),
    ]),
};
