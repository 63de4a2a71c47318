import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { oneLine } from '../../core/text/format';
import { parseArguments } from '../blocks';
import type { Access } from '../provider';
import { launchOf } from './find';
import type { Session } from './session';

/** These would make the program act as a part of the editor, or of an agent that Gauntlet itself was started by. */
const misleading =
  /^(VSCODE_|ELECTRON_|NODE_CHANNEL|CLAUDECODE$|CLAUDE_CODE_(SSE_PORT|ENTRYPOINT)$|PWD$|OLDPWD$|INIT_CWD$)/;

export function environmentFor(variables: Access['variables']): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !misleading.test(name)));
}

/** Starts an agent's program, for as long as the session lasts. */
export function spawnProgram(
  session: Session,
  [path = '', ...args]: readonly string[],
  variables: Access['variables'],
): ChildProcessWithoutNullStreams {
  // Gauntlet's tools are served on this machine, which a proxy could not reach.
  const noProxy = [variables.NO_PROXY ?? variables.no_proxy, '127.0.0.1'].filter(Boolean).join();
  const [program, ...script] = launchOf(path);
  const child = spawn(program, [...script, ...args], {
    cwd: session.folder,
    env: { ...environmentFor(variables), NO_PROXY: noProxy, no_proxy: noProxy },
    signal: session.ended,
    windowsHide: true,
  });
  endWithThisProcess(child);
  let complaint = '';
  child.stderr.on('data', (chunk) => (complaint = (complaint + String(chunk)).slice(-400)));
  child.on('error', ({ message }) => (complaint = message));
  child.stdin.on('error', () => undefined);
  session.ended.addEventListener('abort', () => child.stdin.end());
  child.on('close', (code) =>
    session.fail('unreachable', `${path} ended with code ${code ?? 'none'}: ${oneLine(complaint)}`),
  );
  return child;
}

/** Starts a program that reads and writes JSON Lines. Gives the function that writes to it. */
export function startProgram(
  session: Session,
  command: readonly string[],
  variables: Access['variables'],
  onMessage: (message: unknown) => void,
): (message: object) => void {
  const child = spawnProgram(session, command, variables);
  createInterface({ input: child.stdout }).on('line', (line) => onMessage(parseArguments(line)));
  return (message) => void child.stdin.write(`${JSON.stringify(message)}\n`);
}

/**
 * An agent that outlived a killed Gauntlet would go on spending the user's allowance. So a shell waits for its pipe from
 * this process to close, and then ends the agent. Windows does that by itself.
 */
function endWithThisProcess(child: ChildProcess): void {
  if (process.platform === 'win32' || child.pid === undefined) return;
  const watcher = spawn('/bin/sh', ['-c', 'read _; kill "$0"', String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  });
  watcher.on('error', () => undefined);
  child.on('exit', () => watcher.kill('SIGKILL'));
}

/** Why the run pauses at a subscription's limit. `resetsAt` is in seconds since 1970. */
export function describeLimit(name: string, said: string, resetsAt: number | undefined): string {
  const when = resetsAt
    ? `It resets at ${new Date(resetsAt * 1000).toLocaleString(undefined, { timeZoneName: 'short' })}. Resume then.`
    : 'Resume once it resets.';
  return `${name} has reached your usage limit (${oneLine(said)}). ${when}`;
}
