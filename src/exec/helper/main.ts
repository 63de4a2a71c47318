import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { messageOf } from '../../core/errors';
import type { CommandResult } from '../../core/run/commands';
import { realPath } from '../../storage/files';
import type { FromHelper, Job, Network, Terminal, ToHelper } from '../protocol';
import { whyNotForCmd } from '../windows';
import { runProcess } from './process';
import { runSandboxed, startSandbox, stopSandbox } from './sandbox';

/**
 * The process that runs a run's commands. However its parent ends, the channel closes, and it ends them all.
 * It also keeps the sandbox library, which installs signal handlers and drops files, out of the editor's process.
 */

const scratch = realPath(mkdtempSync(join(tmpdir(), 'gauntlet-')));
mkdirSync(join(scratch, 'empty'));
process.chdir(join(scratch, 'empty'));
process.env.TMPDIR = scratch;

const jobs = new Map<string, { stop: AbortController; input: PassThrough; done: Promise<void> }>();
const started = process.argv[2] === 'sandboxed' ? startSandbox(scratch) : Promise.resolve(null);

function send(message: FromHelper, onSent: () => void = () => undefined): void {
  // The parent may be gone, and then nobody is left to tell.
  process.send?.(message, onSent);
}

async function run(
  id: string,
  job: Job,
  network: Network,
  stopped: AbortSignal,
  terminal?: Terminal,
): Promise<CommandResult> {
  const { filePolicy, command, folder: cwd, env } = job;
  if (filePolicy) return runSandboxed(scratch, id, { ...job, filePolicy }, network, stopped, terminal);
  const problem = process.platform === 'win32' ? whyNotForCmd(command) : undefined;
  // 126 is a shell's code for a command that it cannot start.
  if (problem) return { exitCode: 126, ending: 'exited', output: problem, milliseconds: 0, denials: [] };
  const shell =
    process.platform === 'win32'
      ? { program: command.trim() }
      : { program: 'bash', args: ['--norc', '-c', `exec 2>&1; ${command}`] };
  return { ...(await runProcess({ ...shell, cwd, env, terminal }, job, stopped)), denials: [] };
}

function receive(message: ToHelper): void {
  const { id } = message;
  if (message.type === 'stop') {
    jobs.get(id)?.stop.abort();
    return;
  }
  if (message.type === 'input') {
    jobs.get(id)?.input.write(message.text);
    return;
  }
  const [stop, input] = [new AbortController(), new PassThrough()];
  const terminal = {
    input,
    onOutput: (text: string) =>
      new Promise<void>((resolve) => send({ type: 'output', id, text }, () => resolve())),
  };
  const done = run(
    id,
    message.job,
    message.network,
    stop.signal,
    message.isInteractive ? terminal : undefined,
  )
    .then(
      (result) => send({ type: 'finished', id, result }),
      (error: unknown) => send({ type: 'failed', id, message: messageOf(error) }),
    )
    .finally(() => jobs.delete(id));
  jobs.set(id, { stop, input, done });
}

async function shutDown(): Promise<void> {
  for (const { stop } of jobs.values()) stop.abort();
  await Promise.allSettled([started, ...[...jobs.values()].map(({ done }) => done)]);
  await stopSandbox().catch(() => undefined);
  process.chdir('/');
  rmSync(scratch, { recursive: true, force: true });
  process.exit(0);
}

process.on('message', receive);
for (const event of ['disconnect', 'SIGTERM', 'SIGINT', 'SIGHUP', 'uncaughtException'])
  process.on(event, () => void shutDown());
void started.then((problem) => (process.connected ? send({ type: 'ready', problem }) : shutDown()));
