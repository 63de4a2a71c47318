import { type Dirent, mkdtempSync, readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import {
  ancestors,
  foldPath,
  globBase,
  isGlob,
  isWithin,
  normalizePath,
  pathMatcher,
  searchBases,
} from '../core/paths';
import { closestName } from '../core/text/closest';
import { removeTree, statOf, unlessMissing } from '../storage/files';
import { askGit } from './checkout';
import { git, outputFields } from './git';

/** Left out even where no `.gitignore` says so. */
const clutter = [
  'node_modules',
  '.venv',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '*.egg-info',
  '.DS_Store',
];
const isClutter = pathMatcher(clutter);

export const clutterFlags = clutter.map((name) => `--exclude=${name}`);
export const untrackedFlags = ['--others', '--exclude-standard', ...clutterFlags];

/** The files and links of a folder that git tracks or would track, with those of nested repositories. */
export async function listProject(folder: string): Promise<string[]> {
  const ignoring = ['-c', `core.excludesFile=${await globalIgnoreFile(folder)}`];
  const listed =
    (await listWithOwnRepository(folder, ignoring)) ?? (await listAsPlainFolder(folder, ignoring));
  return expandFolders(folder, listed, listProject);
}

/** The one setting of the user's that a listing obeys. People keep private notes and local secrets out of git with it. */
async function globalIgnoreFile(folder: string): Promise<string> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  return (await askGit(folder, 'config', '--path', '--get', 'core.excludesFile')) ?? usual;
}

/** Like `listProject`, but it trusts no `.git` in the folder. */
export async function listUntrusted(folder: string): Promise<string[]> {
  return expandFolders(folder, await listAsPlainFolder(folder), listUntrusted);
}

/** Git lists a submodule or a nested repository as one folder, and also lists tracked files that are gone. */
async function expandFolders(folder: string, listed: string[], list: typeof listProject): Promise<string[]> {
  const [files, links] = [new Set<string>(), new Set<string>()];
  const kindOf = kindsIn(folder);
  for (const path of new Set(listed.map((entry) => entry.replace(/\/$/, '')))) {
    const kind = kindOf(path);
    if (kind?.isSymbolicLink()) links.add(path);
    if (kind?.isFile() || kind?.isSymbolicLink()) files.add(path);
    else if (kind?.isDirectory() && path !== '.') {
      for (const inner of await list(join(folder, path))) files.add(`${path}/${inner}`);
    }
  }
  const beyondLink = (path: string) => links.size > 0 && ancestors(path).some((parent) => links.has(parent));
  return [...files].filter((path) => !beyondLink(path)).sort();
}

/** Tells files from links and folders. Reading each folder once takes half the time of asking about each path. */
function kindsIn(folder: string) {
  const folders = new Map<string, Map<string, Dirent>>();
  return (path: string) => {
    const parent = posix.dirname(path);
    const entries =
      folders.get(parent) ?? new Map(entriesOf(join(folder, parent)).map((entry) => [entry.name, entry]));
    folders.set(parent, entries);
    // The disk may spell a name in another way than git does.
    return entries.get(posix.basename(path)) ?? statOf(join(folder, path));
  };
}

function entriesOf(folder: string): Dirent[] {
  return unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/**
 * Of paths that differ only in letter case or Unicode form, those whose spelling is not the one on disk. A case-
 * insensitive file system would open the same file for all of them.
 */
export function findAliases(folder: string, paths: readonly string[]): string[] {
  const spellings = new Map<string, number>();
  for (const path of paths) spellings.set(foldPath(path), (spellings.get(foldPath(path)) ?? 0) + 1);
  const isSpeltSo = (path: string) =>
    unlessMissing(() => readdirSync(join(folder, posix.dirname(path))))?.some(
      (name) => name.normalize() === posix.basename(path).normalize(),
    );
  return paths.filter(
    (path) => spellings.get(foldPath(path)) !== 1 && ![...ancestors(path), path].every(isSpeltSo),
  );
}

async function listWithOwnRepository(folder: string, settings: string[]): Promise<string[] | undefined> {
  // Exit code 1 means that the folder is in a repository which does not ignore it.
  const { code } = await git(['check-ignore', '--quiet', '.'], { cwd: folder, allow: () => true });
  if (code !== 1 && !statOf(join(folder, '.git'))) return undefined;
  const listed = await git([...settings, 'ls-files', '-z', '--cached', ...untrackedFlags], {
    cwd: folder,
    allow: () => true,
  });
  const paths = outputFields(listed);
  return listed.code === 0 && !paths.includes('./') ? paths : undefined;
}

/** An empty repository of our own lets git apply the folder's `.gitignore` files. */
async function listAsPlainFolder(folder: string, settings: string[] = []): Promise<string[]> {
  const blank = mkdtempSync(join(tmpdir(), 'gauntlet-list-'));
  try {
    await git(['init', '--quiet', '--bare', '--template='], { cwd: blank });
    const env = { GIT_DIR: blank, GIT_WORK_TREE: folder };
    return outputFields(await git([...settings, 'ls-files', '-z', ...untrackedFlags], { cwd: folder, env }));
  } finally {
    removeTree(blank);
  }
}

/**
 * The deliverable's files, whether git ignores them or not. A pattern for the whole folder says nothing about
 * ignored files, so it adds none.
 */
export function listDeliverable(folder: string, patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => {
    const isName = !isGlob(pattern) || statOf(join(folder, pattern)) !== undefined;
    const base = isName ? (normalizePath(pattern) ?? '') : globBase(pattern);
    const anyDepth = isName || pattern.includes('**');
    if (base === '' && anyDepth) return [];
    if (ancestors(base).some((parent) => statOf(join(folder, parent))?.isSymbolicLink())) return [];
    const depth = anyDepth ? Infinity : pattern.split('/').length;
    return walk(folder, base, (path) => path.split('/').length < depth).filter(pathMatcher([pattern]));
  });
}

/** Every file and link under `path`, but for those in folders that `enters` rules out. It follows no link. */
export function walk(folder: string, path = '', enters: (path: string) => boolean = () => true): string[] {
  const found: string[] = [];
  const visit = (
    inner: string,
    kind: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'> | undefined,
  ) => {
    if (kind?.isFile() || kind?.isSymbolicLink()) found.push(inner);
    if (!kind?.isDirectory() || (inner !== '' && !enters(inner))) return;
    const entries = entriesOf(join(folder, inner));
    // A compiler's cache and a virtual environment say what they are, whatever they are called.
    if (inner !== '' && entries.some(({ name }) => name === 'CACHEDIR.TAG' || name === 'pyvenv.cfg')) return;
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1)))
      if (entry.name !== '.git' && !isClutter(entry.name)) visit(posix.join(inner, entry.name), entry);
  };
  visit(path, statOf(join(folder, path)));
  return found;
}

/** Those files of `walk` that match a pattern. It looks only where one can. */
export function walkMatching(folder: string, patterns: readonly string[]): string[] {
  const bases = searchBases(patterns);
  const enters = (path: string) => bases.some((base) => isWithin(path, base) || isWithin(base, path));
  return walk(folder, '', enters).filter(pathMatcher(patterns));
}

/** The path that a mistyped one most likely stands for. It is relative to `folder`, as `path` is. */
export function closestPath(folder: string, path: string): string | undefined {
  let found = '';
  for (const segment of path.split('/')) {
    const parent = join(folder, found);
    const name = statOf(parent)?.isDirectory() ? closestName(segment, readdirSync(parent)) : undefined;
    if (name === undefined) return undefined;
    found = posix.join(found, name);
  }
  return found === path ? undefined : found;
}
