import { closeSync, openSync, readdirSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { statOf, unlessMissing } from '../storage/files';
import type { Repository } from './repository';

/** What a power cut can do to a run's repository. Only the process that has locked the run may repair it. */

const damageMark = ({ directory }: Repository) => join(directory, 'damaged');

/**
 * Deletes the files that are empty or zeroed, because git fails on those but recreates missing ones. Returns true if
 * objects were lost since the last `markRepaired`.
 */
export function removeDamage(repository: Repository): boolean {
  const filesIn = (folder: string) =>
    (unlessMissing(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
  const objects = filesIn(join(repository.directory, 'objects'))
    .filter((folder) => basename(folder).length === 2)
    .flatMap(filesIn)
    .filter(isBlank);
  if (objects.length > 0) writeFileSync(damageMark(repository), '', { flush: true });
  const hasLostObjects = statOf(damageMark(repository)) !== undefined;
  // Any index or branch may refer to a lost object.
  const others = ['indexes', 'refs/heads']
    .flatMap((folder) => filesIn(join(repository.directory, folder)))
    .filter((file) => hasLostObjects || isBlank(file));
  for (const file of [...objects, ...others]) rmSync(file);
  return hasLostObjects;
}

export function markRepaired(repository: Repository): void {
  rmSync(damageMark(repository), { force: true });
}

/** Whether a commit is there with all of its files. */
export async function isWhole(repository: Repository, commit: string): Promise<boolean> {
  const listed = await repository.git(['rev-list', '--objects', '--quiet', commit], { allow: () => true });
  return listed.code === 0;
}

/** No object, index or branch is empty, or starts with a zero byte. */
function isBlank(path: string): boolean {
  const first = Buffer.alloc(1);
  const file = openSync(path, 'r');
  try {
    readSync(file, first);
    return first[0] === 0;
  } finally {
    closeSync(file);
  }
}
