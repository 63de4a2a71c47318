import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../core/errors';
import { largestPlanKb } from '../../core/limits';
import { decodeText } from '../../storage/encoding';

const causes: Partial<Record<string, string>> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** A plan, or a file that goes into one, in whichever encoding it was saved. `what` names it in a refusal. */
export function readPlanText(path: string, what: string): string {
  let bytes;
  try {
    bytes = readUpTo(path, largestPlanKb * 1000);
  } catch (error) {
    throw new UserError(`Cannot read ${what}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  }
  if (!bytes) throw new UserError(`Cannot read ${what}: it is over ${largestPlanKb} KB.`);
  const decoded = decodeText(bytes);
  if (!decoded) throw new UserError(`Cannot read ${what}: it is not a text file. Save it as Markdown.`);
  return decoded.text;
}

/** `undefined` if there is more. It counts what it reads, since a pipe has no size to ask for. */
function readUpTo(path: string, most: number): Buffer | undefined {
  const [file, buffer] = [openSync(path, 'r'), Buffer.alloc(most + 1)];
  try {
    for (let size = 0; size <= most;) {
      const added = readSync(file, buffer, size, buffer.length - size, null);
      if (added === 0) return buffer.subarray(0, size);
      size += added;
    }
    return undefined;
  } finally {
    closeSync(file);
  }
}
