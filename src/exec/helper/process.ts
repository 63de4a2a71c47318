import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import type { CommandResult } from '../../core/run/commands';
import type { Job, Terminal } from '../protocol';
import { BoundedOutput } from './output';
import { openPipe } from './pipe';
import { relayPort } from './relay';

/** A program to start. Without `args`, `program` is a line for the system's shell. */
export interface Launch {
  program: string;
  args?: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** With this, its input and output carry connections to that port. */
  relayedPort?: number | undefined;
  /** Without this, it has no input. */
  terminal?: Terminal | undefined;
}

/** How long output may still arrive from a process that left its group. */
const drainMs = 200;

/** Runs a program. When it ends, or is ended, so does all that it started. */
export async function runProcess(
  { program, args, cwd, env, relayedPort, terminal }: Launch,
  { timeoutSeconds, maxCharacters }: Job,
  stopped: AbortSignal,
): Promise<Omit<CommandResult, 'denials'>> {
  const startedAt = performance.now();
  const pipe = openPipe();
  const sink = pipe?.writeEnd ?? 'pipe';
  const child = spawn(program, args ?? [], {
    cwd,
    env,
    shell: args === undefined,
    stdio: relayedPort === undefined ? [terminal ? 'pipe' : 'ignore', sink, sink] : ['pipe', 'pipe', sink],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  if (pipe) closeSync(pipe.writeEnd);
  const output = new BoundedOutput(maxCharacters);
  const streams = [pipe?.reader ?? child.stderr, relayedPort === undefined ? child.stdout : null].filter(
    (stream) => stream !== null,
  );
  if (relayedPort !== undefined) relayPort(child, relayedPort);
  for (const stream of streams)
    stream.setEncoding('utf8').on('data', (text: string) => {
      output.add(text);
      if (!terminal) return;
      stream.pause();
      void Promise.resolve(terminal.onOutput(text)).then(() => stream.resume());
    });
  if (terminal && child.stdin) terminal.input.pipe(child.stdin.on('error', () => undefined));

  let cutShort: 'stopped' | 'timeout' | undefined;
  const endAs = (why: typeof cutShort) => () => {
    cutShort = why;
    killTree(child);
  };
  const stop = endAs('stopped');
  const deadline = setTimeout(endAs('timeout'), Math.min(timeoutSeconds * 1000, 2 ** 31 - 1));
  stopped.addEventListener('abort', stop);
  if (stopped.aborted) stop();

  let milliseconds = 0;
  const disarm = () => {
    clearTimeout(deadline);
    stopped.removeEventListener('abort', stop);
  };
  child.on('exit', () => {
    milliseconds = Math.round(performance.now() - startedAt);
    disarm();
    killTree(child);
    setTimeout(() => [...child.stdio, ...streams].map((stream) => stream?.destroy()), drainMs).unref();
  });
  child.on('error', disarm);
  await Promise.all([child, ...streams].map((emitter) => once(emitter, 'close')));
  const exitCode = child.exitCode ?? 128 + (child.signalCode ? constants.signals[child.signalCode] : 0);
  return {
    exitCode: cutShort ? null : exitCode,
    ending: cutShort ?? 'exited',
    output: output.toString(),
    milliseconds,
  };
}

function killTree({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== 'win32') process.kill(-pid, 'SIGKILL');
    // Windows has no process groups, and may already have given the id of an ended process to another.
    else if (exitCode === null)
      spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  } catch {
    // The group is empty.
  }
}
