import { join } from 'node:path';
import type { Scope } from '../core/run/entries';
import { statOf } from '../storage/files';
import { userGit } from './checkout';
import { submoduleMode, treeRows } from './git';
import { listProject } from './listing';
import type { Repository } from './repository';
import { isWithheld, largestFileMb, looksSecret } from './scope';
import { startMessage, surveyPaths } from './snapshot';

const index = '_snapshot';

/**
 * Copies the folder's part of one of the user's commits into a run's repository, and gives its id there. No history
 * comes along, and nothing that agents may not see. Submodules are taken as they are on disk.
 */
export async function fetchCommit(
  repository: Repository,
  folder: string,
  scope: Scope,
  { commit, parent }: { commit: string; parent?: string },
): Promise<{ commit: string; leftOut: string[] }> {
  const rows: string[] = [];
  const objects: string[] = [];
  let onDisk: string[] = [];
  const leftOut: string[] = [];
  const tree = treeRows(await userGit(folder, ['ls-tree', '-r', '-z', '--long', commit]));
  for (const { path, mode, object, size } of tree) {
    if (looksSecret(path)) leftOut.push(`${path} (may hold secrets)`);
    if (isWithheld(scope, path)) continue;
    if (mode === submoduleMode) {
      const inner = statOf(join(folder, path, '.git')) ? await listProject(join(folder, path)) : [];
      const paths = inner.map((name) => `${path}/${name}`);
      const survey = surveyPaths(folder, scope, paths);
      onDisk = onDisk.concat(survey.files);
      leftOut.push(...survey.leftOut);
    } else if (size > largestFileMb * 2 ** 20) {
      leftOut.push(`${path} (larger than ${largestFileMb} MB)`);
    } else {
      rows.push(`${mode} ${object}\t${path}\0`);
      objects.push(object);
    }
  }

  const wanted = (await repository.lacking(objects)).map((object) => `${object}\n`).join('');
  const pack = await userGit(folder, ['pack-objects', '--quiet', '--stdout', '--window=0'], {
    input: wanted,
  });
  if (wanted !== '') await repository.git(['index-pack', '--stdin'], { input: pack.stdout });
  await repository.gitIn(folder, index, ['read-tree', '--empty']);
  await repository.gitIn(folder, index, ['update-index', '-z', '--index-info'], { input: rows.join('') });
  await repository.stage(folder, index, onDisk);
  return {
    commit: await repository.commit(index, parent === undefined ? [] : [parent], startMessage),
    leftOut,
  };
}
