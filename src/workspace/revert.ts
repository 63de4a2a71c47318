import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../storage/files';
import type { Repository } from './repository';
import { type Edit, mergeVersions } from './three-way';
import { sameVersion, type Version, versionsOnDisk } from './versions';

/** Works out how to take edits back out of a folder in which the user may have worked since. It writes nothing there. */

export interface Reversal {
  edits: Edit[];
  /** Files in which a later edit is in the way, and that stay as they are. */
  spared: string[];
  /** Versions that the folder will not hold afterwards, and that the user may still want. */
  displaced: { path: string; version: NonNullable<Version> }[];
}

const conflictBlock = /^<{7} yours\r?\n[^]*?^>{7} build\r?(?:\n|$)/gm;

/** `mayBeResolved` means that all edits were written, so the user may since have resolved conflict markers in them. */
export async function planReversal(
  repository: Repository,
  folder: string,
  done: readonly Edit[],
  mayBeResolved: boolean,
): Promise<Reversal> {
  const reversal: Reversal = { edits: [], spared: [], displaced: [] };
  const onDisk = versionsOnDisk(
    folder,
    done.map(({ path }) => path),
  );
  for (const edit of done) {
    const { path, before, after, mode } = edit;
    const current = onDisk(path);
    const unresolved = mayBeResolved ? await withMarkersAgain(repository, edit, current) : current;
    const { merged, clean } = await mergeVersions(repository, after, unresolved, before);
    if (!clean) reversal.spared.push(path);
    else if (!sameVersion(merged, current))
      reversal.edits.push({ path, before: current, after: merged, mode });
    const displaced = !clean ? before : unresolved === current ? null : current;
    if (displaced) reversal.displaced.push({ path, version: displaced });
  }
  return reversal;
}

/**
 * Undoes the user's resolution of the conflict markers that an edit wrote, and keeps their other changes to the file. A
 * file that got no markers is returned unchanged.
 */
async function withMarkersAgain(
  repository: Repository,
  { before, after }: Edit,
  current: Version,
): Promise<Version> {
  if (!before || !after || !current || sameVersion(current, after) || sameVersion(current, before))
    return current;
  const between = after.content.toString('latin1').split(conflictBlock);
  if (between.length <= before.content.toString('latin1').split(conflictBlock).length) return current;
  if (isMadeOf(current.content.toString('latin1'), between)) return after;
  const base = { ...after, content: Buffer.from(between.join('<<<<<<< conflict >>>>>>>\n'), 'latin1') };
  return (await mergeVersions(repository, base, current, after, 'theirs')).merged ?? current;
}

/** Whether a text is these parts in order, with anything between them. */
function isMadeOf(text: string, [first = '', ...rest]: readonly string[]): boolean {
  const last = rest.pop() ?? '';
  let offset = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, offset);
    if (found === -1) return false;
    offset = found + part.length;
  }
  return text.startsWith(first) && text.slice(offset).endsWith(last);
}

/** Stores the displaced versions in a folder, and gives that folder if there are any. */
export function keepDisplaced(folder: string, { displaced }: Reversal): string | undefined {
  if (displaced.length === 0) return undefined;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const { path, version } of displaced)
    replaceFile(join(folder, path), version.content, join(folder, '.writing'), 0o600);
  return folder;
}
