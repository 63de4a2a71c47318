import { type DecodedText, decodeText } from '../../storage/encoding';
import { statOf } from '../../storage/files';
import { noSuchFile, readWithinLimit, ToolError } from '../root';

export interface OpenedText extends DecodedText {
  bytes: Buffer;
  permissions: number;
}

export function openText(file: string, path: string): OpenedText {
  const stats = statOf(file);
  if (stats?.isDirectory()) throw new ToolError(`"${path}" is a folder. Use list to see its files.`);
  if (!stats?.isFile()) throw noSuchFile(path);
  const bytes = readWithinLimit(file, path);
  const decoded = decodeText(bytes);
  if (!decoded) throw new ToolError(`"${path}" is a binary file of ${bytes.length} bytes, not text.`);
  return { ...decoded, bytes, permissions: stats.mode & 0o777 };
}

/** Gives new text the line ends that most of the file has. */
export function withLineEndsOf(original: string, text: string): string {
  const windows = (original.match(/\r\n/g)?.length ?? 0) * 2 > (original.match(/\n/g)?.length ?? 0);
  return windows ? text.replace(/\r?\n/g, '\r\n') : text;
}

/** Encodes text as the file that it replaces was encoded. */
export function encodeLike({ encoding, byteOrderMark }: DecodedText, text: string, path: string): Buffer {
  const marked = byteOrderMark ? `\ufeff${text.replace(/^\ufeff/, '')}` : text;
  if (encoding === 'utf-8') return Buffer.from(marked);
  if (encoding === 'utf-16le') return Buffer.from(marked, 'utf16le');
  if (encoding === 'utf-16be') return Buffer.from(marked, 'utf16le').swap16();

  // The encoding is only a guess, so nothing is written whose bytes depend on it being right.
  if (/^\p{ASCII}*$/u.test(text)) return Buffer.from(text);
  throw new ToolError(
    `"${path}" is in a legacy encoding, so you can only add ASCII to it. To make it UTF-8, delete it and write it anew.`,
  );
}

export function numbered(lines: readonly string[], first = 1): string {
  return lines.map((line, index) => `${first + index}\t${line}`).join('\n');
}
