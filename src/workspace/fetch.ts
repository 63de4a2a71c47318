import { join } from 'node:path';
import type { Scope } from '../core/run/entries';
import { statOf } from '../storage/files';
import { userGit } from './checkout';
import { outputFields } from './git';
import { listProject } from './listing';
import type { Repository } from './repository';
import { isHidden, isWithheld, largestFileMb, looksSecret, touchesGit } from './scope';
import { startMessage, whyLeftOut } from './snapshot';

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
  const onDisk: string[] = [];
  const leftOut: string[] = [];
  for (const row of outputFields(await userGit(folder, ['ls-tree', '-r', '-z', '--long', commit]))) {
    const path = row.slice(row.indexOf('\t') + 1);
    const [mode = '', type, object = '', size] = row.split(/\s+/, 4);
    if (looksSecret(path)) leftOut.push(`${path} (may hold secrets)`);
    if (isWithheld(scope, path)) continue;
    if (type === 'commit') {
      const inner = statOf(join(folder, path, '.git')) ? await listProject(join(folder, path)) : [];
      for (const file of inner.map((name) => `${path}/${name}`)) {
        if (isHidden(scope, file) || touchesGit(file)) continue;
        const reason = whyLeftOut(folder, file);
        if (reason === undefined) onDisk.push(file);
        else leftOut.push(`${file} (${reason})`);
      }
    } else if (Number(size) > largestFileMb * 2 ** 20) {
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
