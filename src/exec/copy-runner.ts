import { mkdirSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { definitionOf } from '../core/checks/definition';
import { isManifest } from '../core/checks/manifests';
import type { CommandResult, Denial } from '../core/run/commands';
import { readJson, removeTree, replaceFile, sha256, statOf } from '../storage/files';
import { carry } from '../workspace/carry';
import type { Copy } from '../workspace/copy';
import { filesOnDisk, obstacleTo, versionOnDisk } from '../workspace/versions';
import type { Commands } from './command-runner';
import { commandEnvironment, type CopyHome } from './environment';
import { filePolicyFor } from './file-policy';
import type { Job } from './protocol';

const readiness = z.object({
  carried: z.boolean(),
  /** Fingerprints of the manifests, before and after the last `setup` that passed. */
  setUpFor: z.array(z.string()),
  /** A fingerprint of the installed dependencies, to tell whether a command has changed them. */
  seal: z.string().nullable(),
});
type Readiness = z.infer<typeof readiness>;

const unready: Readiness = { carried: false, setUpFor: [], seal: null };
const setupLimits = { timeoutSeconds: 1800, maxCharacters: 20_000 };

/** Cache folders. Tools write to them all the time, so they are left out of the fingerprint of the dependencies. */
const caches = /^(\.cache|\.vite.*|\.tmp|\.next|__pycache__|target)$/;

export type Limits = Pick<Job, 'timeoutSeconds' | 'maxCharacters'>;

interface Extras {
  variables?: Readonly<Record<string, string>>;
  outside?: boolean;
}

/** Runs commands in one checkout for the length of a step, and installs its dependencies when they are out of date. */
export class CopyRunner {
  private readonly copyHome: CopyHome;
  private readonly record: string;
  /** A `setup` that failed is not tried again in this step, until a manifest changes. */
  private failedFor: string | undefined;
  private unverified: boolean;

  /** A `sealed` copy is shared by judges and checks, so its dependencies are reinstalled if a command has changed them. */
  constructor(
    private readonly commandRunner: Commands,
    readonly copy: Copy,
    private readonly sealed: boolean,
    private readonly onDenial: (denial: Denial) => void,
  ) {
    const own = join(commandRunner.options.homesFolder, copy.name);
    this.copyHome = { folder: copy.folder, home: join(own, 'home'), temporary: join(own, 'tmp') };
    this.record = join(own, 'ready.json');
    this.unverified = sealed;
  }

  /** Leaves nothing of earlier commands, but for dependencies and the home folder with its caches. */
  async wipe(commit: string): Promise<void> {
    removeTree(this.copyHome.temporary);
    await this.copy.wipe(commit);
    this.unverified = this.sealed;
  }

  /** Brings the dependencies up to date. If that took running `setup`, it gives the result. */
  async prepare(): Promise<CommandResult | undefined> {
    const { setup, scope, carriedFolder, carriedFrom } = this.commandRunner.options;
    const { copy } = this;
    let ready = this.read();
    if (this.unverified && ready.seal !== null && ready.seal !== (await this.seal())) {
      for (const path of copy.kept) this.remove(path);
      ready = await this.write(unready);
    }
    this.unverified = false;

    if (!ready.carried) {
      await carry({ from: carriedFolder, to: copy.folder, paths: scope.carried, madeIn: carriedFrom });
      ready = await this.write({ ...ready, carried: true });
    }
    if (setup === null) return undefined;
    const before = await this.manifests();
    if (before === this.failedFor || ready.setUpFor.includes(before)) return undefined;

    await this.write({ ...ready, setUpFor: [] });
    const there = new Set(await copy.untracked());
    const result = await this.run(setup, setupLimits);
    copy.kept = [
      ...copy.kept,
      ...(await copy.untracked()).filter((path) => !there.has(path) && !isManifest(path)),
    ];
    const after = await this.manifests();
    this.failedFor = result.exitCode === 0 ? undefined : after;
    await this.write({ ...ready, setUpFor: result.exitCode === 0 ? [before, after] : [] });
    return result;
  }

  get setup(): string | null {
    return this.commandRunner.options.setup;
  }

  /** `outside` lifts the sandbox for this command, which only the user can allow. */
  run(command: string, limits: Limits, { variables, outside }: Extras = {}): Promise<CommandResult> {
    const job = this.jobFor(command, limits, outside);
    return this.perform({ ...job, env: { ...job.env, ...variables } });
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
    const job = this.jobFor(line, { timeoutSeconds: Number.MAX_SAFE_INTEGER, maxCharacters: 20_000 });
    return this.perform({ ...job, port, env: { ...job.env, PORT: String(port), BROWSER: 'none' } }, stop);
  }

  /** Output, without the paths that tell which copy it came from. */
  withoutPlaces(output: string): string {
    const { folder, home, temporary } = this.copyHome;
    return output.replaceAll(folder, '.').replaceAll(home, '~').replaceAll(temporary, '/tmp');
  }

  private async perform(job: Job, stop?: AbortSignal): Promise<CommandResult> {
    const result = await this.commandRunner.run(job, stop);
    const { folder } = this.copyHome;
    // On macOS a command can swap its own folder for a link, which the file tools would then follow.
    makeRealFolder(folder);
    // Installing dependencies can bring back a hidden path, as when the reference is one of the packages.
    for (const path of this.commandRunner.options.scope.hidden) this.remove(path);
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

  private remove(path: string): void {
    if (obstacleTo(this.copy.folder, path) === undefined) removeTree(join(this.copy.folder, path));
  }

  /** A fingerprint of what `setup` depends on: the manifests, and the scripts that it starts. */
  private async manifests(): Promise<string> {
    const files = await this.copy.files();
    const { scripts, configs } = definitionOf(this.setup ?? '', filesOnDisk(this.copy.folder, files));
    const contents = files
      .filter((path) => isManifest(path) || scripts.has(path) || configs.has(path))
      .sort()
      .flatMap((path) => {
        const version = versionOnDisk(this.copy.folder, path);
        return version ? [path, sha256(version.content)] : [];
      });
    return sha256(contents.join('\0'));
  }

  private async seal(): Promise<string> {
    const describe = async (path: string, name: string): Promise<string> => {
      const stats = caches.test(name) ? undefined : await lstat(path).catch(() => undefined);
      if (!stats?.isDirectory()) return stats ? `${name} ${stats.size} ${stats.ctimeMs}` : '';
      const names = (await readdir(path).catch(() => [])).sort();
      return sha256(
        name + (await Promise.all(names.map((inner) => describe(join(path, inner), inner)))).join(''),
      );
    };
    const { folder, kept } = this.copy;
    return sha256((await Promise.all(kept.map((path) => describe(join(folder, path), path)))).join('\0'));
  }

  private read(): Readiness {
    return readiness.parse(readJson(this.record) ?? unready);
  }

  private async write(ready: Readiness): Promise<Readiness> {
    const sealed = { ...ready, seal: this.sealed ? await this.seal() : null };
    replaceFile(this.record, JSON.stringify(sealed), `${this.record}.tmp`);
    return sealed;
  }
}

/** Makes a folder, and first deletes any link or file that a command has put in its place. */
function makeRealFolder(path: string): void {
  if (!statOf(path)?.isDirectory()) removeTree(path);
  mkdirSync(path, { recursive: true });
}
