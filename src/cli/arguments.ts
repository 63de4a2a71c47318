import { parseArgs } from 'node:util';
import { messageOf, UserError } from '../core/errors';
import { parseBudget } from '../core/plan/spellings';
import { closestName } from '../core/text/closest';
import { sentences } from '../core/text/format';
import type { Store } from '../engine';

/** Every option of every command. `value` names what it takes, and `help` is its line in a command's help. */
export const flags = {
  run: { type: 'string', value: 'ID', help: "The run. Without it, this folder's newest" },
  json: { type: 'boolean', help: 'Prints JSON' },
  commands: { type: 'string', value: 'HOW', help: 'How commands run: sandboxed, off or unconfined' },
  'dry-run': { type: 'boolean', help: 'Tries all but the models, and prints the estimate. It needs no key' },
  'budget-usd': { type: 'string', value: 'N', help: 'The total in dollars at which the run pauses' },
  'budget-requests': { type: 'string', value: 'N', help: 'The total of requests at which the run pauses' },
  'proof-outside-sandbox': { type: 'boolean', help: "Lets a review's proof run outside the sandbox" },
  reference: {
    type: 'string',
    value: 'REF',
    help: 'What to beat: a file, a folder, an address or a program',
  },
  mode: { type: 'string', value: 'MODE', help: 'loop (the default), review, agree, self or polish' },
  files: { type: 'string', value: 'PATHS', help: 'The deliverable, with commas between paths' },
  who: { type: 'string', value: 'TEXT', help: 'For agree: who has the problem' },
  how: { type: 'string', value: 'TEXT', help: 'For agree: how it hurts them' },
  out: { type: 'string', value: 'FILE', help: 'A new file to save the plan in' },
  yes: { type: 'boolean', short: 'y', help: "Asks nothing, and takes the planner's proposals" },
  head: { type: 'string', value: 'COMMIT', help: 'What to review in place of HEAD, without checking it out' },
  depth: { type: 'string', value: 'DEPTH', help: 'lite, standard or full' },
  criteria: { type: 'string', value: 'FILE', help: 'What the branch must do, one criterion on each line' },
  scope: {
    type: 'string',
    value: 'FILE',
    help: 'YAML with the paths that fixes may change: allow and forbid',
  },
  setup: { type: 'string', value: 'COMMAND', help: 'Prepares each copy, as `npm ci` does' },
  hosts: { type: 'string', value: 'HOSTS', help: 'What commands may read from, with commas between them' },
  check: {
    type: 'string',
    multiple: true,
    value: 'NAME=COMMAND',
    help: 'A check, in place of the detected ones. Repeat it for more',
  },
  format: {
    type: 'string',
    value: 'FORMAT',
    help: "A review's findings as sarif, or as annotations for github",
  },
  'fail-on': {
    type: 'string',
    value: 'SEVERITY',
    help: 'Also exits with 1 for a finding this grave: critical, important or minor. Or never',
  },
  'no-fix': { type: 'boolean', help: 'Only reports' },
  html: { type: 'string', value: 'FILE', help: 'Writes one file with its pictures, to send to someone' },
  branch: { type: 'string', value: 'NAME', help: 'Makes a new branch, and leaves the folder as it is' },
  'on-conflict': {
    type: 'string',
    value: 'CHOICE',
    help: 'Where your edits conflict: markers, mine or build',
  },
  build: { type: 'string', value: 'BUILD', help: 'Another build than the best, such as draft-2' },
  model: { type: 'string', value: 'NAME', help: 'Such as claude-opus-5-5, claude-code, codex or openai:ID' },
  'judge-model': { type: 'string', value: 'NAME', help: 'The model that gives verdicts' },
  effort: { type: 'string', value: 'LEVEL', help: 'low, medium, high, xhigh or max' },
  local: { type: 'boolean', help: 'Also asks the usual ports of local servers' },
  save: { type: 'boolean', help: 'Saves the proposal' },
  note: { type: 'string', value: 'TEXT', help: 'What the choice needs to know' },
  help: { type: 'boolean', short: 'h', help: 'Prints this' },
  version: { type: 'boolean', help: 'Prints the version' },
} as const;

export type Flags = ReturnType<typeof parseArguments>['values'];

export interface Invocation {
  store: Store;
  folder: string;
  operands: string[];
  flags: Flags;
}

export interface Signature {
  /** The names of the positional arguments. One in brackets is optional. */
  operands: readonly string[];
  flags: readonly (keyof Flags)[];
}

export function parseArguments(args: string[]) {
  try {
    return parseArgs({ args, options: flags, allowPositionals: true });
  } catch (error) {
    const unknown = /^Unknown option '--([^']+)'/.exec(messageOf(error))?.[1];
    throw misuse(
      unknown === undefined
        ? messageOf(error).replace(/\. To specify a positional[^]*/, '.')
        : sentences(`There is no option --${unknown}.`, suggestion(unknown, Object.keys(flags), '--')),
    );
  }
}

export function suggestion(typed: string, known: readonly string[], prefix: string): string | undefined {
  const meant = closestName(typed, known) ?? known.find((name) => typed.length > 2 && name.startsWith(typed));
  return meant && `Did you mean \`${prefix}${meant}\`?`;
}

export function checkSignature(name: string, signature: Signature, operands: string[], given: Flags): void {
  const needed = signature.operands.filter((operand) => !operand.startsWith('['));
  if (operands.length < needed.length || operands.length > signature.operands.length) {
    const quoting = signature.operands.includes('[REQUEST]') && 'Put the request in quotes.';
    throw misuse(
      sentences(`${name} takes ${signature.operands.join(' ') || 'no further words'}.`, quoting),
      name,
    );
  }
  const stray = Object.keys(given).find((flag) => !signature.flags.some((allowed) => allowed === flag));
  if (stray !== undefined) throw misuse(`${name} has no option --${stray}.`, name);
}

export function budgetFlag(unit: 'usd' | 'requests', text: string | undefined): number | undefined {
  const amount = text === undefined ? undefined : parseBudget(text, unit);
  if (text === undefined || amount !== undefined) return amount;
  throw misuse(
    `--budget-${unit} cannot be "${text}". Give a ${unit === 'usd' ? '' : 'whole '}number above 0.`,
  );
}

export function oneOf<Word extends string>(flag: string, text: string | undefined, words: readonly Word[]) {
  const word = words.find((known) => known === text);
  if (text !== undefined && !word)
    throw misuse(`--${flag} cannot be "${text}". Give one of: ${words.join(', ')}.`);
  return word;
}

export function misuse(message: string, command?: string): UserError {
  return new UserError(`${message} See \`gauntlet ${command ? `${command} ` : ''}--help\`.`);
}
