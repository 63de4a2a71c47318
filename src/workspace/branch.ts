import { UserError } from '../core/errors';
import { commitOf } from './checkout';
import {
  checkedOutVersions,
  findUnplaceable,
  type IndexedGit,
  requireFreeName,
  withOwnIndex,
} from './commits';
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

export interface Branched {
  /** The files in which the change conflicted with HEAD. In those places the branch has the build's version. */
  overruled: string[];
  /** The files that cannot go on the branch, each with the reason. */
  unplaced: string[];
}

/**
 * Puts the change between two of a run's commits on a new branch of the user's repository, as one commit of theirs on
 * top of HEAD. Their files, index and HEAD stay as they are.
 */
export async function commitToBranch(
  repository: Repository,
  folder: string,
  { name, message, from, to }: BranchRequest,
): Promise<Branched> {
  const head = await commitOf(folder, 'HEAD');
  if (head === undefined) throw new UserError('A branch needs a git repository with a commit. Use Apply.');
  await requireFreeName(folder, name);

  const paths = await repository.changedPaths(from, to);
  const [base, build] = await Promise.all([
    versionsAt(repository, from, paths),
    versionsAt(repository, to, paths),
  ]);
  const blocked = await findUnplaceable(
    folder,
    head,
    paths.map((path) => ({ path, removes: build(path) === null })),
  );
  const unplaced = [...blocked].map(([path, why]) => `${path} (${why})`);
  const removalsFirst = paths
    .filter((path) => !blocked.has(path))
    .sort((a, b) => Number(build(b) === null) - Number(build(a) === null));
  if (removalsFirst.length === 0 && unplaced.length > 0)
    throw new UserError(`Nothing of this build can go on a branch: ${unplaced.join(', ')}. Use Apply.`);

  return withOwnIndex(repository, folder, head, async (theirs) => {
    const committed = await checkedOutVersions(folder, head, removalsFirst);
    const overruled: string[] = [];
    for (const path of removalsFirst) {
      const sides = [base(path), committed(path), build(path)] as const;
      const { merged, clean } = await mergeVersions(repository, ...sides);
      if (!clean) overruled.push(path);
      const settled = clean
        ? merged
        : merged
          ? (await mergeVersions(repository, ...sides, 'theirs')).merged
          : build(path);
      await stage(theirs, path, settled);
    }
    const tree = outputLine(await theirs(['write-tree']));
    const commit = outputLine(await theirs(['commit-tree', tree, '-p', head], { input: message }));
    await theirs(['update-ref', `refs/heads/${name}`, commit, '']);
    return { overruled, unplaced };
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
