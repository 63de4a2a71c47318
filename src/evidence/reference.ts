import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../core/encoding';
import { messageOf, UserError } from '../core/errors';
import { pathInside, statOf } from '../storage/files';
import { listProject, walk } from '../workspace/listing';
import { looksSecret } from '../workspace/scope';

export interface TextFile {
  path: string;
  text: string;
}

export interface Reference {
  /** Its text files. A lone file has its own name as its path. */
  files: TextFile[];
  isFolder: boolean;
  /** The other files, each with the reason. */
  unused: string[];
  /** Where it lies in the workspace folder, under each of its names. Empty if it is outside. */
  innerPaths: string[];
}

/** Where agents who may read the reference find it, if it has no place in the workspace folder. */
export const sharedReferenceFolder = '.gauntlet-reference';

/** More than this does not fit in a judge's context beside the build. */
const largestReferenceKb = 1500;

export function isAddress(location: string): boolean {
  return /^(https?:\/\/|route:)/i.test(location);
}

/** Where a reference lies on disk, as it was named and with links resolved. */
export function locateReference(
  folder: string,
  location: string,
): { named: string; real: string } | undefined {
  const named = resolve(folder, location.replace(/^~(?=[\\/])/, homedir()).replaceAll('\\', '/'));
  return existsSync(named) ? { named, real: realpathSync(named) } : undefined;
}

/** Reads the reference that a plan names. `folder` is the workspace folder, with links resolved. */
export async function readReference(folder: string, location: string): Promise<Reference> {
  if (isAddress(location)) return { files: [], isFolder: false, unused: [], innerPaths: [] };
  const place = locateReference(folder, location);
  if (!place) {
    throw new UserError(`The reference "${location}" does not exist. Name a file or folder on this machine.`);
  }
  const { named, real } = place;
  if (pathInside(real, folder) !== undefined) {
    throw new UserError(
      `The reference "${location}" holds the whole workspace folder. Name something narrower.`,
    );
  }
  const isFolder = statSync(real).isDirectory();
  const innerPaths = [...new Set([named, real].flatMap((path) => pathInside(folder, path) ?? []))];
  const reference: Reference = { files: [], isFolder, unused: [], innerPaths };

  let room = largestReferenceKb * 1000;
  for (const path of isFolder ? await listProject(real) : [basename(real)]) {
    const read = readText(isFolder ? join(real, path) : real, path);
    if ('unused' in read) reference.unused.push(`${path} in the reference (${read.unused})`);
    else reference.files.push({ path, text: read.text });
    room -= 'text' in read ? read.text.length : 0;
    if (room < 0) {
      const limit = `${largestReferenceKb} KB of text`;
      throw new UserError(`The reference "${location}" has more than ${limit}. Name the part that matters.`);
    }
  }
  return reference;
}

function readText(file: string, path: string): { text: string } | { unused: string } {
  if (looksSecret(path)) return { unused: 'may hold secrets' };
  const stats = statOf(file);
  if (!stats?.isFile()) return { unused: 'not a regular file' };
  if (stats.size > 50 * 2 ** 20) return { unused: 'too large' };
  try {
    return decodeText(readFileSync(file)) ?? { unused: 'not text' };
  } catch (error) {
    return { unused: messageOf(error) };
  }
}

/** Why the panel could not be shown this reference beside a text or code deliverable, if it could not. */
export function whyNotComparable(reference: Reference, location: string): string | undefined {
  if (isAddress(location))
    return `The reference "${location}" is an address, and the panel compares files on disk.`;
  if (reference.files.some(({ text }) => text.trim() !== '')) return undefined;
  const unused =
    reference.unused.length > 0 ? ` Not usable: ${reference.unused.slice(0, 3).join(', ')}.` : '';
  return `The reference "${location}" has no text to show the panel.${unused}`;
}

export function writeTextFiles(folder: string, files: readonly TextFile[]): void {
  mkdirSync(folder, { recursive: true });
  for (const { path, text } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function readTextFiles(folder: string): TextFile[] {
  return walk(folder).map((path) => ({ path, text: readFileSync(join(folder, path), 'utf8') }));
}
