import { accessSync, constants, type Stats } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { Scope } from '../core/run/entries';
import { statOf } from '../storage/files';
import { outputLine } from './git';
import { listDeliverable, listProject } from './listing';
import { gitModes, type Repository } from './repository';
import { isHidden, largestFileMb, looksSecret, touchesGit } from './scope';
import { versionOfFile } from './versions';

export interface Survey {
  files: string[];
  /** Each with the reason. */
  leftOut: string[];
}

/** The files of the user's folder that agents may see. It only reads the folder. */
export async function surveyFolder(folder: string, scope: Scope): Promise<Survey> {
  return surveyPaths(folder, scope, await listFolder(folder, scope));
}

export function surveyPaths(folder: string, scope: Scope, paths: readonly string[]): Survey {
  const leftOut: string[] = [];
  return { files: Array.from(admitted(folder, scope, paths, leftOut), ({ path }) => path), leftOut };
}

async function listFolder(folder: string, scope: Scope): Promise<string[]> {
  return [...(await listProject(folder)), ...listDeliverable(folder, scope.deliverable)];
}

interface Admitted {
  path: string;
  stats: Stats | undefined;
}

/** Yields the paths that agents may see, and adds to `leftOut` those that the user should hear about. */
function* admitted(
  folder: string,
  scope: Scope,
  paths: readonly string[],
  leftOut: string[],
): Generator<Admitted> {
  for (const path of new Set(paths)) {
    if (isHidden(scope, path) || touchesGit(path)) continue;
    const file = `${folder}/${path}`;
    const stats = statOf(file);
    const reason = looksSecret(path) ? 'may hold secrets' : whyUnreadable(file, stats);
    if (reason === undefined) yield { path, stats };
    else leftOut.push(`${path} (${reason})`);
  }
}

function whyUnreadable(file: string, stats: Stats | undefined): string | undefined {
  if (stats?.isSymbolicLink()) return undefined;
  if (stats && stats.size > largestFileMb * 2 ** 20) return `larger than ${largestFileMb} MB`;
  try {
    accessSync(file, constants.R_OK);
    return undefined;
  } catch {
    return 'cannot be read';
  }
}

export interface Files {
  folder: string;
  files: readonly string[];
}

const branch = '_snapshot';
export const startMessage = 'The start of the run';
/** Small enough to fit in a pipe, so that git works on one batch while the next is read. */
const bytesPerWrite = 48 * 1024;

const filesPerImporter = 2000;
const maxImporters = 4;

/**
 * Commits the user's folder byte for byte. Its files go into packs, which is several times as fast as a file for each.
 * Most of the time is git's hashing, so a large folder is divided among several processes.
 */
export async function takeSnapshot(repository: Repository, folder: string, scope: Scope) {
  const paths = [...new Set(await listFolder(folder, scope))];
  const importers = Math.min(
    Math.floor(paths.length / filesPerImporter) || 1,
    availableParallelism(),
    maxImporters,
  );
  const share = Math.ceil(paths.length / importers);
  const parts = await Promise.all(
    Array.from({ length: importers }, async (_, index) => {
      const leftOut: string[] = [];
      const files = admitted(folder, scope, paths.slice(index * share, (index + 1) * share), leftOut);
      const imported = await repository.git(['fast-import', '--quiet', '--done', '--depth=0'], {
        input: importStream(folder, files, importers > 1 ? `${branch}-${index}` : branch),
      });
      return { commit: outputLine(imported), leftOut };
    }),
  );
  if (parts.length === 1 && parts[0]) return parts[0];
  await repository.gitIn(folder, branch, ['read-tree', ...parts.map(({ commit }) => commit)]);
  const commit = await repository.commit(branch, [], startMessage);
  for (const index of parts.keys()) repository.forget(`${branch}-${index}`);
  return { commit, leftOut: parts.flatMap(({ leftOut }) => leftOut) };
}

function* importStream(folder: string, files: Iterable<Admitted>, name: string): Generator<Buffer> {
  let batch: Buffer[] = [
    Buffer.from(
      `commit refs/heads/${name}\nmark :1\ncommitter Gauntlet <gauntlet@localhost> 946684800 +0000\ndata ${startMessage.length}\n${startMessage}\n`,
    ),
  ];
  let bytes = 0;
  for (const { path, stats } of files) {
    const version = versionOfFile(`${folder}/${path}`, stats);
    if (!version) continue;
    const quoted = path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
    const { kind, content } = version;
    batch.push(Buffer.from(`M ${gitModes[kind]} inline "${quoted}"\ndata ${content.length}\n`), content);
    bytes += content.length;
    if (bytes < bytesPerWrite) continue;
    yield Buffer.concat(batch);
    [batch, bytes] = [[], 0];
  }
  yield Buffer.concat([...batch, Buffer.from('\nget-mark :1\ndone\n')]);
}

/** Commits files over those of another commit. One that is not on disk is removed. */
export async function layOver(
  repository: Repository,
  { folder, files }: Files,
  { commit, isParent }: { commit: string; isParent: boolean },
): Promise<string> {
  await repository.gitIn(folder, branch, ['read-tree', commit]);
  await repository.stage(folder, branch, files);
  return repository.commit(branch, isParent ? [commit] : [], startMessage);
}
