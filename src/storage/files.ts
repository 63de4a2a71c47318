import { createHash, randomUUID } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { codeOf, messageOf, UserError } from '../core/errors';
import { truncate } from '../core/text/format';

/** Runs a file operation, and gives `undefined` if its path does not exist. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    if (codeOf(error) !== 'ENAMETOOLONG' || error instanceof UserError) throw error;
    const path = truncate(/'(.*)/.exec(messageOf(error))?.[1] ?? '', 160);
    const message = `A path is longer than this system allows: ${path} Shorten its names, or nest its folders less deeply.`;
    throw Object.assign(new UserError(message), { code: 'ENAMETOOLONG' });
  }
}

/** The value in a JSON file, or `undefined` if the file is missing, or was cut short, as by a power cut. */
export function readJson(path: string): unknown {
  const text = unlessMissing(() => readFileSync(path, 'utf8'));
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Describes a link itself, and not its target. */
export function statOf(path: string): Stats | undefined {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false }));
}

/**
 * The system's own name for a place. Unlike Node's, it settles letter case and Windows's short names, so that the
 * editor's `c:` and a terminal's `C:` are one folder.
 */
export function realPath(path: string): string {
  return realpathSync.native(path);
}

/** Windows refuses to move what another program has open, such as a virus scanner. That usually passes in a moment. */
export function rename(from: string, to: string): void {
  for (let waitMs = 5; ; waitMs *= 2) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      const mayPass = process.platform === 'win32' && /^E(PERM|ACCES|BUSY)$/.test(codeOf(error) ?? '');
      if (!mayPass || waitMs > 1000) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
}

/** Flushes a file, or a folder's list of names, to disk, so that it survives a power cut. */
export function flush(path: string): void {
  // Windows flushes only what is open for writing, and no folder.
  const isWindows = process.platform === 'win32';
  if (isWindows && statOf(path)?.isDirectory()) return;
  const file = openSync(path, isWindows ? 'r+' : 'r');
  try {
    fsyncSync(file);
  } catch (error) {
    // Some network file systems cannot flush.
    if (codeOf(error) !== 'EINVAL' && codeOf(error) !== 'ENOTSUP') throw error;
  } finally {
    closeSync(file);
  }
}

/** Writes a whole file or none of it, also across a power cut. `temporary` must be on the same file system. */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  temporary: string,
  mode?: number,
): void {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(temporary, { force: true });
  try {
    writeFileSync(temporary, content, { flag: 'wx', flush: true });
    if (mode !== undefined) chmodSync(temporary, mode);
    rename(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Creates a whole, owner-only file. Of several processes that try at once, exactly one gets `true`. */
export function createOnce(path: string, content: string): boolean {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(temporary, content, { mode: 0o600, flush: true });
    linkSync(temporary, path);
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** `path` relative to `folder`, with forward slashes. If it lies outside, `undefined`. */
export function pathInside(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? undefined : inner.split(sep).join('/');
}

export function isInsideAny(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => pathInside(folder, path) !== undefined);
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The bytes of all files under a path. It follows no link. */
export async function diskUse(path: string): Promise<number> {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let total = 0;
  for (const name of await readdir(path).catch(() => [])) total += await diskUse(join(path, name));
  return total;
}

/** Deletes a path with all that is under it, also folders that a command made read-only. It follows no link. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    prepareForRemoval(path);
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Like `removeTree`, but it lets other work run between folders, since a large tree takes many seconds. */
export async function removeTreeGradually(path: string): Promise<void> {
  const entries = statOf(path)?.isDirectory()
    ? await readdir(path, { withFileTypes: true }).catch(() => [])
    : [];
  // What fails further down, as past the longest possible path, may still go with its parent.
  for (const entry of entries)
    if (entry.isDirectory()) await removeTreeGradually(join(path, entry.name)).catch(() => undefined);
  removeTree(path);
}

/** Makes a tree writable, and moves its deep folders to the top, since they may lie beyond the longest possible path. */
function prepareForRemoval(top: string): void {
  const folders = statOf(top)?.isDirectory() ? [top] : [];
  for (const found of folders) {
    chmodSync(found, 0o700);
    const folder = found.length - top.length > 300 ? join(top, randomUUID()) : found;
    if (folder !== found) renameSync(found, folder);
    for (const entry of readdirSync(folder, { withFileTypes: true }))
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
  }
}

export function makeWritable(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeWritable(join(path, name));
}

/** Makes a folder appear with all of its files, or not at all. One that is already there stays as it is. */
export function writeWhole(folder: string, write: (draft: string) => void): void {
  const draft = `${folder}.${randomUUID()}`;
  try {
    write(draft);
    if (!statOf(folder)) rename(draft, folder);
  } finally {
    removeTree(draft);
  }
}
