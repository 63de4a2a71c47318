import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../core/errors';
import { git, type GitOptions, outputFields, outputLine } from './git';
import { gitModes, kindOfMode, type Repository } from './repository';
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
  request: BranchRequest,
): Promise<string[]> {
  const index = join(repository.directory, 'indexes', `_branch-${randomUUID()}`);
  const theirs: UserGit = (args, options) =>
    git(args, { cwd: folder, asUser: true, env: { GIT_INDEX_FILE: index }, ...options });
  const succeeds = async (...args: string[]) => (await theirs(args, { allow: () => true })).code === 0;
  const ref = `refs/heads/${request.name}`;
  if (!(await succeeds('rev-parse', '--verify', 'HEAD')))
    throw new UserError('A branch needs a git repository with a commit. Use Apply.');
  if (!(await succeeds('check-ref-format', ref)))
    throw new UserError(`Git does not allow the name "${request.name}". Choose another.`);
  if (await succeeds('rev-parse', '--verify', ref))
    throw new UserError(`The branch ${request.name} exists. Choose another name.`);

  try {
    const head = outputLine(await theirs(['rev-parse', 'HEAD']));
    await theirs(['read-tree', head]);
    const takenWhole = await stageChange(repository, theirs, head, request);
    const tree = outputLine(await theirs(['write-tree']));
    const commit = outputLine(await theirs(['commit-tree', tree, '-p', head], { input: request.message }));
    await theirs(['update-ref', ref, commit, '']);
    return takenWhole;
  } catch (error) {
    throw new UserError(`No branch was made. ${messageOf(error)}`);
  } finally {
    rmSync(index, { force: true });
  }
}

type UserGit = (args: string[], options?: Partial<GitOptions>) => ReturnType<typeof git>;

async function stageChange(
  repository: Repository,
  theirs: UserGit,
  head: string,
  { from, to }: BranchRequest,
) {
  const prefix = outputLine(await theirs(['rev-parse', '--show-prefix']));
  const paths = await repository.changedPaths(from, to);
  const [base, build] = await Promise.all([
    versionsAt(repository, from, paths),
    versionsAt(repository, to, paths),
  ]);
  const rows = outputFields(await theirs(['ls-tree', '-r', '-z', head]));
  const modes = new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row.slice(0, 6)]));

  const takenWhole: string[] = [];
  for (const path of paths) {
    const mode = modes.get(path);
    // With the user's filters, a committed file reads as it would on disk.
    const committed: Version =
      mode === undefined
        ? null
        : {
            kind: kindOfMode(mode),
            content: (await theirs(['cat-file', '--filters', `${head}:${prefix}${path}`])).stdout,
          };
    const { merged, clean } = await mergeVersions(repository, base(path), committed, build(path));
    if (!clean) takenWhole.push(path);
    const version = clean ? merged : build(path);
    if (version === null) {
      await theirs(['update-index', '--force-remove', '--', path]);
    } else {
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
  }
  return takenWhole;
}
