import { statfsSync } from 'node:fs';
import { messageOf, UserError } from '../core/errors';
import { unlessMissing } from './files';

/** More than the largest file that a run copies. */
const littleSpaceBytes = 64 * 2 ** 20;

export function isDiskFull(error: unknown): boolean {
  return /\b(ENOSPC|EDQUOT)\b|no space left on device|disk quota exceeded|out of diskspace/i.test(
    messageOf(error),
  );
}

/** A full disk as a `UserError` that names it, and any other error as it is. `place` is where Gauntlet mostly writes. */
export function explainFullDisk(error: unknown, place: string): unknown {
  if (error instanceof UserError || !(isDiskFull(error) || gitRanOutOfSpace(error, place))) return error;
  const path =
    error instanceof Error && 'path' in error && typeof error.path === 'string' ? error.path : place;
  const full = path.startsWith(place) ? place : path;
  return new UserError(`The disk is full: the one that holds ${full}. Free some space to go on.`, {
    cause: error,
  });
}

/** Git often says only that it could not write, and has deleted what it wrote by then. */
function gitRanOutOfSpace(error: unknown, place: string): boolean {
  if (!/^git \S+ failed:[^]*\b(write|writing|create|close)\b/i.test(messageOf(error))) return false;
  const disk = unlessMissing(() => statfsSync(place));
  return disk !== undefined && disk.bavail * disk.bsize < littleSpaceBytes;
}
