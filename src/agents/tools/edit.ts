import * as z from 'zod';
import { replaceFile, sha256 } from '../../storage/files';
import { ToolError } from '../root';
import { encodeLike, type OpenedText, openText, withLineEndsOf } from './text-file';
import { defineTool } from './tool';

export const edit = defineTool(
  { name: 'edit', group: 'write' },
  'Replace one passage of a file. `old` must occur exactly once.',
  z.object({ path: z.string(), old: z.string().min(1), new: z.string() }),
  ({ path, old, new: replacement }, { root, temporaryFile, intent, declare }) => {
    const file = root.locate(path, 'write');
    const opened = openText(file, path);
    if (intent === sha256(opened.bytes)) return `Edited ${path}.`;

    const { start, end } = findOnce(opened.text, old, path);
    const bytes = splice(opened, start, end, withLineEndsOf(opened.text, replacement), path);
    declare(sha256(bytes));
    replaceFile(file, bytes, temporaryFile, opened.permissions);
    return `Edited ${path}.`;
  },
);

/** A model cannot see line ends, so the search is blind to them. */
function findOnce(text: string, passage: string, path: string) {
  const plain = text.replaceAll('\r\n', '\n');
  const wanted = passage.replace(/^\ufeff(?=[^])/, '').replaceAll('\r\n', '\n');
  const found = plain.indexOf(wanted);
  if (found === -1) {
    throw new ToolError(`\`old\` does not occur in "${path}". Read the file, and copy the passage exactly.`);
  }
  if (plain.includes(wanted, found + 1)) {
    throw new ToolError(`\`old\` occurs more than once in "${path}". Add lines around it to single one out.`);
  }
  const windowsLineEnds = [...text.matchAll(/\r\n/g)].map(({ index }, earlier) => index - earlier);
  const inText = (offset: number) => offset + windowsLineEnds.filter((lineEnd) => lineEnd < offset).length;
  return { start: inText(found), end: inText(found + wanted.length) };
}

/** Works on bytes, so that whatever the edit does not name stays as it is, even where it is not valid text. */
function splice(opened: OpenedText, start: number, end: number, replacement: string, path: string): Buffer {
  const { text, bytes, encoding, byteOrderMark } = opened;
  const byteOffset = (offset: number) => {
    if (encoding === 'windows-1252') return offset;
    const before = (byteOrderMark ? '\ufeff' : '') + text.slice(0, offset);
    return Buffer.byteLength(before, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  };
  const inserted = encodeLike({ ...opened, byteOrderMark: false }, replacement.replace(/^\ufeff/, ''), path);
  return Buffer.concat([bytes.subarray(0, byteOffset(start)), inserted, bytes.subarray(byteOffset(end))]);
}
