import type { Line } from './pdf-order';

/** Rebuilds headings, paragraphs, lists and code from the lines of a PDF. */

/** Drops page numbers, and lines that stand alike in the margin of many pages. On a lone page, small print in its margin. */
export function withoutFurniture(pages: readonly Line[][]): Line[][] {
  // A number that goes up by one from page to page counts as the same.
  const shapesOf = ({ text, y }: Line, page: number) =>
    [
      text,
      ...[...text.matchAll(/\d+/g)].map(
        ({ 0: digits, index }) =>
          `${text.slice(0, index)}#${Number(digits) - page}${text.slice(index + digits.length)}`,
      ),
    ].map((shape) => `${Math.round(y / 4)} ${shape}`);
  const counts = new Map<string, number>();
  pages.forEach((lines, page) => {
    for (const shape of new Set(lines.flatMap((line) => (line.isInMargin ? shapesOf(line, page) : []))))
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
  });
  const body = bodySize(pages.flat());
  // Two numbers can keep step with their pages by chance.
  const fewestNumbered = pages.length > 2 ? 3 : 2;
  const isFurniture = (line: Line, page: number) =>
    /^(page )?[-–]? ?\d+ ?[-–]?( ?(of|\/) ?\d+)?$/i.test(line.text) ||
    (pages.length === 1 && line.size < body * 0.7 && line.text.length < 80) ||
    (line.size < body * 1.15 &&
      shapesOf(line, page).some(
        (shape, isNumbered) =>
          (counts.get(shape) ?? 0) >= Math.max(isNumbered ? fewestNumbered : 2, pages.length * 0.4),
      ));
  return pages.map((lines, page) => {
    const isApart = (line: Line) =>
      lines.every((other) => other.isInMargin || Math.abs(other.y - line.y) > 1.8 * line.size);
    return lines.filter((line) => !(line.isInMargin && isApart(line) && isFurniture(line, page)));
  });
}

/** The size in which most of the text is set. */
function bodySize(lines: readonly Line[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of lines)
    lengths.set(Math.round(size), (lengths.get(Math.round(size)) ?? 0) + text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

const unspaced = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\uff01-\uff1f]`;
/** A line end inside a script that puts no spaces between its words. */
const unspacedBreak = new RegExp(`(?<=${unspaced})\n(?=${unspaced})`, 'gu');

export function toMarkdown(lines: readonly Line[]): string {
  const body = bodySize(lines);
  const headingSizes = [...new Set(lines.map(({ size }) => Math.round(size)))]
    .filter((size) => size >= body * 1.15)
    .sort((a, b) => b - a);
  const bullet = /^[•◦▪‣●–*-]\s*(?=\S)/;
  const blocks: Line[][] = [];
  for (const line of lines) {
    const above = blocks.at(-1)?.at(-1);
    const alike = above?.monospaced === line.monospaced && Math.round(above.size) === Math.round(line.size);
    // A line that is higher up than the last starts a page or a column.
    const follows =
      above &&
      (above.y > line.y + 1 ? above.y - line.y < line.size * 1.6 : !/[.!?:。！？]$/.test(above.text));
    const startsEntry = !line.monospaced && (bullet.test(line.text) || /^\d+[.)]\s/.test(line.text));
    const isTableRow = [line, above].some((each) => each?.text.includes(' | '));
    const endedEarly = above && !above.monospaced && above.size < body * 1.15 && above.width < above.size * 6;
    if (alike && follows && !startsEntry && !isTableRow && !endedEarly) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  const print = (block: Line[]) => {
    const text = block.map((line) => line.text).join('\n');
    if (block[0]?.monospaced) return `\`\`\`\n${text}\n\`\`\``;
    const joined = text
      .replace(/(?<=\p{Ll})[-\u00ad\u2010]\n(?=\p{Ll})/gu, '')
      .replace(unspacedBreak, '')
      .replaceAll('\n', ' ');
    const depth = headingSizes.indexOf(Math.round(block[0]?.size ?? 0)) + 1;
    return depth > 0 ? `${'#'.repeat(Math.min(depth, 4))} ${joined}` : joined.replace(bullet, '- ');
  };
  return blocks
    .map(print)
    .join('\n\n')
    .replace(/^((?:-|\d+[.)]) .*)\n\n(?=(?:-|\d+[.)]) )/gm, '$1\n')
    .replace(/( \| .*)\n\n(?=.* \| )/g, '$1\n');
}
