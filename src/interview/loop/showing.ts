import { stringify } from 'yaml';
import { mediaFaults, mediaKeys } from '../../core/media/keys';
import { keysOf, type ShowingKey } from '../../core/media/medium';
import type { Part } from '../../core/view/wizard';
import { media } from '../../evidence/media';
import { withoutBlanks } from '../../modes/loop/forms/proposals';
import type { Draft } from '../draft';
import { field, parseYamlOr } from '../fields';
import { propose } from '../proposals';
import { FieldError, valueOf } from '../step';
import { byRubricAlone } from './choices';
import { referenceOf } from './reference';
import { mediumOf, possibleMedia } from './request';

/** The fields that say how judges see the work. Each holds its key's value as the plan file would. */

const fields: Record<ShowingKey, Part & { kind: 'text' }> = {
  serve: field('serve', 'Dev server', {
    help: 'It must listen on $PORT. Leave this empty for plain files.',
    example: 'npx vite --port $PORT',
  }),
  shots: field('shots', 'Shots', {
    help: 'What the panel sees. Leave this empty for the front page, wide and narrow, light and dark.',
    example: '- route: /pricing\n  actions: [click Yearly]',
    rows: 3,
  }),
  start: field('start', 'How to start each side', {
    example: 'build: node cli.js\nreference: ./tool',
    rows: 3,
  }),
  probes: field('probes', 'Probes', {
    help: 'The arguments of each run.',
    example: '- --help\n- {args: sort, stdin: "b\\na"}',
    rows: 3,
  }),
};

const fieldsOf = (draft: Draft) => keysOf(mediumOf(draft)).map((key) => fields[key]);

const canBeLive = (draft: Draft) => /^https?:/i.test(referenceOf(draft)) && !byRubricAlone(draft);

export function showingParts(draft: Draft): Part[] {
  const proposed = mediumOf({
    ...draft,
    answers: { ...draft.answers, values: { ...draft.answers.values, medium: '' } },
  });
  const options = [...new Set([proposed, ...possibleMedia(draft)])].map(({ id, choice }) => ({
    value: id,
    ...choice,
  }));
  return [
    ...(options.length > 1
      ? [{ kind: 'choices', id: 'medium', label: 'How judges see it', options } as const]
      : []),
    ...fieldsOf(draft),
    ...(canBeLive(draft)
      ? [
          {
            kind: 'toggle',
            id: 'live',
            label: 'Keep the reference live',
            help: 'It is captured anew for each panel. Otherwise it is frozen at launch.',
          } as const,
        ]
      : []),
  ];
}

/** Gives the ids of the fields that keep what the user wrote. */
export function fillShowing(draft: Draft, proposal: Record<string, unknown>): string[] {
  return fieldsOf(draft).flatMap(({ id }) => {
    const value = withoutBlanks(proposal[id]) ?? '';
    return propose(draft, id, typeof value === 'string' ? value : stringify(value, { lineWidth: 0 }).trim())
      ? []
      : id;
  });
}

/** The plan's keys for these fields. Throws a `FieldError` if one is not valid. */
export function showingKeysOf(draft: Draft): Record<string, unknown> {
  const entries = fieldsOf(draft)
    .filter(({ id }) => valueOf(draft, id) !== '')
    .map(
      ({ id, rows }) => [id, rows > 1 ? parseYamlOr(valueOf(draft, id), null) : valueOf(draft, id)] as const,
    );
  const keys = {
    ...Object.fromEntries(entries),
    live_reference: (canBeLive(draft) && valueOf(draft, 'live') !== '') || undefined,
  };
  const parsed = mediaKeys.safeParse(keys);
  const invalid = mediaKeys.keyof().safeParse(parsed.error?.issues[0]?.path[0]).data;
  const fault = parsed.success
    ? mediaFaults(parsed.data, mediumOf(draft), media)[0]?.message
    : invalid && `The field "${invalid}" is not valid. Write ${mediaKeys.shape[invalid].description ?? ''}.`;
  if (fault !== undefined) throw new FieldError(invalid ?? 'medium', fault);
  return keys;
}
