import { parse } from 'yaml';
import { UserError } from '../core/errors';
import { normalizePath } from '../core/paths';
import { readPlan } from '../core/plan/read';
import { parseNumber, plainYaml, units } from '../core/plan/spellings';
import { oneLine, truncate } from '../core/text/format';
import type { Part } from '../core/view/wizard';
import { statementsIn } from '../modes/shared/plan';
import { modes } from '../registry';
import type { Draft } from './draft';
import { FieldError, listIn, valueOf } from './step';

type Field = Extract<Part, { kind: 'text' }>;

export function field(id: string, label: string, more: Partial<Field> = {}): Field {
  return { kind: 'text', id, label, help: '', example: '', rows: 1, ...more };
}

/** Runs the step's `propose` action. */
export const plannerButton: Part = {
  kind: 'actions',
  actions: [{ id: 'propose', label: 'Ask the Planner' }],
};

export function required(draft: Draft, id: string, advice: string): void {
  if (valueOf(draft, id) === '') throw new FieldError(id, advice);
}

export function pathsIn(draft: Draft, id: string): string[] {
  const outside = listIn(draft, id).find((path) => normalizePath(path) === undefined);
  if (outside !== undefined)
    throw new FieldError(id, `"${outside}" is outside this folder. Give a path relative to it.`);
  return listIn(draft, id);
}

export function wholeNumberIn(draft: Draft, id: string, least = 1, most = Infinity): number {
  const text = valueOf(draft, id);
  const number = parseNumber(text, units.rounds) ?? 0;
  if (Number.isSafeInteger(number) && number >= least && number <= most) return number;
  const range = most === Infinity ? 'up' : `to ${most}`;
  throw new FieldError(
    id,
    `The field "${id}" cannot be "${text}". Give a whole number from ${least} ${range}.`,
  );
}

export function parseYamlOr(text: string, ifMalformed: unknown): unknown {
  try {
    return parse(plainYaml(text), { logLevel: 'error' });
  } catch {
    return ifMalformed;
  }
}

export function statementsOf(draft: Draft, id: string): string[] {
  return statementsIn(valueOf(draft, id));
}

export function inBrief(draft: Draft, id: string): string {
  const text = oneLine(valueOf(draft, id));
  const cut = truncate(text, 60);
  return cut === text ? text : cut.replace(/ \S{0,20}…$/, '…');
}

/** The plan's title: the user's or the planner's, or else the start of the request. */
export function titleOf(draft: Draft): string {
  return oneLine(valueOf(draft, 'title')) || inBrief(draft, 'request');
}

/** Puts the recommended option first. */
export function recommending<T extends { value: string }>(value: unknown, options: readonly T[]): T[] {
  return options.toSorted((a, b) => Number(b.value === value) - Number(a.value === value));
}

/** Throws a `UserError` that lists the plan's mistakes, if it has any. */
export function requireReadable(planText: string): void {
  const reading = readPlan(planText, modes);
  if (!reading.ok) throw new UserError(reading.problems.map(({ message }) => message).join('\n'));
}
