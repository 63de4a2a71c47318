import { parseArgs } from 'node:util';
import { messageOf, UserError } from '../core/errors';
import { parseBudget } from '../core/plan/spellings';
import type { Store } from '../engine';

export const usage = `\
Usage:
  gauntlet run PLAN [--commands sandboxed|off|unconfined] [--proof-outside-sandbox] [MODELS] [--json]
  gauntlet review [BASE] [--depth lite|standard|full] [--criteria FILE] [--scope FILE]
                    [--no-fix] [--commands sandboxed|off|unconfined] [MODELS] [--json]
  gauntlet status   [--run ID] [--json]
  gauntlet resume   [--run ID] [--budget-usd N] [--budget-requests N] [MODELS] [--json]
  gauntlet decide DECISION CHOICE [--note TEXT] [--run ID]
  gauntlet allow HOST [--run ID]
  gauntlet report   [--run ID]
  gauntlet judge [A|B|toss-up|skip] [--run ID]   lets you compare build and reference, blind
  gauntlet open [BUILD] [--run ID]               prints a folder that holds the build
  gauntlet apply    [--run ID] [--build BUILD] [--branch NAME]
  gauntlet undo     [--run ID]
  gauntlet discard  [--run ID]
  gauntlet models   [--local] [--save] [MODELS]  shows the models that you have, and saves a choice
  gauntlet doctor   [MODELS]   tests git, each model (with one short request), the sandbox and the browser

MODELS is any of --model NAME, --judge-model NAME and --effort low|medium|high|xhigh|max.
A name is claude-opus-5-5, claude-code, codex, or PROVIDER:ID, as in openai:…, gemini:… or ollama:….

It works in the current folder, and without --run on that folder's newest run.

Environment:
  ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY   the key of each provider that you use
  ANTHROPIC_BASE_URL, OPENAI_BASE_URL, …              another server for it
  GAUNTLET_HOME        where runs and config.yaml are kept (default ~/.gauntlet)
  GAUNTLET_BROWSER     Chrome, Edge or Chromium, if it is not found by itself

run, review and resume exit with 0 (bar met), 1 (ended without meeting it), 2 (bad input),
3 (paused, or waiting for a decision), 4 (internal failure) or 130 (interrupted).`;

const flags = {
  run: { type: 'string' },
  json: { type: 'boolean' },
  commands: { type: 'string' },
  'budget-usd': { type: 'string' },
  'budget-requests': { type: 'string' },
  'proof-outside-sandbox': { type: 'boolean' },
  depth: { type: 'string' },
  criteria: { type: 'string' },
  scope: { type: 'string' },
  'no-fix': { type: 'boolean' },
  branch: { type: 'string' },
  build: { type: 'string' },
  model: { type: 'string' },
  'judge-model': { type: 'string' },
  effort: { type: 'string' },
  local: { type: 'boolean' },
  save: { type: 'boolean' },
  note: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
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
    throw misuse(messageOf(error).replace(/\. To specify a positional[^]*/, '.'));
  }
}

export function checkSignature(name: string, signature: Signature, operands: string[], given: Flags): void {
  const needed = signature.operands.filter((operand) => !operand.startsWith('['));
  if (operands.length < needed.length || operands.length > signature.operands.length) {
    throw misuse(`${name} takes ${signature.operands.join(' ') || 'no further words'}.`);
  }
  const stray = Object.keys(given).find((flag) => !signature.flags.some((allowed) => allowed === flag));
  if (stray !== undefined) throw misuse(`${name} has no option --${stray}.`);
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

export function misuse(message: string): UserError {
  return new UserError(`${message} See \`gauntlet --help\`.`);
}
