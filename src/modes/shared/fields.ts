import * as z from 'zod';
import { normalizePath } from '../../core/paths';
import type { Form, Problem, TextOf } from '../../core/run/steps';
import { count, linesOf, sameName } from '../../core/text/format';

/**
 * An id in any letter case, read as the plan spells it. It stays a plain string in the tool's schema, which is
 * then the same for every call of a role and can be cached.
 */
export function idAmong(ids: readonly string[]) {
  return z.string().overwrite((given) => ids.find((id) => sameName(id, given)) ?? given);
}

export const path = z.string().overwrite((given) => normalizePath(given.trim()) ?? given);
export const line = z.int().nullable();
export const statement = z
  .string()
  .trim()
  .refine((text) => text !== '', 'This cannot be empty.');

/** Text, or null. Models sometimes spell null as an empty string or as a word. */
export const textOrNull = z
  .string()
  .nullable()
  .overwrite((given) => (given === null || /^\s*(null|none)?\s*$/i.test(given) ? null : given));

export function unknownItem(item: string, ids: readonly string[]): string | undefined {
  return ids.includes(item)
    ? undefined
    : `"${item}" is not one of your items. Use one of: ${ids.join(', ')}.`;
}

export function missingPlace(path: string, line: number | null, textOf: TextOf): string | undefined {
  const text = textOf(path);
  if (text === undefined) return `There is no file "${path}". Give a path as \`list\` prints it.`;
  const length = linesOf(text).length;
  if (line === null || (line >= 1 && line <= Math.max(length, 1))) return undefined;
  return `"${path}" has ${count(length, 'line')}, so there is no line ${line}. Give a line that exists, or null.`;
}

/** The problems with a list in which each of `ids` must be the `key` of exactly one entry. */
export function notEachOnce<Key extends string>(
  entries: readonly Record<Key, string>[],
  key: Key,
  ids: readonly string[],
): Problem[] {
  const given = entries.map((entry) => entry[key]);
  return [
    ...given.map((id) => unknownItem(id, ids)),
    ...ids.map(
      (id) => given.filter((other) => other === id).length !== 1 && `Give exactly one entry for ${id}.`,
    ),
  ];
}

/** A whole number in a range, which a strict tool's schema cannot say by itself. */
export function scale(lowest: number, highest: number) {
  return z
    .int()
    .refine(
      (value) => value >= lowest && value <= highest,
      `Give a whole number from ${lowest} to ${highest}.`,
    );
}

export const assessment = z.object({ criterion: z.string(), met: z.boolean(), evidence: z.string() });

/** An agent's answers on whether each criterion is met, each with evidence. */
export function assessments(ids: readonly string[]) {
  const evidence = statement.describe(
    'What you read or ran that shows it: a place, or a command and its result.',
  );
  return z.array(z.object({ criterion: idAmong(ids), evidence, met: z.boolean() }));
}

/** Infers the answer's type from the form's schema. */
export function defineForm<Answer>(form: Form<Answer>): Form<Answer> {
  return form;
}

/** Removes a leading `A/` or `B/`. A judge who compares two sides may write a path with or without it. */
export function withoutSide(side: string, path: string): string {
  return path === side ? '' : path.replace(new RegExp(`^${side}/`), '');
}
