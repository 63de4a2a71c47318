import * as z from 'zod';
import { normalizePath } from '../../../core/paths';
import type { TextOf } from '../../../core/steps';
import { count, linesOf, sameName } from '../../../core/text';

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

export function present(problems: (string | false | undefined)[]): string[] {
  return [...new Set(problems.filter((problem) => typeof problem === 'string'))];
}
