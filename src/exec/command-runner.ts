import { Semaphore } from 'async-mutex';
import type { CommandMode, CommandResult, RunCommands } from '../core/run/commands';
import type { Scope } from '../core/run/entries';
import { HelperClient } from './helper-client';
import type { Job, Terminal } from './protocol';
import { Shell } from './shell';

export interface CommandRunnerOptions {
  mode: Exclude<CommandMode, 'off'>;
  setup: string | null;
  reinstall?: RunCommands['reinstall'];
  /** Asked before each command, since the user can allow more. */
  hosts: () => readonly string[];
  serves: boolean;
  usesPip: boolean;
  scope: Scope;
  userFolder: string;
  /** Places that commands may not read. */
  forbidden: readonly string[];
  /** Holds the ignored files that copies need, such as `node_modules`, as they were when the run began. */
  carriedFolder: string;
  /** The path of the user's folder when the run began. */
  carriedFrom: string;
  /** Where each copy has its home and its temporary folder. */
  homesFolder: string;
  /** Ends every command. */
  stopped: AbortSignal;
}

export type Commands = Pick<CommandRunner, 'options' | 'run'> &
  Partial<Pick<CommandRunner, 'openShell' | 'runIn'>>;

/** More commands than can ever run at once. To be alone is to take all of them. */
const allSeats = 1_000_000;

/** Runs all shell commands of one run through one helper process, which it starts when the first is due. */
export class CommandRunner {
  private starting: Promise<HelperClient> | undefined;
  private readonly shells = new Set<Shell>();
  private readonly seats = new Semaphore(allSeats);

  constructor(readonly options: CommandRunnerOptions) {}

  /** Starts the helper if none is alive. It throws if commands cannot be run in the way that the user chose. */
  async open(): Promise<HelperClient> {
    const earlier = this.starting;
    const client = await earlier?.catch(() => undefined);
    if (client?.isAlive) return client;
    if (this.starting === earlier || !this.starting) this.starting = HelperClient.start(this.options.mode);
    return this.starting;
  }

  /** Aborting `own` stops only this job. */
  run(job: Job, own?: AbortSignal): Promise<CommandResult> {
    return this.seats.runExclusive(() => this.start(job, own));
  }

  /** `job` is the shell's own. `onEnd` gets what came of all of it. */
  openShell(job: Job, onEnd: (result: CommandResult) => void): Shell {
    const shell = new Shell((stop, terminal) =>
      this.start(job, stop, terminal)
        .then(onEnd)
        .finally(() => this.shells.delete(shell)),
    );
    this.shells.add(shell);
    return shell;
  }

  /** Waits for its turn as any command does. `open` gives the shell only then, since a measurement may have ended one. */
  runIn(
    open: () => Shell,
    command: string,
    limits: Pick<Job, 'timeoutSeconds' | 'maxCharacters'>,
  ): Promise<CommandResult> {
    return this.seats.runExclusive(() => open().run(command, limits));
  }

  /** Waits until no command is running, and ends those in the background. Until `work` is done, only its own commands run. */
  alone<T>(work: (commands: Commands) => Promise<T>): Promise<T> {
    const own: Commands = { options: this.options, run: (job, stop) => this.start(job, stop) };
    return this.seats.runExclusive(async () => {
      await Promise.all([...this.shells].map((shell) => shell.close()));
      return work(own);
    }, allSeats);
  }

  private async start(job: Job, own?: AbortSignal, terminal?: Terminal): Promise<CommandResult> {
    const { hosts, serves, usesPip, stopped } = this.options;
    return (await this.open()).run(
      job,
      { hosts: hosts(), serves, usesPip },
      own ? AbortSignal.any([stopped, own]) : stopped,
      terminal,
    );
  }

  async close(): Promise<void> {
    await (await this.starting?.catch(() => undefined))?.close();
  }
}
