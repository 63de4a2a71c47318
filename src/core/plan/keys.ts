import * as z from 'zod';
import { normalizePath } from '../paths';
import { type CommandMode, defaultTimeoutSeconds, isHost, type RunCommands } from '../run/commands';
import { splitList } from '../text/format';
import { parseNumber, straightened, units } from './spellings';

export const planFormat = 1;

/** One of a fixed set of words, in any letter case. */
export function word<const Word extends string>(words: readonly Word[]) {
  const canonical = (value: unknown) =>
    words.find((known) => typeof value === 'string' && known.toLowerCase() === value.trim().toLowerCase());
  return z.preprocess((value) => canonical(value) ?? value, z.enum(words));
}

/** A list, or a single value that stands for a list of one. */
export function listOf<Entry extends z.ZodType>(entry: Entry) {
  return z.preprocess((value): unknown => (Array.isArray(value) ? value : [value]), z.array(entry));
}

/** A list of names or paths, which may also be written on one line without brackets: `a, b`. */
export function commaList<Entry extends z.ZodType>(entry: Entry) {
  const split = (value: unknown) =>
    typeof value === 'string' && value.includes(',') ? splitList(value) : value;
  return z.preprocess(split, listOf(entry));
}

/** A number, which may also be written as `1,000`, or with its unit. */
export function numeric(schema: z.ZodNumber, unit?: RegExp) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? (parseNumber(value, unit) ?? value) : value),
    schema,
  );
}

export const filled = z.string().trim().min(1);

/** A path or glob that stays inside the workspace folder. */
export const innerPath = filled
  .transform((path) => normalizePath(path))
  .pipe(z.string().transform((p) => p || '.'));

export const flag = z.boolean().default(false).describe('`true` or `false`');

/** YAML reads the commands `true` and `false` as values. */
export const command = z.union([filled.overwrite(straightened).min(1), z.boolean().transform(String)]);

/** The key `checks`, in which a mode may allow more fields. */
export function checksKey<Extra extends z.ZodRawShape>(extra: Extra) {
  const fields = z.strictObject({
    run: command,
    timeout: numeric(z.number().positive(), units.seconds).optional(),
    required: flag,
    ...extra,
  });
  const check = z.preprocess(
    (value): unknown => (typeof value === 'object' ? value : { run: value }),
    fields,
  );
  const names = Object.keys(fields.shape).join(', ');
  return z
    .record(filled.max(64), check)
    .default({})
    .describe(`one \`name: command\` or \`name: {${names}}\` on each indented line below it`);
}

/** A whole number from 1 up. */
export function amount(key: string, example: number) {
  return numeric(z.int().positive(), key === 'rounds' ? units.rounds : undefined)
    .optional()
    .describe(`a whole number from 1 up, such as \`${key}: ${example}\``);
}

/** The keys that a plan of any mode may have. Each description completes the sentence "Write …". */
export const sharedKeys = z.object({
  gauntlet: z.literal(planFormat).describe(`\`gauntlet: ${planFormat}\``),
  mode: filled.toLowerCase().describe('the name of a mode, such as `mode: loop`'),
  budget_usd: numeric(z.number().positive(), units.usd)
    .optional()
    .describe('an amount of dollars above 0, such as `budget_usd: 25` or `budget_usd: 2.50`'),
  budget_requests: numeric(z.int().positive(), units.requests)
    .optional()
    .describe('a whole number above 0, such as `budget_requests: 500`'),
  checks: checksKey({}),
  setup: command.optional().describe('one command, such as `setup: npm ci`'),
  carry: commaList(innerPath.refine((path) => path !== '.'))
    .default([])
    .describe('paths inside the folder, such as `carry: [node_modules]`'),
  hosts: commaList(filled.toLowerCase().refine(isHost))
    .default([])
    .describe(
      'host names without a scheme or a path, such as `hosts: [example.com, "*.example.org", localhost:8080]`',
    ),
});

export type SharedKeys = z.output<typeof sharedKeys>;

export function commandsOf({ setup, checks, hosts }: SharedKeys, mode: CommandMode): RunCommands {
  const listed = Object.entries(checks).map(([name, { run, timeout, required }]) => ({
    name,
    run,
    timeoutSeconds: timeout ?? defaultTimeoutSeconds,
    required,
  }));
  return { mode, setup: setup ?? null, checks: listed, hosts };
}
