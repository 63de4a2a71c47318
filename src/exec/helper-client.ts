import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { messageOf, UserError } from '../core/errors';
import type { CommandMode, CommandResult } from '../core/run/commands';
import { shippedFile } from '../storage/shipped';
import { helperEnvironment } from './environment';
import type { FromHelper, Job, Network, Terminal, ToHelper } from './protocol';

/** Runs commands through a helper process, which ends them all when this process does. */
export class HelperClient {
  private readonly waiting = new Map<string, (message: FromHelper) => void>();
  private readonly gone: Promise<void>;

  private constructor(private readonly helper: ChildProcess) {
    helper.on('message', (message: FromHelper) => 'id' in message && this.waiting.get(message.id)?.(message));
    this.gone = new Promise((resolve) => {
      helper.on('error', () => helper.pid === undefined && resolve());
      helper.on('exit', () => {
        for (const [id, tell] of this.waiting)
          tell({ type: 'failed', id, message: 'Its helper process ended.' });
        resolve();
      });
    });
  }

  /** Throws a `UserError` if the sandbox is wanted and does not work. */
  static async start(mode: Exclude<CommandMode, 'off'>): Promise<HelperClient> {
    // Detached, it outlives a signal to our process group for long enough to clean up.
    const helper = fork(shippedFile('command-helper.js'), [mode], {
      env: helperEnvironment(),
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: true,
    });
    const client = new HelperClient(helper);
    const problem = await new Promise<string | null>((resolve) => {
      helper.once('message', (message: FromHelper) => resolve('problem' in message ? message.problem : null));
      void client.gone.then(() =>
        resolve('The process that runs commands does not start. Install Gauntlet again.'),
      );
    });
    if (problem === null) return client;
    await client.close();
    throw new UserError(problem);
  }

  get isAlive(): boolean {
    return this.helper.connected;
  }

  run(job: Job, network: Network, stopped: AbortSignal, terminal?: Terminal): Promise<CommandResult> {
    const id = randomUUID();
    const stop = () => this.send({ type: 'stop', id });
    return new Promise<CommandResult>((resolve, reject) => {
      if (!this.isAlive) throw new Error('The process that runs commands has ended.');
      this.waiting.set(id, (message) => {
        if (message.type === 'output') terminal?.onOutput(message.text);
        if (message.type === 'finished') resolve(message.result);
        if (message.type === 'failed') reject(new Error(`A command could not be run. ${message.message}`));
      });
      this.send({ type: 'run', id, job, network, isInteractive: terminal !== undefined });
      terminal?.input.on('data', (text) => this.send({ type: 'input', id, text: String(text) }));
      if (stopped.aborted) stop();
      stopped.addEventListener('abort', stop);
    }).finally(() => {
      this.waiting.delete(id);
      stopped.removeEventListener('abort', stop);
    });
  }

  /** When this resolves, no command is left. */
  close(): Promise<void> {
    if (this.isAlive) this.helper.disconnect();
    return this.gone;
  }

  private send(message: ToHelper): void {
    this.helper.send(message);
  }
}

/** Why commands cannot be sandboxed on this machine, and how to fix that. It tries a real one. */
export async function whyNoSandbox(): Promise<string | undefined> {
  try {
    await (await HelperClient.start('sandboxed')).close();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
