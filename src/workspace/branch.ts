import { UserError } from '../core/errors';
import { commitOf } from './checkout';
import { checkedOutVersions, type IndexedGit, requireFreeName, withOwnIndex } from './commits';
import { outputLine } from './git';
import { gitModes, type Repository } from './repository';
import { mergeVersions } from './three-way';
import { type Version, versionsAt } from './versions';

export interface BranchRequest {
  name: string;
  message: string;
  from: string;
  to: string;
}

/**
 * Puts the change between two of a run's commits on a new branch of the user's repository, as one commit of theirs on
 * top of HEAD. Their files, index and HEAD stay as they are. It gives the paths where the change did not merge with
 * HEAD, and the build's version was taken whole.
 */
export async function commitToBranch(
  repository: Repository,
  folder: string,
  { name, message, from, to }: BranchRequest,
): Promise<string[]> {
  const head = await commitOf(folder, 'HEAD');
  if (head === undefined) throw new UserError('A branch needs a git repository with a commit. Use Apply.');
  await requireFreeName(folder, name);

  return withOwnIndex(repository, folder, head, async (theirs) => {
    const paths = await repository.changedPaths(from, to);
    const [base, build, committed] = await Promise.all([
      versionsAt(repository, from, paths),
      versionsAt(repository, to, paths),
      checkedOutVersions(folder, head, paths),
    ]);
    const takenWhole: string[] = [];
    for (const path of paths) {
      const { merged, clean } = await mergeVersions(repository, base(path), committed(path), build(path));
      if (!clean) takenWhole.push(path);
      await stage(theirs, path, clean ? merged : build(path));
    }
    const tree = outputLine(await theirs(['write-tree']));
    const commit = outputLine(await theirs(['commit-tree', tree, '-p', head], { input: message }));
    await theirs(['update-ref', `refs/heads/${name}`, commit, '']);
    return takenWhole;
  });
}

async function stage(theirs: IndexedGit, path: string, version: Version): Promise<void> {
  if (version === null) {
    await theirs(['update-index', '--force-remove', '--', path]);
    return;
  }
  const prefix = outputLine(await theirs(['rev-parse', '--show-prefix']));
  const filters = version.kind === 'link' ? '--no-filters' : `--path=${path}`;
  const object = outputLine(
    await theirs(['hash-object', '-w', '--stdin', filters], { input: version.content }),
  );
  await theirs([
    'update-index',
    '--add',
    '--cacheinfo',
    `${gitModes[version.kind]},${object},${prefix}${path}`,
  ]);
}
