import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { largestBackgroundLogMb } from '../core/limits';
import type { CommandResult } from '../core/run/commands';
import { BoundedOutput } from './helper/output';
import type { Job, Terminal } from './protocol';
import { quote } from './quote';

/** Reads commands, each ended by a null, and runs one after the other. */
export const shellLoop = `while IFS= read -r -d '' line; do eval "$line"; done`;

/**
 * Starts a command that goes on, and prints its first second. Its output passes through a named pipe, so that the limit
 * on a file's size holds for the log alone, and `$!` is the command's own process.
 */
export function inBackground(command: string, number: number): string {
  const [log, pipe] = [`"$TMPDIR/background-${number}.log"`, `"$TMPDIR/background-${number}.pipe"`];
  const keep = `(ulimit -f ${largestBackgroundLogMb * 1024}; trap '' XFSZ; cat >${log}) 2>/dev/null`;
  const dropRest = `printf '\\n[The log ends here, at ${largestBackgroundLogMb} MB.]\\n' >>${log}; cat >/dev/null`;
  return [
    `rm -f ${pipe}; : >${log}; mkfifo ${pipe} || exit`,
    `{ ${keep} || { ${dropRest}; }; } <${pipe} &`,
    `bash -c ${quote(command)} >${pipe} 2>&1 &`,
    `echo "[It goes on as process $!. Its output is in" ${quote(`${log}. So far:]`)}`,
    `sleep 1; cat ${log}`,
  ].join('\n');
}

/**
 * A shell that stays open, for an agent with a command in the background. Each sandbox has a network and processes of its
 * own, so only a command in the same one can reach what an earlier one started.
 */
export class Shell {
  isOpen = true;
  private readonly input = new PassThrough();
  private readonly closing = new AbortController();
  private readonly ended: Promise<unknown>;
  private onOutput: (text: string) => void = () => undefined;

  /** `start` runs `shellLoop`. */
  constructor(start: (stop: AbortSignal, terminal: Terminal) => Promise<unknown>) {
    this.ended = start(this.closing.signal, { input: this.input, onOutput: (text) => this.onOutput(text) })
      .catch(() => undefined)
      .finally(() => (this.isOpen = false));
  }

  /** A command that passes its deadline ends the shell, with all that it has started. */
  async run(
    command: string,
    { timeoutSeconds, maxCharacters }: Pick<Job, 'timeoutSeconds' | 'maxCharacters'>,
  ): Promise<CommandResult> {
    const [began, mark, output] = [performance.now(), randomUUID(), new BoundedOutput(maxCharacters)];
    // The mark may arrive in pieces, so as much as it takes is held back.
    let held = '';
    const exited = new Promise<number>((resolve) => {
      this.onOutput = (text) => {
        const [before = '', code] = (held + text).split(new RegExp(`${mark} (\\d+)\\n`));
        const kept = code === undefined ? Math.max(0, before.length - mark.length - 5) : before.length;
        output.add(before.slice(0, kept));
        held = before.slice(kept);
        if (code !== undefined) resolve(Number(code));
      };
    });
    const deadline = setTimeout(() => this.closing.abort('timeout'), timeoutSeconds * 1000);
    this.input.write(`bash -c ${quote(command)} </dev/null 2>&1; echo "${mark} $?"\0`);
    const exitCode = await Promise.race([exited, this.ended.then(() => null)]);
    clearTimeout(deadline);
    this.onOutput = () => undefined;
    output.add(held);
    const ending =
      exitCode !== null ? 'exited' : this.closing.signal.reason === 'timeout' ? 'timeout' : 'stopped';
    return {
      exitCode,
      ending,
      output: output.toString(),
      milliseconds: Math.round(performance.now() - began),
      denials: [],
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.ended;
  }
}
