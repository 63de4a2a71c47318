import { readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../../core/errors';
import { largestPlanKb } from '../../core/plan/document';
import { decodeText } from '../../storage/encoding';

const causes: Partial<Record<string, string>> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

/** A plan, or a file that goes into one, in whichever encoding it was saved. `what` names it in a refusal. */
export function readPlanText(path: string, what: string): string {
  let bytes;
  try {
    bytes = statSync(path).size > largestPlanKb * 1000 ? undefined : readFileSync(path);
  } catch (error) {
    throw new UserError(`Cannot read ${what}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  }
  if (!bytes) throw new UserError(`Cannot read ${what}: it is over ${largestPlanKb} KB.`);
  const decoded = decodeText(bytes);
  if (!decoded) throw new UserError(`Cannot read ${what}: it is not a text file. Save it as Markdown.`);
  return decoded.text;
}
