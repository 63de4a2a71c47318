import { randomBytes } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../../core/errors';
import { shownReferenceFolder } from '../../core/run/files';
import { realPath, removeTree, replaceFile, statOf, unlessMissing } from '../../storage/files';
import type { RunPaths } from './paths';

export function gauntletHome(env: NodeJS.ProcessEnv): string {
  return resolve(env.GAUNTLET_HOME?.trim() || join(homedir(), '.gauntlet'));
}

/** The real place of a path whose end need not exist yet. */
function withLinksResolved(path: string): string {
  const parent = dirname(path);
  return (
    unlessMissing(() => realPath(path)) ??
    (parent === path ? path : join(withLinksResolved(parent), basename(path)))
  );
}

/** Lists the runs on this machine. It reads no journal, so the extension can use it before it loads any library. */
export class Catalogue {
  readonly runsFolder: string;
  readonly rescuedFolder: string;
  private readonly folders = new Map<string, string | undefined>();
  private readonly identities = new Map<string, string>();

  constructor(home: string) {
    // The sandbox shows a copy only at its real place, and not by way of a link.
    this.runsFolder = withLinksResolved(join(home, 'runs'));
    this.rescuedFolder = join(home, 'rescued');
  }

  /** Creates a run's folder. The run is not listed until its journal exists. */
  allocate(folder: string): RunPaths {
    mkdirSync(this.runsFolder, { recursive: true, mode: 0o700 });
    chmodSync(this.runsFolder, 0o700);
    this.sweep();
    // Ids sort by age, down to the millisecond.
    const now = new Date().toISOString().replace(/\D/g, '');
    const id = `${now.slice(0, 8)}-${now.slice(8, 14)}-${now.slice(14)}${randomBytes(2).toString('hex')}`;
    const paths = this.pathsOf(id, folder);
    for (const directory of [paths.directory, paths.locks, paths.inbox])
      mkdirSync(directory, { mode: 0o700 });
    this.assign(id, folder);
    return paths;
  }

  /** A folder's runs, newest first. */
  list(folder: string): RunPaths[] {
    const real = unlessMissing(() => realPath(folder)) ?? folder;
    // Another process may have taken over a run whose folder is gone.
    for (const [id, known] of this.folders)
      if (known !== undefined && !statOf(known)) this.folders.delete(id);
    const identity = identityOfFolder(real);
    // A folder that was renamed is still the same folder, and takes its runs along.
    const wasRenamed = (id: string) =>
      this.identityOf(id) === identity && identityOfFolder(this.folderOf(id) ?? real) !== identity;
    for (const id of identity === undefined ? [] : this.ids().filter(wasRenamed)) this.assign(id, real);
    return this.ids()
      .filter((id) => this.folderOf(id) === real)
      .map((id) => this.pathsOf(id, real))
      .filter(({ journal }) => statOf(journal));
  }

  /** The runs whose folder is gone, newest first. */
  orphans(): RunPaths[] {
    return this.ids()
      .map((id) => this.pathsOf(id, this.folderOf(id) ?? this.runsFolder))
      .filter(({ folder, journal }) => !statOf(folder) && statOf(journal));
  }

  /** Records which folder a run belongs to. */
  assign(id: string, folder: string): void {
    const real = unlessMissing(() => realPath(folder)) ?? folder;
    for (const [name, text] of Object.entries({
      'folder-identity': identityOfFolder(real) ?? '',
      folder: real,
    })) {
      const file = join(this.runsFolder, id, name);
      replaceFile(file, text, `${file}.${process.pid}`);
    }
    this.folders.set(id, real);
    this.identities.delete(id);
  }

  /** The run with this id, or without an id the folder's newest. Naming a run whose folder is gone takes it over. */
  find(folder: string, id: string | undefined): RunPaths {
    const runs = this.list(folder);
    const found = id === undefined ? runs[0] : runs.find((run) => run.id === id);
    if (found) return found;

    const orphans = this.orphans();
    if (id !== undefined && orphans.some((orphan) => orphan.id === id)) {
      this.assign(id, folder);
      return this.find(folder, id);
    }
    const elsewhere = id !== undefined && /^[\w-]+$/.test(id) ? this.folderOf(id) : undefined;
    if (elsewhere !== undefined && elsewhere !== realPath(folder)) {
      throw new UserError(`The run ${id ?? ''} belongs to ${elsewhere}. Go to that folder, and try again.`);
    }
    if (runs.length === 0) {
      const hints = orphans
        .slice(0, 3)
        .map((run) => `\nIf it was ${run.folder}, \`gauntlet status --run ${run.id}\` takes that run over.`);
      throw new UserError(`This folder has no run. Start one with \`gauntlet run PLAN\`.${hints.join('')}`);
    }
    const known = runs.slice(0, 10).map((run) => run.id);
    throw new UserError(`This folder has no run "${id ?? ''}". Its newest are: ${known.join(', ')}.`);
  }

  /** A process that is killed while it makes or discards a run leaves a folder without a journal. */
  private sweep(): void {
    for (const id of readdirSync(this.runsFolder).filter((name) => /^\d{8}-\d{6}-\w+$/.test(name))) {
      const { directory, journal } = this.pathsOf(id, '');
      const isOld = Date.now() - (statOf(directory)?.mtimeMs ?? Infinity) > 24 * 3_600_000;
      if (isOld && !statOf(journal)) removeTree(directory);
    }
  }

  private ids(): string[] {
    return (unlessMissing(() => readdirSync(this.runsFolder)) ?? []).sort().reverse();
  }

  private folderOf(id: string): string | undefined {
    const folder = this.folders.get(id) || this.read(id, 'folder');
    this.folders.set(id, folder);
    return folder;
  }

  private identityOf(id: string): string {
    const identity = this.identities.get(id) ?? this.read(id, 'folder-identity') ?? '';
    this.identities.set(id, identity);
    return identity;
  }

  private read(id: string, name: string): string | undefined {
    return unlessMissing(() => readFileSync(join(this.runsFolder, id, name), 'utf8'));
  }

  private pathsOf(id: string, folder: string): RunPaths {
    const directory = join(this.runsFolder, id);
    const inside = (name: string) => join(directory, name);
    return {
      id,
      folder,
      directory,
      journal: inside('journal.jsonl'),
      activity: inside('activity.json'),
      locks: inside('locks'),
      inbox: inside('inbox'),
      repository: inside('git'),
      copies: inside('copies'),
      trash: inside('trash'),
      transcripts: inside('transcripts'),
      reference: {
        shown: inside(shownReferenceFolder),
        texts: inside('reference/texts'),
        files: inside('reference/files'),
        recording: inside('reference/recording.json'),
      },
      applies: inside('applies'),
      rescued: join(this.rescuedFolder, id),
      carried: inside('carried'),
      homes: inside('quarters'),
    };
  }
}

/** A folder's inode and creation time, which survive a rename. Without a creation time there is none, since inodes are reused. */
function identityOfFolder(folder: string): string | undefined {
  const stats = statOf(folder);
  return stats?.birthtimeMs ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}
