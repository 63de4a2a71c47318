import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { maxNesting } from '../limits';

/**
 * Finds the blocks of Markdown in time that grows only with its length. The parser's own time grows with the square of
 * the number of blocks, of their depth, and of the marks in a paragraph.
 */

const inline = [
  'attention',
  'autolink',
  'codeText',
  'htmlText',
  'labelStartImage',
  'labelStartLink',
  'labelEnd',
];
const blocksOnly = { extensions: [{ disable: { null: inline } }] };

/** How many lines are parsed at once. It takes more only for a single block that is longer. */
const linesAtOnce = { usual: 500, most: 4000 };

const widestMargin = maxNesting * 5;
const wideMargin = new RegExp(String.raw`^(?![- ]+$|[* ]+$)([ \t>*+\d.)-]{${widestMargin}}).`, 'gm');

/** The top-level blocks, each with its place in `text`. What is inside a line stays text, and a long list comes in parts. */
export function* blocksOf(text: string): Generator<RootContent> {
  // A letter ends a line's margin, so that what lies deeper is read as text.
  const source = text.replace(wideMargin, '$1x');
  let [from, line, lines] = [0, 1, linesAtOnce.usual];
  // Code or HTML that goes on from the last stretch. Its first line is put before the next.
  let open: RootContent | undefined;
  while (from < source.length) {
    const to = afterLines(source, from, lines);
    const opening = open
      ? source.slice(lineStart(source, open), afterLines(source, startOf(open).offset, 1))
      : '';
    const blocks = fromMarkdown(opening + source.slice(from, to), blocksOnly).children;
    for (const block of blocks) move(block, from - opening.length, line - (open ? 2 : 1));
    const [first, last] = [blocks[0], blocks.at(-1)];
    if (open?.position && first?.position) first.position.start = open.position.start;
    open = undefined;
    if (to === source.length) return yield* blocks;

    // The last block may go on, so the next stretch starts with it, or with the last entry if it is a list.
    const entry = last?.type === 'list' && last.children.length > 1 ? last.children.pop() : undefined;
    const unfinished = entry ?? last;
    if (unfinished && startOf(unfinished).line > line) {
      yield* entry ? blocks : blocks.slice(0, -1);
      [from, line, lines] = [lineStart(source, unfinished), startOf(unfinished).line, linesAtOnce.usual];
    } else if (last?.type === 'code' || last?.type === 'html') {
      yield* blocks.slice(0, -1);
      const isClosed = (last.position?.end.offset ?? 0) < to - 1 || closes(opening + source.slice(from, to));
      if (isClosed) yield last;
      else open = last;
      [from, line] = [to, line + lines];
    } else if (last && lines < linesAtOnce.most) {
      lines *= 2;
    } else {
      yield* blocks;
      [from, line, lines] = [to, line + lines, linesAtOnce.usual];
    }
  }
}

/** The line of the first list entry or quote in a block that lies too deep. */
export function tooDeepAt(node: Nodes, depth = 0): number | undefined {
  const own = depth + Number(node.type === 'listItem' || node.type === 'blockquote');
  if (own > maxNesting) return startOf(node).line;
  return 'children' in node
    ? node.children.map((child) => tooDeepAt(child, own)).find((line) => line !== undefined)
    : undefined;
}

/** Whether a further line would be outside the one block that this is. */
function closes(block: string): boolean {
  return fromMarkdown(`${block}x`, blocksOnly).children.length > 1;
}

function afterLines(text: string, from: number, lines: number): number {
  let end = from;
  for (let left = lines; left > 0 && end < text.length; left--)
    end = text.indexOf('\n', end) + 1 || text.length;
  return end;
}

function startOf({ position }: Nodes): { line: number; offset: number } {
  return { line: position?.start.line ?? 1, offset: position?.start.offset ?? 0 };
}

function lineStart(text: string, node: Nodes): number {
  return text.slice(0, startOf(node).offset).lastIndexOf('\n') + 1;
}

function move(node: Nodes, characters: number, lines: number): void {
  if (node.position) {
    const [start, end] = [node.position.start, node.position.end].map((point) => ({
      line: point.line + lines,
      column: point.column,
      offset: (point.offset ?? 0) + characters,
    }));
    if (start && end) node.position = { start, end };
  }
  if ('children' in node) for (const child of node.children) move(child, characters, lines);
}
