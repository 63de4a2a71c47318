import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ancestors } from '../core/paths';
import type { LineRange } from '../core/run/steps';
import { statOf } from '../storage/files';
import { git, type GitOptions, type GitResult, outputFields, outputLine, treeRows } from './git';
import { findAliases } from './listing';

export interface TreeEntry {
  kind: 'file' | 'executable' | 'link';
  object: string;
}

export interface Difference {
  path: string;
  before: TreeEntry | null;
  after: TreeEntry | null;
}

export const gitModes = { file: '100644', executable: '100755', link: '120000' };

export function kindOfMode(mode: string): TreeEntry['kind'] {
  return mode === gitModes.link ? 'link' : mode === gitModes.executable ? 'executable' : 'file';
}

/** A row for `update-index -z --index-info`. With no entry it removes the path, for which git wants zeros as long as `anyId`. */
export function indexRow(path: string, entry: TreeEntry | null, anyId = ''): string {
  return `${entry ? `${gitModes[entry.kind]} ${entry.object}` : `0 ${'0'.repeat(anyId.length)}`}\t${path}\0`;
}

/** This file outranks every `.gitattributes`, so bytes go in and come out as they are. */
const attributes = '* -text -eol -ident -filter -working-tree-encoding !diff !merge !conflict-marker-size\n';

