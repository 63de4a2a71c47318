import type { CommitTask } from '../core/run/steps';
import { outputLine } from './git';
import { indexRow, type Repository } from './repository';

/** Makes a commit with no checkout. `index` is a name that nothing else is using. */
export async function compose(
  repository: Repository,
  index: string,
  { parent, write = {}, take }: CommitTask,
): Promise<string> {
  const taken = take ? await repository.indexRows(parent, take.from) : [];
  const rows = taken.filter(({ path }) => take?.paths.includes(path)).map(({ row }) => row);
  for (const [path, text] of Object.entries(write)) {
    const object = outputLine(await repository.git(['hash-object', '-w', '--stdin'], { input: text }));
    rows.push(indexRow(path, { kind: 'file', object }));
  }
  try {
    await repository.gitIn(repository.directory, index, ['read-tree', parent]);
    await repository.gitIn(repository.directory, index, ['update-index', '-z', '--index-info'], {
      input: rows.join(''),
    });
    return await repository.commit(index, [parent], 'Composed');
  } finally {
    repository.forget(index);
  }
}
