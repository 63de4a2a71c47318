import * as z from 'zod';
import { maxMaskCharacters, maxViews } from '../limits';
import { commaList, command, filled, flag, listOf, word } from '../plan/keys';
import { straightened } from '../plan/spellings';
import { capitalized } from '../text/format';
import { actionForms, parseAction } from './actions';
import { idsOf, type MediumTraits, showingKeys } from './medium';
import { parseViewport, plainShot, type Presentation, schemes, viewsOf } from './presentation';
import { lengthOf, longestSequenceMs } from './sequence';

/** YAML reads `- click: Buy` as a map and `- click Buy` as text. Both mean the same. */
const action = z
  .union([
    z.string(),
    z
      .record(z.string(), z.union([z.string(), z.number()]))
      .transform((map) => Object.entries(map).flat().join(' ')),
  ])
  .refine((line) => parseAction(line) !== undefined);

const route = filled.refine((path) => path.startsWith('/') && !path.startsWith('//'));

const shot = z
  .preprocess(
    (value): unknown => (typeof value === 'string' ? { route: value } : value),
    z.strictObject({
      route: route.optional(),
      viewport: commaList(
        z
          .string()
          .transform(parseViewport)
          .pipe(z.object({ width: z.int(), height: z.int() })),
      ).optional(),
      scheme: commaList(word(schemes)).optional(),
      actions: listOf(action).default([]),
      reference: filled.optional(),
      reference_actions: listOf(action).optional(),
      sequence: listOf(action)
        .refine((lines) => !lines.every(parseAction) || lengthOf(lines) <= longestSequenceMs)
        .optional(),
    }),
  )
  .transform((given) => ({
    route: given.route ?? null,
    viewports: given.viewport?.length ? given.viewport : null,
    schemes: given.scheme?.length ? given.scheme : null,
    actions: given.actions,
    reference: given.reference ?? null,
    referenceActions: given.reference_actions ?? null,
    ...(given.sequence?.length && { sequence: given.sequence }),
  }));

const words = z.union([z.string(), z.number().transform(String)]);
const stdin = words.optional();
const probe = z.union([
  words.transform((args) => ({ run: `program ${straightened(args)}`.trim(), stdin: null })),
  z.strictObject({ args: words.default(''), stdin }).transform((given) => ({
    run: `program ${straightened(given.args)}`.trim(),
    stdin: given.stdin ?? null,
  })),
  z
    .strictObject({ run: command, stdin })
    .transform((given) => ({ run: given.run, stdin: given.stdin ?? null })),
]);

/** The keys that say how work is shown to judges. Each description completes the sentence "Write …". */
export const mediaKeys = z.object({
  mask: commaList(z.union([filled, z.number().transform(String)]))
    .refine(
      (words) =>
        words.join('').length <= maxMaskCharacters.all &&
        words.every(({ length }) => length <= maxMaskCharacters.word),
    )
    .default([])
    .describe(
      `words to hide from the panel, such as \`mask: [Acme]\`: up to ${maxMaskCharacters.word} characters each, and ${maxMaskCharacters.all} in all`,
    ),
  live_reference: flag,
  serve: command
    .optional()
    .describe('the command of a dev server that listens on $PORT, such as `serve: npx vite --port $PORT`'),
  shots: listOf(shot)
    .refine((shots) => viewsOf(shots).length <= maxViews)
    .default([])
    .describe(
      'a list of `{route: /path, viewport, scheme, actions, sequence, reference, reference_actions}`, where a viewport is desktop, mobile or WxH up to 2000, ' +
        `a scheme is light or dark, and there are at most ${maxViews} combinations. A sequence is actions too, for up to ${longestSequenceMs / 1000} s. The actions are ${actionForms}`,
    ),
  start: z
    .preprocess(
      (value): unknown => (typeof value === 'string' ? { build: value } : value),
      z.strictObject({ build: command, reference: command.optional() }),
    )
    .optional()
    .describe('how to start each side, such as `start: {build: node cli.js, reference: ./tool}`'),
  probes: listOf(probe)
    .default([])
    .describe(
      'a list of arguments, of `{args, stdin}`, or of `{run}` with a shell line that calls `program`',
    ),
});
export type MediaKeys = z.output<typeof mediaKeys>;

/** The key `medium`, for a mode that offers these. */
export function mediumKey(media: readonly MediumTraits[]) {
  return word(idsOf(media)).describe(`one of: ${idsOf(media).join(', ')}`);
}

export function presentationOf(
  keys: MediaKeys,
  medium: Pick<MediumTraits, 'id' | 'keys'>,
  deliverable: string[],
  withReference: boolean,
): Presentation {
  const { mask, live_reference: live, serve = null, shots, start, probes } = keys;
  return {
    medium: medium.id,
    deliverable,
    mask,
    withReference,
    live,
    serve,
    shots: shots.length === 0 && medium.keys?.shots ? [plainShot] : shots,
    start: start ? { build: start.build, reference: start.reference ?? null } : null,
    probes,
  };
}

/** Keys that the medium needs and lacks, or has no use for. */
export function mediaFaults(
  given: MediaKeys,
  medium: MediumTraits,
  media: readonly MediumTraits[],
): { key: string; message: string }[] {
  return showingKeys.flatMap((key) => {
    const isGiven = [given[key] ?? []].flat().length > 0;
    if (isGiven && !medium.keys?.[key]) {
      const owner = media.find(({ keys }) => keys?.[key])?.id ?? '';
      return { key, message: `\`${key}\` is for \`medium: ${owner}\`. Remove it, or change the medium.` };
    }
    if (isGiven || medium.keys?.[key] !== 'required') return [];
    const example = mediaKeys.shape[key].description ?? '';
    return { key: 'medium', message: `${capitalized(medium.noun)} needs \`${key}\`. Write ${example}.` };
  });
}

/** For work that is judged by its files, and never against a reference. */
export function plainPresentation(id: 'text' | 'code', deliverable: string[] = []): Presentation {
  return presentationOf(mediaKeys.parse({}), { id }, deliverable, false);
}
