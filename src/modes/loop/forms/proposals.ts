import * as z from 'zod';
import { actionForms } from '../../../core/media/actions';
import { mediaKeys } from '../../../core/media/keys';
import { idsOf, keysOf, type MediumTraits } from '../../../core/media/medium';
import { normalizePath } from '../../../core/paths';
import { word } from '../../../core/plan/keys';
import { isHost } from '../../../core/run/commands';
import type { Form } from '../../../core/run/steps';
import { count, oneLine, slugOf } from '../../../core/text/format';
import { idAmong, statement, textOrNull } from '../../shared/fields';
import { aspectFaults } from '../plan/aspects';
import type { Angle, Aspect } from '../plan/schema';

const proposedItem = z.object({
  text: statement,
  reference: word(['strong', 'weak']).describe('How the reference itself does on this item.'),
});

const rubricProposal = (media: readonly MediumTraits[]) =>
  z.object({
    title: statement.describe('A few words that name the work.'),
    deliverable: z
      .array(statement)
      .min(1)
      .describe(
        "Paths or globs of the files that the panel judges. Keep the user's, but for kinds of file that the reference lacks.",
      ),
    medium: word(idsOf(media)).describe(
      'How judges see it: as prose, as source files, as screenshots, as images, by running it, or as printed pages (document). A library is code, and only a command-line tool is a program.',
    ),
    mask: z
      .array(statement)
      .describe(
        'Names of either side, its product or its maker, that would tell a judge which side is which. Each is replaced as a whole word in any letter case, also inside acme_init or acme-cli and in screenshots, so leave out one that the work also needs as an ordinary word or a unit.',
      ),
    audience: statement.describe(
      'Who the work is for and why, in words that are just as true of the reference.',
    ),
    slices: z.array(z.object({ title: statement, items: z.array(proposedItem).min(1) })).min(1),
    missing_facts: z
      .array(statement)
      .describe(
        'Short questions for the user, one for each fact that the work needs and that neither the task nor the folder has.',
      ),
  });
export type RubricProposal = z.infer<ReturnType<typeof rubricProposal>>;

/** `possible` are those of the `media` in which this deliverable and this reference can both be shown. */
export function rubricForm(
  media: readonly MediumTraits[],
  possible: readonly string[],
): Form<RubricProposal> {
  return {
    name: 'submit_rubric',
    description: 'Propose the rubric to the user.',
    schema: rubricProposal(media),
    problems: ({ deliverable, medium, slices }) => [
      !isFair(slices.flatMap(({ items }) => items)) &&
        'Too few items are about what the reference does best. Give at least half of the rubric to its strengths.',
      ...deliverable.map(
        (path) => !normalizePath(path) && `"${path}" is not a path inside the user's folder.`,
      ),
      !possible.includes(medium) &&
        `These two cannot be compared as ${medium}. Choose from: ${possible.join(', ')}.`,
    ],
  };
}

/** A rubric aimed only at the reference's weak points makes a win easy and empty. The planner is asked for half. */
function isFair(items: readonly z.infer<typeof proposedItem>[]): boolean {
  return 3 * items.filter(({ reference }) => reference === 'strong').length >= items.length;
}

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
    problems: ({ aspects }) => aspectFaults(aspects, items, true).map(({ message }) => message),
  };
}

/** Angles beyond those that are `wanted` are dropped. */
export function anglesForm(wanted: number, taken: readonly Angle[]): Form<{ angles: Angle[] }> {
  const angle = z.object({
    id: statement.overwrite(slugOf).describe('One or two words, such as lean or story-first.'),
    text: statement.overwrite(oneLine),
  });
  return {
    name: 'submit_angles',
    description: 'Propose the angles.',
    schema: z.object({ angles: z.array(angle).overwrite((given) => given.slice(0, wanted)) }),
    problems({ angles }) {
      const ids = [...taken, ...angles].map(({ id }) => id.toLowerCase());
      return [
        angles.length < wanted && `Give ${count(wanted, 'angle')}.`,
        new Set(ids).size < ids.length && 'Give each angle an id of its own.',
      ];
    },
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
      candidates.map(
        ({ location }) => !exists(location) && `"${location}" is neither an address nor a path that exists.`,
      ),
  } satisfies Form<z.infer<typeof schema>>;
}

const commandsProposal = z.object({
  checks: z.array(z.object({ name: statement, run: statement, required: z.boolean() })),
  carry: z.array(statement),
  setup: textOrNull,
  hosts: z.array(z.string().trim().toLowerCase()).describe('Host names, without a scheme or a path.'),
});

const shot = z.object({
  route: statement,
  actions: z.array(z.string()).describe(`Each is one of ${actionForms}.`),
  sequence: z.array(z.string()).nullable().describe('Actions to film. Null for a page that stands still.'),
  reference: textOrNull.describe(
    "The reference's route or image for this shot. Null for the reference itself.",
  ),
  reference_actions: z.array(z.string()).describe('What leads to the same state there.'),
});

const showingProposals = {
  serve: textOrNull.describe('A dev server that listens on $PORT. Null for plain files.'),
  shots: z.array(shot),
  start: z.object({
    build: statement,
    reference: textOrNull.describe("Run in the reference's folder. Null if it is itself the program."),
  }),
  probes: z.array(z.object({ args: z.string(), stdin: z.string().nullable() })).min(1),
};

/** It also takes the plan keys that the medium uses. */
export function commandsForm(
  medium: MediumTraits,
): Form<z.infer<typeof commandsProposal> & Record<string, unknown>> {
  return {
    name: 'submit_commands',
    description: 'Propose the commands to the user.',
    schema: z.object({
      ...commandsProposal.shape,
      ...Object.fromEntries(keysOf(medium).map((key) => [key, showingProposals[key]])),
    }),
    problems: (proposal) => [
      ...proposal.carry.map(
        (path) => !normalizePath(path) && `"${path}" is not a path inside the user's folder.`,
      ),
      ...proposal.hosts.map((host) => !isHost(host) && `"${host}" is not a host name.`),
      !mediaKeys.shape.shots.safeParse(withoutBlanks(proposal.shots)).success &&
        `A shot is not valid. A route starts with a slash, there can be six shots, and the actions are ${actionForms}.`,
    ],
  };
}

/** A proposal's value as a plan would have it, where what is null or an empty list is left out. */
export function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 0 ? undefined : value.map(withoutBlanks);
  if (typeof value !== 'object' || value === null) return value ?? undefined;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutBlanks(inner)] as const);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}
