import { accessSync, constants, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { codeOf } from '../core/errors';
import { isWithin, normalizePath } from '../core/paths';
import { pathInside, realPath, statOf } from '../storage/files';
import { readInstructions } from './instructions';
import { removeEmptyFolders } from './versions';

export const projectPlanFolder = '.claude/gauntlet-loop/plans';

const aboutOutput = /\b(outputs?|artifacts?|artefacts?|scratch|plans|generated (files|documents|docs))\b/i;
const prohibition = /\b(never|not|don't|avoid)\b/i;
/** Folders in which no plan is saved: those of source code, and those that a build empties. */
const unfit =
  /^(src|source|lib|app|apps|packages|pkg|cmd|internal|tests?|bin|node_modules|dist|build|out|target|\.git)$/i;
const catchAll = /^(misc|general|other|notes)$/i;

/** Where this project's plans are saved. It creates nothing. */
export function planFolder(folder: string): string {
  const documented = documentedOutputFolder(folder, readInstructions(folder) ?? '');
  const candidates = [documented, projectPlanFolder].flatMap((path) => (path ? [join(folder, path)] : []));
  return (
    candidates.find((path) => canCreateIn(folder, path)) ??
    join(homedir(), '.claude', 'gauntlet-loop', 'runs')
  );
}

/** Saves a plan, and calls `launch` with its path. If that fails, the new file is removed, so that a retry leaves no duplicate. */
export async function withSavedPlan<T>(
  folder: string,
  { title, planText }: { title: string; planText: string },
  launch: (planPath: string) => Promise<T>,
  target?: string,
): Promise<T> {
  const { path, isNew } = savePlan(folder, title, planText, target);
  try {
    return await launch(path);
  } catch (error) {
    const inner = pathInside(folder, path);
    if (isNew) rmSync(path, { force: true });
    if (isNew && inner !== undefined) removeEmptyFolders(folder, inner);
    throw error;
  }
}

/** Saves a plan that only its owner can read. It never overwrites a file, and reuses one with the same name and text. */
export function savePlan(
  folder: string,
  title: string,
  text: string,
  target = planFolder(folder),
): { path: string; isNew: boolean } {
  mkdirSync(target, { recursive: true });
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['plan'];
  const name = `${new Date().toISOString().slice(0, 10)}-${words.join('-').slice(0, 50).toWellFormed()}`;
  for (let number = 1; ; number++) {
    const path = join(target, `${name}${number === 1 ? '' : `-${number}`}.gauntlet.md`);
    try {
      writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
      return { path, isNew: true };
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      if (statOf(path)?.isFile() && readFileSync(path, 'utf8') === text) return { path, isNew: false };
    }
  }
}

/** The output folder's `plans` subfolder, else its catch-all subfolder, else the folder itself. */
function documentedOutputFolder(folder: string, instructions: string): string | undefined {
  const named = foldersNamedAsOutput(folder, instructions);
  const [root] = named;
  if (root === undefined) return undefined;
  // Subfolders are often listed by their bare names, below the folder that holds them.
  const inner = named.map((path) => (isWithin(path, root) || path.includes('/') ? path : `${root}/${path}`));
  return (
    inner.find((path) => posix.basename(path) === 'plans') ??
    (statOf(join(folder, root, 'plans'))?.isDirectory() ? `${root}/plans` : undefined) ??
    inner.find((path) => catchAll.test(posix.basename(path))) ??
    inner.filter((path) => isWithin(root, path)).sort((a, b) => a.length - b.length)[0]
  );
}

function foldersNamedAsOutput(folder: string, instructions: string): string[] {
  let underOutputHeading = false;
  let inOutputList = false;
  return instructions.split(/\r?\n/).flatMap((line) => {
    if (/^#+\s/.test(line)) underOutputHeading = aboutOutput.test(line);
    inOutputList = aboutOutput.test(line) || (inOutputList && /^\s*([-*+|]|$)/.test(line));
    if (!underOutputHeading && !inOutputList) return [];
    const allowed = line.split(prohibition)[0] ?? '';
    return [...allowed.matchAll(/`([\w./-]+)`|(?<=^|\s)([\w.-][\w./-]*\/)(?=$|[\s.,;:)])/g)].flatMap(
      (match) => {
        const written = match[1] ?? match[2] ?? '';
        const path = normalizePath(written);
        if (!path || unfit.test(path.split('/')[0] ?? '')) return [];
        return written.endsWith('/') || statOf(join(folder, path))?.isDirectory() ? [path] : [];
      },
    );
  });
}

function canCreateIn(folder: string, path: string): boolean {
  let existing = path;
  while (!statOf(existing) && existing !== dirname(existing)) existing = dirname(existing);
  try {
    accessSync(existing, constants.W_OK);
    const real = realPath(existing);
    return statOf(real)?.isDirectory() === true && pathInside(realPath(folder), real) !== undefined;
  } catch {
    return false;
  }
}
