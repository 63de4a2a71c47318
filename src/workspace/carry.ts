import { constants, readdirSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, readlink, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix, relative } from 'node:path';
import { isGlob, pathMatcher } from '../core/paths';
import { escapeRegExp } from '../core/text/format';
import { pathInside, removeTree, statOf } from '../storage/files';
import { touchesGit } from './scope';
import { obstacleTo } from './versions';

/** Carried paths are what a copy needs but git ignores, such as `node_modules`. They are never committed. */

/** The paths that the plan's `carry` patterns match. The search enters neither a matched folder nor a link. */
export function findCarried(folder: string, patterns: readonly string[]): string[] {
  const matches = pathMatcher(patterns);
  const depth = Math.max(
    0,
    ...patterns.filter(isGlob).map((glob) => (glob.includes('**') ? 6 : glob.split('/').length)),
  );
  const search = (path: string, left: number): string[] => {
    if (path !== '' && matches(path)) return [path];
    if (left === 0 || !statOf(join(folder, path))?.isDirectory() || path.endsWith('node_modules')) return [];
    return readdirSync(join(folder, path)).flatMap((name) =>
      name === '.git' ? [] : search(posix.join(path, name), left - 1),
    );
  };
  const found = new Set([...patterns, ...search('', depth)]);
  return [...found].filter(
    (path) => !touchesGit(path) && obstacleTo(folder, path) === undefined && statOf(join(folder, path)),
  );
}

export interface Transfer {
  from: string;
  to: string;
  paths: readonly string[];
  skip?: (path: string) => boolean;
  /** The folder in which these files were made. Links and absolute paths into it are rewritten to point into `to`. */
  madeIn?: string;
}

/** Files in which installers write the absolute path of the project: launchers, and editable installs. */
const pinsPaths =
  /(^|\/)((bin|\.bin|Scripts)\/[^/]+|pyvenv\.cfg|direct_url\.json|__editable__[^/]*\.py|[^/]+\.(pth|egg-link))$/;
const longestShebang = 127;

/** Clones where the file system can, and otherwise copies. A hard link would let a command change the original. */
export async function carry(transfer: Transfer): Promise<void> {
  const { from, to, paths } = transfer;
  for (const path of paths.filter((carried) => obstacleTo(to, carried) === undefined)) {
    removeTree(join(to, path));
    await mkdir(dirname(join(to, path)), { recursive: true });
    const stats = statOf(join(from, path));
    if (stats) await carryEntry(transfer, path, stats);
  }
}

type Kind = Record<'isDirectory' | 'isFile' | 'isSymbolicLink', () => boolean>;

async function carryEntry(transfer: Transfer, path: string, kind: Kind): Promise<void> {
  const { from, to, skip, madeIn } = transfer;
  const [source, target] = [join(from, path), join(to, path)];
  if (skip?.(path)) return;
  if (kind.isDirectory()) {
    await mkdir(target);
    const entries = (await readdir(source, { withFileTypes: true })).filter(({ name }) => name !== '.git');
    await Promise.all(entries.map((entry) => carryEntry(transfer, `${path}/${entry.name}`, entry)));
  } else if (kind.isSymbolicLink()) {
    const link = await readlink(source);
    const inner = madeIn !== undefined && isAbsolute(link) ? pathInside(madeIn, link) : undefined;
    // Windows lets anyone link to a folder by a junction. Other systems ignore the type.
    const type = (await stat(source).catch(() => undefined))?.isFile() ? 'file' : 'junction';
    await symlink(
      inner === undefined ? link : relative(dirname(target), join(to, inner)) || '.',
      target,
      type,
    );
  } else if (kind.isFile()) {
    await copyFile(source, target, constants.COPYFILE_FICLONE);
    if (madeIn !== undefined && pinsPaths.test(path)) await repoint(target, madeIn, to);
  }
}

/** Rewrites the project's absolute path in a file, so that a copied virtual environment imports the copy's code. */
async function repoint(file: string, old: string, current: string): Promise<void> {
  if ((statOf(file)?.size ?? 0) > 2 ** 20) return;
  const bytes = await readFile(file);
  if (bytes.includes(0) || !bytes.includes(old)) return;
  const text = bytes.toString().replace(new RegExp(`${escapeRegExp(old)}(?![\\w.-])`, 'g'), () => current);
  const [shebang = '', interpreter = ''] =
    /^#!(\/.*\/python[\d.]*)$/m.exec(text.slice(0, text.indexOf('\n'))) ?? [];
  const unusable = shebang.length > longestShebang || /\s/.test(interpreter);
  // Both the shell and Python can read these lines. The shell hands the file to the interpreter beside it.
  const launcher = `#!/bin/sh\n'''exec' "$(dirname "$0")/${posix.basename(interpreter)}" "$0" "$@"\n' '''`;
  await writeFile(file, unusable ? launcher + text.slice(shebang.length) : text);
}
