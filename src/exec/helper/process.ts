import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import type { CommandResult } from '../../core/commands';
import type { Job } from '../protocol';
import { BoundedOutput } from './output';
import { relayPort } from './relay';

/** A program to start. Without `args`, `program` is a line for the system's shell. */
export interface Launch {
  program: string;
  args?: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** With this, its input and output carry connections to that port. */
  relayedPort?: number | undefined;
}

/** How long output may still arrive from a process that left its group. */
const drainMs = 200;

/** Runs a program with no input. When it ends, or is ended, so does all that it started. */
export function runProcess(
  { program, args, cwd, env, relayedPort }: Launch,
  { timeoutSeconds, mostCharacters }: Job,
  stopped: AbortSignal,
): Promise<Omit<CommandResult, 'denials'>> {
  const startedAt = performance.now();
  const child = spawn(program, args ?? [], {
    cwd,
    env,
    shell: args === undefined,
    stdio: [relayedPort === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const output = new BoundedOutput(mostCharacters);
  const streams = [child.stderr, relayedPort === undefined ? child.stdout : null].filter(
    (stream) => stream !== null,
  );
  if (relayedPort !== undefined) relayPort(child, relayedPort);
  for (const stream of streams) stream.setEncoding('utf8').on('data', (text: string) => output.add(text));

  let ending: CommandResult['ending'] = 'exited';
  const endAs = (why: CommandResult['ending']) => () => {
    ending = why;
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
    setTimeout(() => child.stdio.map((stream) => stream?.destroy()), drainMs).unref();
  });
  return new Promise((resolve, reject) => {
    child.on('error', disarm).on('error', reject);
    child.on('close', (code, signal) => {
      const exitCode = code ?? 128 + (signal ? constants.signals[signal] : 0);
      resolve({
        exitCode: ending === 'exited' ? exitCode : null,
        ending,
        output: output.toString(),
        milliseconds,
      });
    });
  });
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
