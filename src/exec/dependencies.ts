import { readFileSync, writeFileSync } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { definitionOf } from '../core/checks/definition';
import { isManifest } from '../core/checks/manifests';
import type { CommandResult } from '../core/run/commands';
import { readJson, removeTree, replaceFile, sha256, statOf } from '../storage/files';
import { carry } from '../workspace/carry';
import type { Copy } from '../workspace/copy';
import { outputFields } from '../workspace/git';
import { filesOnDisk, obstacleTo, versionOnDisk } from '../workspace/versions';
import type { CommandRunnerOptions } from './command-runner';

const readiness = z.object({
  carried: z.boolean(),
  /** Fingerprints of the manifests, before and after the last install that passed. */
  setUpFor: z.array(z.string()),
  /** A fingerprint of the installed dependencies, to tell whether a command has changed them. */
  seal: z.string().nullable(),
});
type Readiness = z.infer<typeof readiness>;

const unready: Readiness = { carried: false, setUpFor: [], seal: null };

/** Cache folders. Tools write to them all the time, so they are left out of the fingerprint of the dependencies. */
const caches = /^(\.cache|\.vite.*|\.tmp|\.next|__pycache__|target)$/;

interface Place {
  copy: Copy;
  /** The file that says what is installed. */
  record: string;
  /** Where pnpm keeps its packages for this copy, if not where the user's does. */
  pnpmStore: string | undefined;
  /** A sealed copy is shared by judges and checks, so its dependencies are reinstalled if a command has changed them. */
  sealed: boolean;
}

/** Keeps what one copy has installed in step with its manifests, for the length of a step. */
export class Dependencies {
  /** An install that failed is not tried again in this step, until a manifest changes. */
  private failedFor: string | undefined;
  private unverified: boolean;

  constructor(
    private readonly options: CommandRunnerOptions,
    private readonly place: Place,
    private readonly run: (command: string) => Promise<CommandResult>,
  ) {
    this.unverified = place.sealed;
  }

  /** Call it when the copy has been wiped. */
  distrust(): void {
    this.unverified = this.place.sealed;
  }

  /** If that took running the setup, or the reinstall of what was carried, it gives the result. */
  async update(): Promise<CommandResult | undefined> {
    const { setup, reinstall } = this.options;
    const { copy } = this.place;
    let ready = readiness.parse(readJson(this.place.record) ?? unready);
    const command = setup ?? (reinstall && (await this.hasOutgrown(reinstall.fits)) ? reinstall.run : null);
    const isTampered = this.unverified && ready.seal !== null && ready.seal !== (await this.seal());
    // With no command, the manifests are those that the carried dependencies fit, and any later install must go.
    if (isTampered || (command === null && ready.setUpFor.length > 0)) {
      for (const path of copy.kept) removeFromCopy(copy, path);
      ready = await this.write(unready);
    }
    this.unverified = false;

    if (!ready.carried) ready = await this.carry(ready);
    if (command === null) return undefined;
    const before = await this.manifests();
    if (before === this.failedFor || ready.setUpFor.includes(before)) return undefined;

    await this.write({ ...ready, setUpFor: [] });
    const there = new Set(await copy.untracked());
    const result = await this.run(command);
    copy.kept = [
      ...copy.kept,
      ...(await copy.untracked()).filter((path) => !there.has(path) && !isManifest(path)),
    ];
    const after = await this.manifests();
    const hasPassed = result.exitCode === 0;
    this.failedFor = hasPassed ? undefined : after;
    // Without a network a reinstall fails, and what was carried may still be all that the work needs.
    if (!hasPassed && setup === null) await this.carry(unready);
    else await this.write({ ...ready, setUpFor: hasPassed ? [before, after] : [] });
    return result;
  }

  private async carry(ready: Readiness): Promise<Readiness> {
    const { scope, carriedFolder, carriedFrom } = this.options;
    const { copy, pnpmStore } = this.place;
    await carry({ from: carriedFolder, to: copy.folder, paths: scope.carried, madeIn: carriedFrom });
    // pnpm refuses to add to packages that it linked from another store.
    for (const path of pnpmStore === undefined ? [] : scope.carried.map((each) => `${each}/.modules.yaml`)) {
      const file = join(copy.folder, path);
      if (obstacleTo(copy.folder, path) !== undefined || !statOf(file)?.isFile()) continue;
      const moved = (_: string, key: string, version: string) =>
        key + JSON.stringify(join(pnpmStore ?? '', version));
      writeFileSync(file, readFileSync(file, 'utf8').replace(/(storeDir"?: ).*(v\d+)["']?/, moved));
    }
    return this.write({ ...ready, carried: true });
  }

  /** Whether the copy's manifests are those of none of these commits. */
  private async hasOutgrown(commits: readonly string[]): Promise<boolean> {
    for (const commit of commits) {
      const changed = outputFields(
        await this.place.copy.git(['diff', '--name-only', '-z', '--no-renames', commit]),
      );
      if (!changed.some(isManifest)) return false;
    }
    return true;
  }

  /** A fingerprint of what an install depends on: the manifests, and the scripts that the setup starts. */
  private async manifests(): Promise<string> {
    const { copy } = this.place;
    const files = await copy.files();
    const { scripts, configs } = definitionOf(this.options.setup ?? '', filesOnDisk(copy.folder, files));
    const contents = files
      .filter((path) => isManifest(path) || scripts.has(path) || configs.has(path))
      .sort()
      .flatMap((path) => {
        const version = versionOnDisk(copy.folder, path);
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
    const { folder, kept } = this.place.copy;
    return sha256((await Promise.all(kept.map((path) => describe(join(folder, path), path)))).join('\0'));
  }

  private async write(ready: Readiness): Promise<Readiness> {
    const { record, sealed } = this.place;
    const written = { ...ready, seal: sealed ? await this.seal() : null };
    replaceFile(record, JSON.stringify(written), `${record}.tmp`);
    return written;
  }
}

/** Removes a path, unless a link stands on the way to it. */
export function removeFromCopy({ folder }: Copy, path: string): void {
  if (obstacleTo(folder, path) === undefined) removeTree(join(folder, path));
}
