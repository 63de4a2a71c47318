import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { messageOf, UserError } from '../../core/errors';
import {
  largestFileMb,
  largestReferenceMb,
  largestReferenceTextMb,
  maxReferenceFiles,
  megabyte,
} from '../../core/limits';
import { isDataPath, isImagePath, isProsePath, isVideoPath } from '../../core/media/presentation';
import { normalizePath } from '../../core/paths';
import { count } from '../../core/text/format';
import { pathInside, realPath, statOf } from '../../storage/files';
import { findOnPath } from '../../storage/programs';
import { closestPath, listProject } from '../../workspace/listing';
import { looksSecret } from '../../workspace/scope';
import type { Still } from '../browser/stills';
import type { TextFile } from '../exhibit';
import { isDocumentPath, isHtmlPath, isPdfPath, readDocument } from '../documents';
import { describeLoss } from '../documents/converted';
import { download } from './download';

/** A reference as it was found, before it is put into any medium. */
export interface Source {
  location: string;
  /** A page at an address, a route of the user's own site, files, or a program that is installed. */
  kind: 'site' | 'route' | 'files' | 'installed';
  /** Its text files, with documents converted to Markdown. A lone file has its own name as its path. */
  texts: TextFile[];
  /** Images, videos, and the pages of scans. */
  stills: Still[];
  /** Its PDFs as they are, for showing their pages. */
  pdfs: Still[];
  /** The other files, each with the reason. */
  unused: string[];
  /** Sentences on the documents that could not be read. */
  unreadable: string[];
  /** Sentences on what `texts` lacks of the documents that were converted. */
  losses: string[];
  /** Where it lies on disk, with links resolved. */
  place: { path: string; isFolder: boolean; isExecutable: boolean } | null;
  /** Where it lies in the workspace folder, under each of its names. Empty if it is outside. */
  innerPaths: string[];
}

/** Where agents who may read the reference find it, if it has no place in the workspace folder. */
export const sharedReferenceFolder = '.gauntlet-reference';

/** Whether a file is prose or a document. A name with no extension, such as README, counts too. */
const isWritten = (path: string) => isProsePath(path) || isDocumentPath(path) || /(^|\/)[^./]+$/.test(path);

export function isAddress(location: string): boolean {
  return /^(https?:\/\/|route:)/i.test(location);
}

/** Where a reference lies on disk, as it was named and with links resolved. */
export function locateReference(
  folder: string,
  location: string,
): { named: string; real: string } | undefined {
  const named = resolve(folder, location.replace(/^~(?=[\\/])/, homedir()).replaceAll('\\', '/'));
  return existsSync(named) ? { named, real: realPath(named) } : undefined;
}

/** A question that names what a reference that does not exist may have been meant as. */
export function guessReference(folder: string, location: string): string | undefined {
  const isLocal = /^(localhost|[\d.]{7,15}|\[::1\])(:\d+)?(\/\S*)?$|^[\w.-]+:\d+(\/\S*)?$/i.test(location);
  const isSite =
    /^www\.\S+$|^([\w-]+\.)+(com|org|net|io|dev|app|ai|co|edu|gov)(\/\S*)?$|^([\w-]+\.)+[a-z]{2,}\/\S*$/i.test(
      location,
    );
  const guess =
    closestPath(folder, normalizePath(location) ?? '') ??
    (isLocal ? `http://${location}` : isSite ? `https://${location}` : undefined);
  return guess && `Did you mean ${guess}?`;
}

