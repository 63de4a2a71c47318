import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '../core/errors';
import { type CommandResult, type Denial, describeResult, endOf } from '../core/run/commands';
import { removeTree, statOf } from '../storage/files';
import type { Copy } from '../workspace/copy';
import type { Commands } from './command-runner';
import { Dependencies, removeFromCopy } from './dependencies';
import { commandEnvironment, type CopyHome, pnpmStoreOf } from './environment';
import { filePolicyFor } from './file-policy';
import type { Job } from './protocol';
import { inBackground, type Shell, shellLoop } from './shell';

const setupLimits = { timeoutSeconds: 1800, maxCharacters: 20_000 };
const endless = { timeoutSeconds: Number.MAX_SAFE_INTEGER, maxCharacters: 20_000 };

export type Limits = Pick<Job, 'timeoutSeconds' | 'maxCharacters'>;

interface Extras {
  variables?: Readonly<Record<string, string>>;
  outside?: boolean;
}

/** Runs commands in one checkout for the length of a step, and installs its dependencies when they are out of date. */
export class CopyRunner {
  /** What its agent should be told with the result of its next command. */
  readonly notices: string[] = [];
  private readonly copyHome: CopyHome;
  private readonly dependencies: Dependencies;
  /** Open from an agent's first background command on. */
  private shell: Shell | undefined;
  private backgroundCommands = 0;

  /** A `sealed` copy is shared by judges and checks, so its dependencies are reinstalled if a command has changed them. */
  constructor(
    private readonly commandRunner: Commands,
    readonly copy: Copy,
    private readonly sealed: boolean,
    private readonly onDenial: (denial: Denial) => void,
  ) {
    const own = join(commandRunner.options.homesFolder, copy.name);
    this.copyHome = { folder: copy.folder, home: join(own, 'home'), temporary: join(own, 'tmp') };
    const pnpmStore = commandRunner.options.mode === 'sandboxed' ? pnpmStoreOf(this.copyHome) : undefined;
    const place = { copy, record: join(own, 'ready.json'), pnpmStore, sealed };
    this.dependencies = new Dependencies(commandRunner.options, place, (command) =>
      this.run(command, setupLimits),
    );
  }

  /** Leaves nothing of earlier commands, but for dependencies and the home folder with its caches. */
  async wipe(commit: string): Promise<void> {
    await this.endBackground();
    removeTree(this.copyHome.temporary);
    await this.copy.wipe(commit);
    this.dependencies.distrust();
  }

  /** Brings the dependencies up to date. If that took running `setup`, it gives the result. */
  async prepare(): Promise<CommandResult | undefined> {
    const { setup, reinstall } = this.commandRunner.options;
    const result = await this.dependencies.update();
    if (setup !== null) return result;
    if (result && result.exitCode !== 0)
      this.notices.push(
        `[A manifest has changed, and \`${reinstall?.run ?? ''}\` failed, so the dependencies are the old ones:]\n${endOf(describeResult(result), 2000)}\n[That was the install.]`,
      );
    return undefined;
  }

  get setup(): string | null {
    return this.commandRunner.options.setup;
  }

  /** `outside` lifts the sandbox for this command, which only the user can allow. */
  run(command: string, limits: Limits, { variables, outside }: Extras = {}): Promise<CommandResult> {
    const job = this.jobFor(command, limits, outside);
    return this.perform({ ...job, env: { ...job.env, ...variables } });
  }

  /** Runs an agent's command. Once one is in the background, later ones share its sandbox, so that they can reach it. */
  async runForAgent(command: string, limits: Limits, isBackground: boolean): Promise<CommandResult> {
    if (!this.shell && !isBackground) return this.run(command, limits);
    const { commandRunner } = this;
    const open = () => {
      if (this.shell?.isOpen) return this.shell;
      if (this.shell)
        this.notices.push('[Your background commands were ended, for a measurement or at a deadline.]');
      this.shell = commandRunner.openShell?.(this.jobFor(shellLoop, endless), (result) => this.tidy(result));
      return expect(this.shell, 'a shell');
    };
    const line = isBackground ? inBackground(command, ++this.backgroundCommands) : command;
    return this.tidy(await expect(commandRunner.runIn?.(open, line, limits), 'a shell'));
  }

  async endBackground(): Promise<void> {
    await this.shell?.close();
    this.shell = undefined;
  }

  /** Runs a command, and says how long it took without the time that the sandbox needs to start. */
  async time(command: string, limits: Limits): Promise<CommandResult> {
    if (process.platform === 'win32') return this.run(command, limits);
    const result = await this.run(`TIMEFORMAT=$'\\037%3R'\ntime (\n${command}\n)`, limits);
    const mark = result.output.lastIndexOf('\u001f');
    const seconds = Number(result.output.slice(mark + 1).replace(',', '.'));
    return mark === -1 || Number.isNaN(seconds)
      ? result
      : { ...result, output: result.output.slice(0, mark), milliseconds: Math.round(seconds * 1000) };
  }

  /** The same copy, with its commands run by another runner. */
  through(commands: Commands): CopyRunner {
    return new CopyRunner(commands, this.copy, this.sealed, this.onDenial);
  }

  /** Runs a server until `stop`. It finds its port in `PORT`. */
  serve(command: string, port: number, stop: AbortSignal): Promise<CommandResult> {
    const line = process.platform === 'win32' ? command.replace(/\$PORT\b|\$\{PORT\}/g, '%PORT%') : command;
    const job = this.jobFor(line, endless);
    return this.perform({ ...job, port, env: { ...job.env, PORT: String(port), BROWSER: 'none' } }, stop);
  }

  /** Output, without the paths that tell which copy it came from. */
  withoutPlaces(output: string): string {
    const { folder, home, temporary } = this.copyHome;
    return output.replaceAll(folder, '.').replaceAll(home, '~').replaceAll(temporary, '/tmp');
  }

  private async perform(job: Job, stop?: AbortSignal): Promise<CommandResult> {
    return this.tidy(await this.commandRunner.run(job, stop));
  }

  private tidy(result: CommandResult): CommandResult {
    const { folder } = this.copyHome;
    // On macOS a command can swap its own folder for a link, which the file tools would then follow.
    makeRealFolder(folder);
    // Installing dependencies can bring back a hidden path, as when the reference is one of the packages.
    for (const path of this.commandRunner.options.scope.hidden) removeFromCopy(this.copy, path);
    result.denials.forEach(this.onDenial);
    return result;
  }

  private jobFor(command: string, limits: Limits, outside = false): Job {
    const { mode, scope, userFolder, forbidden } = this.commandRunner.options;
    const { copyHome } = this;
    [copyHome.home, copyHome.temporary].forEach(makeRealFolder);
    const sandboxed = mode === 'sandboxed' && !outside;
    const readOnly = scope.readOnly.map((path) => join(copyHome.folder, path));
    return {
      ...limits,
      command,
      folder: copyHome.folder,
      env: commandEnvironment(sandboxed, copyHome, userFolder),
      filePolicy: sandboxed ? filePolicyFor(copyHome, forbidden, readOnly) : null,
    };
  }
}

/** Makes a folder, and first deletes any link or file that a command has put in its place. */
function makeRealFolder(path: string): void {
  if (!statOf(path)?.isDirectory()) removeTree(path);
  mkdirSync(path, { recursive: true });
}
