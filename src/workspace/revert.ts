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

export async function planReversal(
  repository: Repository,
  folder: string,
  done: readonly Edit[],
): Promise<Reversal> {
  const reversal: Reversal = { edits: [], spared: [], displaced: [] };
  const onDisk = versionsOnDisk(
    folder,
    done.map(({ path }) => path),
  );
  for (const edit of done) {
    const { path, before, after, mode } = edit;
    const current = onDisk(path);
    const resolved = await undoResolution(repository, edit, current);
    const { merged, clean } = resolved ?? (await mergeVersions(repository, after, current, before));
    if (!clean) reversal.spared.push(path);
    else if (!sameVersion(merged, current))
      reversal.edits.push({ path, before: current, after: merged, mode });
    const displaced = resolved ? current : clean ? null : before;
    if (displaced) reversal.displaced.push({ path, version: displaced });
  }
  return reversal;
}

/**
 * For a file that got conflict markers and has been edited since. However the user resolved those places, they go back
 * to what the user had. Edits elsewhere in the file stay.
 */
async function undoResolution(repository: Repository, { before, after }: Edit, current: Version) {
  if (!before || !after || !current || sameVersion(current, after) || sameVersion(current, before))
    return undefined;
  const between = after.content.toString('latin1').split(conflictBlock);
  if (between.length <= before.content.toString('latin1').split(conflictBlock).length) return undefined;
  if (isMadeOf(current.content.toString('latin1'), between)) return { merged: before, clean: true };
  const base = { ...after, content: Buffer.from(between.join('<<<<<<< conflict >>>>>>>\n'), 'latin1') };
  const { merged } = await mergeVersions(repository, base, current, before, 'theirs');
  return { merged: merged ?? before, clean: true };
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

export function keepDisplaced(folder: string, { displaced }: Reversal): void {
  for (const { path, version } of displaced)
    replaceFile(join(folder, path), version.content, join(folder, '.writing'), 0o600);
}
