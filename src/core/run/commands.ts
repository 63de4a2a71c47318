import * as z from 'zod';
import { measure } from '../measures/measure';

/** Commands as data: how a run may run them, and what came of one. */

export const commandModes = ['sandboxed', 'off', 'unconfined'] as const;
export type CommandMode = (typeof commandModes)[number];

const check = z.object({
  name: z.string(),
  run: z.string(),
  timeoutSeconds: z.number(),
  required: z.boolean(),
});
export type Check = z.infer<typeof check>;

export const defaultTimeoutSeconds = 600;

/** A plan's commands, and how the user chose to have them run. */
export const runCommands = z.object({
  mode: z.enum(commandModes),
  setup: z.string().nullable(),
  checks: z.array(check),
  hosts: z.array(z.string()),
  measures: z.array(measure).optional(),
  /** For carried dependencies and no setup: what installs them anew, once a manifest is as in none of the commits that they fit. */
  reinstall: z.object({ run: z.string(), fits: z.array(z.string()) }).optional(),
  /** The commands that the user has allowed to run outside the sandbox. */
  outside: z.array(z.string()).optional(),
});
export type RunCommands = z.infer<typeof runCommands>;

/** Something that the sandbox stopped. With a `host`, the user can allow it. */
export const denial = z.object({
  text: z.string(),
  host: z.string().nullable(),
  /** Set if the command would have fared no better outside, as with a hidden path that does not exist. */
  harmless: z.boolean().optional(),
});
export type Denial = z.infer<typeof denial>;

export function hostDenial(given: string): Denial {
  const host = given.toLowerCase();
  return {
    text: `${host} is not among the hosts that commands may reach.`,
    host: isHost(host) ? host : null,
  };
}

export interface CommandResult {
  /** Null if it did not end by itself. */
  exitCode: number | null;
  ending: 'exited' | 'timeout' | 'stopped';
  /** Both streams. Of a long output, the start and the end. */
  output: string;
  milliseconds: number;
  denials: Denial[];
}

/** What kept a check from judging the work. */
const obstacle = z.object({
  kind: z.enum(['setup', 'sandbox', 'program', 'script']),
  text: z.string(),
  /** A host that the sandbox refused it, and that the user can allow. */
  host: z.string().optional(),
});
export type Obstacle = z.infer<typeof obstacle>;

export const checkResult = z.object({
  name: z.string(),
  status: z.enum(['pass', 'fail', 'timeout', 'could-not-run']),
  exitCode: z.int().nullable(),
  log: z.string(),
  /** The end of the log, for a check that did not pass. */
  excerpt: z.string(),
  /** Set for a check that could not run. */
  obstacle: obstacle.optional(),
  /** Set if the user has chosen to go on although this check cannot run. */
  accepted: z.boolean().optional(),
  /** Set if the check's definition has changed since the run began. */
  redefined: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof checkResult>;
export type CheckStatus = CheckResult['status'];

export const statusWords: Record<CheckStatus, string> = {
  pass: 'passed',
  fail: 'failed',
  timeout: 'timed out',
  'could-not-run': 'could not run',
};

/** Whether the check got as far as judging the work. */
export function gaveVerdict({ status }: Pick<CheckResult, 'status'>): boolean {
  return status === 'pass' || status === 'fail';
}

/** What an agent is told of a command, and what a log holds. */
export function describeResult({ exitCode, ending, output, milliseconds, denials }: CommandResult): string {
  const endings = {
    exited: `Exit code ${exitCode ?? ''}.`,
    timeout: `It was ended after ${Math.round(milliseconds / 1000)} s, at its deadline.`,
    stopped: interruptedNotice,
  };
  const notes = [endings[ending], ...denials.map(({ text }) => `The sandbox: ${text}`)];
  return [output.trimEnd(), ...notes.map((note) => `[${note}]`)].filter(Boolean).join('\n');
}

/** What an agent is told of the plan's `setup` command: empty, unless it has just run and failed. */
export function describeSetup(setup: string | null, result: CommandResult | undefined): string {
  if (!result || result.exitCode === 0) return '';
  return `[The setup, \`${setup ?? ''}\`, ran first and failed:]\n${endOf(describeResult(result))}\n[That was the setup.]`;
}

/** Enough of a log to see what went wrong. */
export function endOf(log: string, length = 4000): string {
  return log.length <= length ? log : `…${log.slice(-length).toWellFormed()}`;
}

export const interruptedNotice =
  'The command was interrupted, and has not been run again. It may have done some or all of its work.';

/** A name, an address or `*.name`, with or without a port. */
export function isHost(text: string): boolean {
  const label = '[a-z0-9]([a-z0-9_-]*[a-z0-9])?';
  return new RegExp(`^(localhost|(\\*\\.)?${label}(\\.${label})+)(:\\d{1,5})?$`).test(text);
}

/** Tells the user what commands can and cannot reach in this run. */
export function describeConfinement({
  mode,
  hosts,
  outside,
}: Pick<RunCommands, 'mode' | 'hosts' | 'outside'>): string {
  switch (mode) {
    case 'off':
      return 'Off. Agents only read and write files, in private copies.';
    case 'unconfined':
      return 'Unconfined. They run with your rights, and can read, change and reach all that you can.';
    case 'sandboxed': {
      const network =
        hosts.length === 0
          ? 'It has no network.'
          : `It can only read from ${hosts.join(', ')}, but the address that it asks for can carry data out.`;
      const exception = outside ? ` By your choice, only these run outside it: ${outside.join('; ')}` : '';
      return `Sandboxed. A command writes only in its own copy, and cannot see your home folder or your tokens. ${network}${exception}`;
    }
  }
}