/** With a fixed date, doing a step again after a crash gives the same commit. */
const identity = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Gauntlet'],
    [`GIT_${who}_EMAIL`, 'gauntlet@localhost'],
    [`GIT_${who}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
);

const maxRemembered = 64;

/** A run's private git repository. It lies outside every copy, where no agent can write. */
export class Repository {
  private readonly compared = new Map<string, readonly Difference[]>();

  constructor(readonly directory: string) {}

  /** Objects can only pass between repositories of the same `objectFormat`. */
  static async create(directory: string, objectFormat = 'sha1'): Promise<Repository> {
    for (const inner of ['info', 'indexes']) mkdirSync(join(directory, inner), { recursive: true });
    await git(['init', '--quiet', '--bare', '--template=', `--object-format=${objectFormat}`], {
      cwd: directory,
      env: { GIT_DEFAULT_REF_FORMAT: 'files' },
    });
    writeFileSync(join(directory, 'info', 'attributes'), attributes);
    return new Repository(directory);
  }

  git(args: readonly string[], options: Partial<GitOptions> = {}): Promise<GitResult> {
    const env = { ...identity, GIT_DIR: this.directory, ...options.env };
    return git(args, { cwd: this.directory, ...options, env });
  }

  /** Runs git on a folder, with the named index. */
  gitIn(folder: string, index: string, args: readonly string[], options: Partial<GitOptions> = {}) {
    const env = {
      GIT_WORK_TREE: folder,
      GIT_INDEX_FILE: join(this.directory, 'indexes', index),
      ...options.env,
    };
    return this.git(args, { ...options, cwd: folder, env });
  }

  /** Makes the index agree with the folder on these paths. */
  async stage(folder: string, index: string, paths: readonly string[]): Promise<void> {
    const update = (flags: string[], listed: readonly string[]) =>
      this.gitIn(folder, index, ['update-index', ...flags, '-z', '--stdin'], {
        input: listed.map((path) => `${path}\0`).join(''),
      });
    const gone = new Set([...findGone(folder, paths), ...findAliases(folder, paths)]);
    if (gone.size > 0) await update(['--force-remove'], [...gone]);
    const present = paths.filter((path) => !gone.has(path));
    if (present.length > 0) await update(['--add', '--remove', '--replace'], present);
  }

  /** Commits an index, and points the branch of the same name at it. */
  async commit(index: string, parents: readonly string[], message: string): Promise<string> {
    const tree = outputLine(await this.gitIn(this.directory, index, ['write-tree']));
    const parentFlags = parents.flatMap((parent) => ['-p', parent]);
    const commit = outputLine(await this.git(['commit-tree', tree, ...parentFlags, '-m', message]));
    // Only people read the branch, so it needs neither git's lock nor a flush.
    writeFileSync(join(this.directory, 'refs', 'heads', index), `${commit}\n`);
    return commit;
  }

  /** Drops an index and its branch. The commits stay. */
  forget(index: string): void {
    for (const folder of ['indexes', 'refs/heads', 'kept'])
      rmSync(join(this.directory, folder, index), { force: true });
  }

  /** A killed git leaves lock files behind. Only the process that has locked the run may call this. */
  clearLocks(): void {
    for (const folder of [join(this.directory, 'indexes'), join(this.directory, 'refs', 'heads')]) {
      for (const name of readdirSync(folder)) if (name.endsWith('.lock')) rmSync(join(folder, name));
    }
  }

  hasIndex(index: string): boolean {
    return statOf(join(this.directory, 'indexes', index)) !== undefined;
  }

  async treeOf(commit: string): Promise<string> {
    return outputLine(await this.git(['rev-parse', `${commit}^{tree}`]));
  }

  /** A commit's files. It may leave out those that are not within one of the paths in `within`. */
  async tree(commit: string, within: readonly string[] = []): Promise<Map<string, TreeEntry>> {
    const rows = treeRows(await this.git(['ls-tree', '-r', '-z', commit, ...pathspecs(within)]));
    return new Map(rows.map(({ path, mode, object }) => [path, { kind: kindOfMode(mode), object }]));
  }

  async paths(commit: string): Promise<string[]> {
    return outputFields(await this.git(['ls-tree', '-r', '-z', '--name-only', commit]));
  }

  /** The contents of these objects, by id. */
  async contents(objects: readonly string[]): Promise<Map<string, Buffer>> {
    const wanted = [...new Set(objects)];
    if (wanted.length === 0) return new Map();
    const { stdout } = await this.git(['cat-file', '--batch'], {
      input: wanted.map((id) => `${id}\n`).join(''),
    });
    let offset = 0;
    return new Map(
      wanted.map((id) => {
        const start = stdout.indexOf('\n', offset) + 1;
        const size = Number(stdout.toString('latin1', offset, start).split(' ')[2]);
        if (Number.isNaN(size)) throw new Error(`The run's repository has lost the object ${id}.`);
        offset = start + size + 1;
        return [id, stdout.subarray(start, start + size)];
      }),
    );
  }

  async lacking(objects: readonly string[]): Promise<string[]> {
    const input = [...new Set(objects)].map((id) => `${id}\n`).join('');
    const answers = outputLine(await this.git(['cat-file', '--batch-check'], { input }));
    return [...answers.matchAll(/^(\w+) missing$/gm)].map(([, id = '']) => id);
  }

  /** Each path that differs between two commits, with what it holds in each. */
  async differences(from: string, to: string): Promise<readonly Difference[]> {
    return (
      this.compared.get(`${from} ${to}`) ??
      this.remember(
        from,
        to,
        outputFields(await this.git(['diff-tree', '-r', '-z', '--no-renames', from, to])),
      )
    );
  }

  /** Reads git's raw format, and keeps the result for a while: a round's builder, guards and critic all ask for it. */
  private remember(from: string, to: string, fields: readonly string[]): Difference[] {
    const entry = (mode = '', object = '') => (mode === '000000' ? null : { kind: kindOfMode(mode), object });
    const differences = fields.flatMap((field, at) => {
      if (at % 2 === 1) return [];
      const [oldMode, newMode, oldObject, newObject] = field.slice(1).split(' ');
      return [
        { path: fields[at + 1] ?? '', before: entry(oldMode, oldObject), after: entry(newMode, newObject) },
      ];
    });
    if (this.compared.size === maxRemembered) this.compared.clear();
    this.compared.set(`${from} ${to}`, differences);
    return differences;
  }

  /** The change between two commits, as rows for `update-index -z --index-info` with the paths under `prefix`. */
  async indexRows(
    from: string,
    to: string,
    prefix = '',
  ): Promise<{ path: string; object: string | null; row: string }[]> {
    return (await this.differences(from, to)).map(({ path, after }) => ({
      path,
      object: after?.object ?? null,
      row: indexRow(prefix + path, after, to),
    }));
  }

  /** With `binary`, it holds the changes to binary files too, and does not only name them. */
  async patch(
    from: string,
    to: string,
    { path, binary }: { path?: string; binary?: boolean } = {},
  ): Promise<Buffer> {
    const only = path ? ['--', `:(literal)${path}`] : [];
    return (
      await this.git(['diff-tree', '-r', binary ? '--binary' : '-p', '--find-renames', from, to, ...only])
    ).stdout;
  }

  async fileAt(commit: string, path: string): Promise<Buffer | undefined> {
    const { code, stdout } = await this.git(['cat-file', 'blob', `${commit}:${path}`], { allow: () => true });
    return code === 0 ? stdout : undefined;
  }

  async changedPaths(from: string, to: string): Promise<string[]> {
    return (await this.differences(from, to)).map(({ path }) => path);
  }

  /** For each file that differs, its changed lines in `to`. A deleted or binary file has none. */
  async changedLines(from: string, to: string): Promise<Map<string, LineRange[]>> {
    const { stdout } = await this.git([
      'diff-tree',
      '-r',
      '-z',
      '--raw',
      '-p',
      '--unified=0',
      '--no-renames',
      from,
      to,
    ]);
    // An empty field stands between the list of files and the patch.
    const end = stdout.indexOf('\0\0');
    const differences = this.remember(
      from,
      to,
      end === -1 ? [] : stdout.toString('utf8', 0, end).split('\0'),
    );
    // A path that changes between file and link gets two patches under the same header.
    const sections = stdout.toString('latin1', end + 2).split(/^(?=diff --git )/m);
    const header = (section = '') => section.slice(0, section.indexOf('\n'));
    const patches = sections.filter((section, index) => header(section) !== header(sections[index + 1]));
    return new Map(differences.map(({ path }, index) => [path, changedRanges(patches[index] ?? '')]));
  }
}

/** Limits a listing to these paths, unless one is the root or they might not fit in a command line. */
function pathspecs(paths: readonly string[]): string[] {
  const fits = !paths.includes('') && paths.join(' ').length < 8000;
  return fits ? ['--', ...paths.map((path) => `:(literal)${path}`)] : [];
}

/** Git refuses a path that has become a pipe, or that now lies beyond a link. A command can bring about both. */
function findGone(folder: string, paths: readonly string[]): string[] {
  const folders = new Set(paths.flatMap(ancestors));
  const replaced = new Set([...folders].filter((path) => !statOf(join(folder, path))?.isDirectory()));
  return paths.filter((path) => {
    const stats = ancestors(path).some((parent) => replaced.has(parent))
      ? undefined
      : statOf(join(folder, path));
    return !stats?.isFile() && !stats?.isSymbolicLink();
  });
}

function changedRanges(patch: string): LineRange[] {
  if (/^deleted file mode /m.test(patch)) return [];
  return [...patch.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)].map(([, start, length = '1']) => {
    const first = Math.max(Number(start), 1);
    return { first, last: first + Math.max(Number(length), 1) - 1 };
  });
}
