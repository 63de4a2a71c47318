import type { CommandMode, CommandResult } from '../core/run/commands';
import type { Scope } from '../core/run/entries';
import type { Job } from './protocol';
import { Shell } from './helper-client';

export interface LabOptions {
  mode: Exclude<CommandMode, 'off'>;
  setup: string | null;
  /** Asked before each command, since the user can allow more. */
  hosts: () => readonly string[];
  serves: boolean;
  scope: Scope;
  userFolder: string;
  /** Places that commands may not read. */
  forbidden: readonly string[];
  /** The carried paths, as they were at launch. */
  carriedFolder: string;
  /** Where the user's folder lay then. */
  carriedFrom: string;
  /** Where each copy has its home and its temporary folder. */
  quartersFolder: string;
  /** Ends every command. */
  stopped: AbortSignal;
}

/** What all of a run's commands share. */
export class Lab {
  private starting: Promise<Shell> | undefined;

  constructor(readonly options: LabOptions) {}

  /** Starts the helper if none is alive. It throws if commands cannot be run in the way that the user chose. */
  async open(): Promise<Shell> {
    const earlier = this.starting;
    const shell = await earlier?.catch(() => undefined);
    if (shell?.isAlive) return shell;
    if (this.starting === earlier || !this.starting) this.starting = Shell.start(this.options.mode);
    return this.starting;
  }

  /** `own` ends this job alone. */
  async run(job: Job, own?: AbortSignal): Promise<CommandResult> {
    const { hosts, serves, stopped } = this.options;
    return (await this.open()).run(
      job,
      { hosts: hosts(), serves },
      own ? AbortSignal.any([stopped, own]) : stopped,
    );
  }

  async close(): Promise<void> {
    await (await this.starting?.catch(() => undefined))?.close();
  }
}
