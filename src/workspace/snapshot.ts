import { accessSync, constants } from 'node:fs';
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
  return { files: [...admitted(folder, scope, paths, leftOut)], leftOut };
}

async function listFolder(folder: string, scope: Scope): Promise<string[]> {
  return [...(await listProject(folder)), ...listDeliverable(folder, scope.deliverable)];
}

/** Yields the paths that agents may see, and adds to `leftOut` those that the user should hear about. */
function* admitted(
  folder: string,
  scope: Scope,
  paths: readonly string[],
  leftOut: string[],
): Generator<string> {
  for (const path of new Set(paths)) {
    if (isHidden(scope, path) || touchesGit(path)) continue;
    const reason = whyLeftOut(`${folder}/${path}`, path);
    if (reason === undefined) yield path;
    else leftOut.push(`${path} (${reason})`);
  }
}

function whyLeftOut(file: string, path: string): string | undefined {
  if (looksSecret(path)) return 'may hold secrets';
  const stats = statOf(file);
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

/** Commits the user's folder byte for byte. Its files go into one pack, which is several times as fast as a file for each. */
export async function takeSnapshot(repository: Repository, folder: string, scope: Scope) {
  const leftOut: string[] = [];
  const files = admitted(folder, scope, await listFolder(folder, scope), leftOut);
  const imported = await repository.git(['fast-import', '--quiet', '--done', '--depth=0'], {
    input: importStream(folder, files),
  });
  return { commit: outputLine(imported), leftOut };
}

function* importStream(folder: string, files: Iterable<string>): Generator<Buffer> {
  let batch: Buffer[] = [
    Buffer.from(
      `commit refs/heads/${branch}\nmark :1\ncommitter Gauntlet <gauntlet@localhost> 946684800 +0000\ndata ${startMessage.length}\n${startMessage}\n`,
    ),
  ];
  let bytes = 0;
  for (const path of files) {
    const version = versionOfFile(`${folder}/${path}`);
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
