import type { RunCommands } from '../core/run/commands';

/** What `cmd.exe` can be given. It gets a command as it was written, with no quoting of ours inside it. */

/** Its own limit is 8,191 characters, and includes its path and flags. */
const longestCommand = 8000;

/** Why `cmd.exe` cannot run a command. Of several lines it would run the first, and report that one's success. */
export function whyNotForCmd(command: string): string | undefined {
  const line = command.trim();
  if (/[\r\n]/.test(line))
    return 'cmd.exe runs only one line. Join the lines with &&, or put them in a script and run that.';
  return line.length > longestCommand
    ? `cmd.exe takes at most ${longestCommand} characters. Put the command in a script, and run that.`
    : undefined;
}

/** The first of a plan's commands that `cmd.exe` cannot run, by its key in the plan. */
export function unfitForCmd(
  { mode, setup, checks, measures = [] }: RunCommands,
  serve: string | null,
): { key: string; problem: string } | undefined {
  const byKey = {
    setup: [setup],
    serve: [serve],
    checks: checks.map(({ run }) => run),
    measures: measures.flatMap(({ run, build, bar }) => [run, build, String(bar)]),
  };
  for (const [key, commands] of mode === 'off' ? [] : Object.entries(byKey)) {
    const problem = commands.map((command) => whyNotForCmd(command ?? '')).find(Boolean);
    if (problem) return { key, problem };
  }
  return undefined;
}
