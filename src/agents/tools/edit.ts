import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { count, truncate } from '../../core/text/format';
import { replaceFile, sha256 } from '../../storage/files';
import { cellsOf, withCells } from '../notebook';
import { ToolError } from '../root';
import { encodeLike, numbered, type OpenedText, openText, withLineEndsOf } from './text-file';
import { defineTool } from './tool';

interface Span {
  start: number;
  end: number;
}

export const edit = defineTool(
  { name: 'edit', group: 'write' },
  'Replace a passage of a file. `old` must occur exactly once, unless `all` is true.',
  z.object({ path: z.string(), old: z.string().min(1), new: z.string(), all: z.boolean().nullish() }),
  ({ path, old, new: replacement, all }, { root, temporaryFile, intent, declare }) => {
    const file = root.locate(path, 'write');
    const opened = openText(file, path);
    if (intent === sha256(opened.bytes)) return `Edited ${path}.`;

    const cells = cellsOf(path, opened.text);
    const spans = find(cells ?? opened.text, old, path, all ?? false);
    const bytes =
      cells === undefined
        ? splice(opened, spans, withLineEndsOf(opened.text, replacement), path)
        : encodeLike(
            opened,
            withCells(
              opened.text,
              between(spans, cells.length)
                .map(({ start, end }) => cells.slice(start, end))
                .join(replacement),
            ),
            path,
          );
    declare(sha256(bytes));
    replaceFile(file, bytes, temporaryFile, opened.permissions);
    return `Edited ${path}${all ? ` in ${count(spans.length, 'place')}` : ''}.`;
  },
);

/** A model cannot see line ends, so the search is blind to them. */
function find(text: string, passage: string, path: string, all: boolean): Span[] {
  const plain = text.replaceAll('\r\n', '\n');
  const wanted = passage.replace(/^\ufeff(?=[^])/, '').replaceAll('\r\n', '\n');
  const found: number[] = [];
  for (
    let at = plain.indexOf(wanted);
    at !== -1 && (all || found.length < 2);
    at = plain.indexOf(wanted, at + (all ? wanted.length : 1))
  )
    found.push(at);
  if (found.length === 0)
    throw new ToolError(`\`old\` does not occur in "${path}". ${describeNearest(plain, wanted)}`);
  if (found.length > 1 && !all)
    throw new ToolError(
      `\`old\` occurs more than once in "${path}". Add lines around it to single one out, or set \`all\`.`,
    );
  const windowsLineEnds = [...text.matchAll(/\r\n/g)].map(({ index }, earlier) => index - earlier);
  const inText = (offset: number) => offset + windowsLineEnds.filter((lineEnd) => lineEnd < offset).length;
  return found.map((at) => ({ start: inText(at), end: inText(at + wanted.length) }));
}

/** Shows the lines that were most likely meant: the same but for white space, or else those most like the passage's longest line. */
function describeNearest(text: string, passage: string): string {
  const squeezed = (words: string) => words.replace(/\s+/g, '');
  const [lines, wanted] = [text.split('\n'), passage.trim().split('\n')];
  const show = (first: number, length: number) =>
    truncate(numbered(lines.slice(first, first + length), first + 1), 4000);
  const at = squeezed(passage) === '' ? -1 : squeezed(text).indexOf(squeezed(passage));
  if (at !== -1) {
    let passed = 0;
    const ends = lines.map((line) => (passed += squeezed(line).length));
    const [first, last] = [
      ends.findIndex((end) => end > at),
      ends.findIndex((end) => end >= at + squeezed(passage).length),
    ];
    return `It differs only in white space from:\n${show(first, last - first + 1)}`;
  }
  const longest = wanted.reduce((most, line) => (line.trim().length > most.trim().length ? line : most));
  const key = longest.trim().slice(0, 200);
  const distances = lines.slice(0, 50_000).map((line) => distance(key, line.trim().slice(0, 200)));
  const least = Math.min(...distances);
  return least < key.length / 2
    ? `The nearest text is:\n${show(Math.max(0, distances.indexOf(least) - wanted.indexOf(longest)), wanted.length)}`
    : 'Read the file, and copy the passage exactly.';
}

/** The stretches before, between and after the spans. */
function between(spans: readonly Span[], length: number): Span[] {
  return [...spans, { start: length }].map(({ start }, index) => ({
    start: spans[index - 1]?.end ?? 0,
    end: start,
  }));
}

/** Works on bytes, so that whatever the edit does not name stays as it is, even where it is not valid text. */
function splice(opened: OpenedText, spans: readonly Span[], replacement: string, path: string): Buffer {
  const { text, bytes, encoding, byteOrderMark } = opened;
  const byteOffset = (offset: number) => {
    if (encoding === 'windows-1252') return offset;
    const before = (byteOrderMark ? '\ufeff' : '') + text.slice(0, offset);
    return Buffer.byteLength(before, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  };
  const inserted = encodeLike({ ...opened, byteOrderMark: false }, replacement.replace(/^\ufeff/, ''), path);
  const inBytes = spans.map(({ start, end }) => ({ start: byteOffset(start), end: byteOffset(end) }));
  return Buffer.concat(
    between(inBytes, bytes.length).flatMap(({ start, end }, index) => [
      ...(index > 0 ? [inserted] : []),
      bytes.subarray(start, end),
    ]),
  );
}