/** Reads the reference that a plan names. `folder` is the workspace folder, with links resolved. */
export async function openSource(folder: string, location: string, stopped?: AbortSignal): Promise<Source> {
  const source: Source = {
    location,
    kind: 'files',
    texts: [],
    stills: [],
    pdfs: [],
    unused: [],
    unreadable: [],
    losses: [],
    place: null,
    innerPaths: [],
  };
  if (/^route:/i.test(location)) {
    if (!/^route:\/(?!\/)/i.test(location))
      throw new UserError(`"${location}" is not a route. Write it as route:/path.`);
    return { ...source, kind: 'route' };
  }
  if (isAddress(location)) {
    const file = await download(location, stopped);
    if (!file) return { ...source, kind: 'site' };
    await addFile(source, file.path, () => file.bytes);
    return source;
  }

  const found = locateReference(folder, location);
  if (!found && /^[\w.+-]+$/.test(location) && findOnPath(location)) return { ...source, kind: 'installed' };
  if (!found)
    throw new UserError(
      `The reference "${location}" does not exist. ${guessReference(folder, location) ?? 'Name a file, a folder or an address.'}`,
    );
  const { named, real } = found;
  if (pathInside(real, folder) !== undefined)
    throw new UserError(
      `The reference "${location}" holds the whole workspace folder. Name something narrower.`,
    );
  const stats = statSync(real);
  source.place = {
    path: real,
    isFolder: stats.isDirectory(),
    isExecutable: stats.isFile() && (stats.mode & 0o100) !== 0,
  };
  source.innerPaths = [...new Set([named, real].flatMap((path) => pathInside(folder, path) ?? []))];

  const paths = stats.isDirectory() ? await listProject(real) : [basename(real)];
  const fileOf = (path: string) => (stats.isDirectory() ? join(real, path) : real);
  const excess = (what: string) =>
    new UserError(`The reference "${location}" has more than ${what}. Name the part that matters.`);
  if (paths.length > maxReferenceFiles) throw excess(`${maxReferenceFiles} files`);
  const sizes = paths
    .map((path) => statOf(fileOf(path))?.size ?? 0)
    .filter((size) => size <= largestFileMb * megabyte);
  if (sizes.reduce((sum, size) => sum + size, 0) > largestReferenceMb * megabyte)
    throw excess(`${largestReferenceMb} MB of files`);
  for (const path of paths) {
    stopped?.throwIfAborted();
    await addFile(source, path, () => readBytes(fileOf(path), path));
    if (source.texts.reduce((sum, { text }) => sum + text.length, 0) > largestReferenceTextMb * megabyte)
      throw excess(`${largestReferenceTextMb} MB of text`);
  }
  return source;
}

function readBytes(file: string, path: string): Uint8Array {
  const stats = statOf(file);
  if (looksSecret(path)) throw new UserError('may hold secrets');
  if (!stats?.isFile()) throw new UserError('not a regular file');
  if (stats.size > largestFileMb * megabyte) throw new UserError(`larger than ${largestFileMb} MB`);
  return readFileSync(file);
}

async function addFile(source: Source, path: string, read: () => Uint8Array): Promise<void> {
  try {
    const bytes = read();
    if (isImagePath(path) || isVideoPath(path)) return void source.stills.push({ path, bytes });
    const converted = await readDocument(path, bytes);
    const { text, pictures = 0, pages } = converted;
    if (text === undefined && !pages) throw new UserError('neither text nor an image');
    if (text !== undefined) source.texts.push({ path: isDocumentPath(path) ? `${path}.md` : path, text });
    else
      for (let page = 1; page <= (pages?.total ?? 0); page++)
        source.stills.push({ path: `${path}/page${page}.png`, bytes, page });
    if (isPdfPath(path)) source.pdfs.push({ path, bytes });
    const loss = describeLoss(converted);
    if (loss) source.losses.push(`${path} in the reference ${loss}`);
    else if (pictures > 0)
      source.unused.push(`${count(pictures, 'picture')} in ${path} (not part of the text)`);
  } catch (error) {
    source.unused.push(`${path} in the reference (${messageOf(error)})`);
    if (isWritten(path) && path.includes('.') && !looksSecret(path))
      source.unreadable.push(`${path} in the reference is left out (${messageOf(error)}).`);
  }
}

/**
 * What a reference has in it. `site` is a page at an address and `route` one of the user's own. `executable` is itself a
 * program, and `runnable` is code on disk that a command could start.
 */
export type Content =
  'site' | 'route' | 'executable' | 'html' | 'code' | 'runnable' | 'prose' | 'pdf' | 'images';

/** The kinds of content that a reference has, with the most characteristic first. */
export function contentsOf({ kind, texts, stills, pdfs, place }: Source): Content[] {
  if (kind !== 'files') return [kind === 'installed' ? 'executable' : kind];
  const paths = texts.filter(({ text }) => text.trim() !== '').map(({ path }) => path);
  const isProgram =
    place?.isExecutable === true &&
    !paths.some((path) => /\.\w+$/.test(path) && (isWritten(path) || isHtmlPath(path) || isDataPath(path))) &&
    stills.length === 0;
  const hasCode = paths.some((path) => !isWritten(path) && !isHtmlPath(path));
  const found: [Content, boolean][] = [
    ['executable', isProgram],
    ['html', paths.some(isHtmlPath)],
    ['code', hasCode || (isProgram && paths.length > 0)],
    ['runnable', hasCode && place !== null && (place.isFolder || !paths.every(isDataPath))],
    ['prose', paths.some(isWritten)],
    ['pdf', pdfs.length > 0],
    ['images', stills.length > 0],
  ];
  return found.flatMap(([content, applies]) => (applies ? content : []));
}
