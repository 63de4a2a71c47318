/** Puts the words of a PDF's page in reading order. A PDF says only where each stands, and may draw them in any order. */

/** A run of letters on a baseline. `y` grows upwards. */
export interface Span {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  monospaced: boolean;
  /** Whether it stands near the top or the bottom of the page. */
  isInMargin?: boolean;
  /** By how many right angles it was turned to run along x. Only spans that were turned alike can be compared. */
  turns: number;
}

export type Line = Pick<Span, 'text' | 'y' | 'width' | 'size' | 'monospaced' | 'isInMargin'>;

/** `order` counts the spans as they are drawn. */
type Placed = Span & { order: number };
type Row = Placed[];
type Interval = [from: number, to: number];

/** In font sizes: the narrowest gap between columns or cells, and the narrowest column of prose. */
const minGutter = 0.9;
const minColumn = 9;
const minColumnLines = 3;

const rightToLeft = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}](?<!\p{Nd})/gu;

const textOf = (spans: readonly Span[]) => spans.map(({ text }) => text).join('');
const endOf = ({ x, width }: Span) => x + width;
const widthOf = (spans: readonly Span[]) =>
  Math.max(...spans.map(endOf)) - Math.min(...spans.map(({ x }) => x));

function usualSize(spans: readonly Span[]): number {
  return spans.map(({ size }) => size).sort((a, b) => a - b)[spans.length >> 1] ?? 0;
}

const largestIn = (row: Row) => row.reduce((a, b) => (b.size > a.size ? b : a));

function isRightToLeft(text: string): boolean {
  return (text.match(rightToLeft)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0) / 2;
}

export function linesInOrder(spans: readonly Span[]): Line[] {
  const placed = spans.filter(({ text }) => text.trim() !== '').map((span, order) => ({ ...span, order }));
  const [body = [], ...turned] = [0, 1, 2, 3]
    .map((turns) => placed.filter((span) => span.turns === turns))
    .sort((a, b) => textOf(b).length - textOf(a).length);
  const linesOf = (alike: Placed[]) => arrange(alike).map((row) => toLine(row, isRightToLeft(textOf(alike))));
  // A stamp up the side of the page is no heading, however large.
  return [
    ...linesOf(body),
    ...turned.flatMap(linesOf).map((line) => ({ ...line, size: Math.min(line.size, usualSize(body)) })),
  ];
}

/** Goes down the page. Where a gutter runs between columns of prose, it reads each column to its end. */
function arrange(spans: readonly Placed[]): Row[] {
  const rows = toRows(spans.toSorted((a, b) => b.y - a.y));
  const arranged: Row[] = [];
  while (rows.length > 0) {
    const block = columnsAtTop(rows);
    const taken = rows.splice(0, block?.rows ?? 1);
    if (!block) {
      arranged.push(...taken);
      continue;
    }
    const sides = [block.left, block.right];
    if (isRightToLeft(textOf(taken.flat()))) sides.reverse();
    arranged.push(
      ...(isTable(block.left, block.right) ? toRows(drawn(taken.flat())) : sides.flatMap(arrange)),
    );
  }
  return arranged;
}

const drawn = (spans: readonly Placed[]) => spans.toSorted((a, b) => a.order - b.order);

/** Groups spans that follow each other on one baseline. */
function toRows(spans: readonly Placed[]): Row[] {
  const rows: Row[] = [];
  for (const span of spans) {
    const row = rows.at(-1);
    const other = row ? largestIn(row) : span;
    const [small = 0, large = 0] = [other.size, span.size].sort((a, b) => a - b);
    // A smaller span may be raised or lowered.
    if (row && Math.abs(other.y - span.y) < large * (small < large * 0.9 && small > large / 2 ? 0.6 : 0.5))
      row.push(span);
    else rows.push([span]);
  }
  return rows;
}

/** The longest run of rows from the top that a gutter splits into prose on both sides. */
function columnsAtTop(rows: readonly Row[]): { rows: number; left: Placed[]; right: Placed[] } | undefined {
  const size = usualSize(rows.slice(0, 20).flat());
  const gutters: { gap: Interval; rows: number }[] = [];
  let open: Interval[] = [[-Infinity, Infinity]];
  for (let index = 0; open.length > 0; index++) {
    const row = rows[index];
    open = open.flatMap((gap) => {
      const rest = row ? gapsIn(gap, row).filter(([from, to]) => to - from >= minGutter * size) : [];
      if (rest.length === 0 && gap.every(Number.isFinite)) gutters.push({ gap, rows: index });
      return rest;
    });
  }
  for (const { gap, rows: length } of gutters.reverse().filter((each) => each.rows >= minColumnLines)) {
    const isLeft = ({ x }: Span) => x < gap[1];
    const own = rows.slice(0, endOfColumns(rows.slice(0, length), isLeft));
    const [left, right] = [own.flat().filter(isLeft), own.flat().filter((span) => !isLeft(span))];
    if (isProse(left) && isProse(right)) return { rows: own.length, left, right };
  }
  return undefined;
}

/**
 * Short lines above or below columns leave the gutter open too. Such lines stand on one side only, past a blank, and are
 * drawn wholly before or after the rest. This gives the number of rows before the first such break.
 */
function endOfColumns(rows: readonly Row[], isLeft: (span: Span) => boolean): number {
  const isOneSided = (spans: readonly Placed[]) => new Set(spans.map(isLeft)).size === 1;
  const end = rows.findIndex(([first], index) => {
    const last = rows[index - 1]?.[0];
    if (!first || !last || last.y - first.y < 1.8 * last.size) return false;
    const [above, below] = [drawn(rows.slice(0, index).flat()), drawn(rows.slice(index).flat())];
    const isDrawnApart = (above.at(-1)?.order ?? 0) < (below[0]?.order ?? 0);
    return isDrawnApart && (isOneSided(above) || !isProse(below.filter(isLeft)) || isOneSided(below));
  });
  return end < 0 ? rows.length : end;
}

function gapsIn([start, end]: Interval, row: Row): Interval[] {
  const gaps: Interval[] = [];
  let from = start;
  for (const span of row.toSorted((a, b) => a.x - b.x)) {
    gaps.push([from, Math.min(span.x, end)]);
    from = Math.max(from, endOf(span));
  }
  return [...gaps, [from, end]];
}

/** Prose fills wide lines. The cells of a table, the numbers of a list and code do not. */
function isProse(spans: readonly Placed[]): boolean {
  const cells = toRows(spans.toSorted((a, b) => b.y - a.y)).flatMap(toCells);
  const wide = cells.filter((cell) => cell.every(({ size }) => widthOf(cell) >= minColumn * size));
  return wide.length >= 2 && wide.length >= cells.length / 2 && !spans.every(({ monospaced }) => monospaced);
}

/** A table of wordy cells looks like columns, but is drawn from side to side, several lines at a time. */
function isTable(left: readonly Placed[], right: readonly Placed[]): boolean {
  const onLeft = new Set(left);
  const sides = drawn([...left, ...right]).map((span) => onLeft.has(span));
  const crossings = sides.filter((side, index) => index > 0 && side !== sides[index - 1]).length;
  const lines = Math.min(toRows(drawn(left)).length, toRows(drawn(right)).length);
  return crossings >= 3 && crossings < lines * 1.5;
}

/** Splits a row from left to right at its wide gaps. */
function toCells(row: Row): Row[] {
  const cells: Row[] = [];
  for (const span of row.toSorted((a, b) => a.x - b.x)) {
    const last = cells.at(-1)?.at(-1);
    if (last && span.x - endOf(last) < minGutter * span.size) cells.at(-1)?.push(span);
    else cells.push([span]);
  }
  return cells;
}

function toLine(row: Row, pageIsRightToLeft: boolean): Line {
  const largest = largestIn(row);
  const marked = row.map((span) => {
    const rise =
      span.size < largest.size * 0.9 && span.text.length < 5 ? (span.y - largest.y) / largest.size : 0;
    return { ...span, text: (rise > 0.2 ? '^' : rise < -0.1 ? '_' : '') + span.text };
  });
  const monospaced = row.every((span) => span.monospaced);
  const reversed = textOf(row).search(rightToLeft) >= 0 && (pageIsRightToLeft || isRightToLeft(textOf(row)));
  const parts = toCells(marked);
  const cells = parts.map((cell) => inLogicalOrder(cell, reversed));
  if (reversed) cells.reverse();
  const isMarked = cells.length === 2 && (cells[0] ?? '').length <= 4;
  const text = cells
    .join(monospaced || isMarked || isJustified(parts) ? ' ' : ' | ')
    // Ligatures, the joined forms of Arabic, and radicals that fonts put in the place of Chinese characters.
    .replace(/[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]/g, (form) => form.normalize('NFKC'));
  return {
    text: (reversed ? withBracketsRight(text) : text).replace(/ +/g, ' ').trim(),
    y: largest.y,
    width: widthOf(row),
    size: largest.size,
    monospaced,
    isInMargin: largest.isInMargin,
  };
}

/** A line of few words that is stretched to both margins has wide gaps too, but they are all alike. */
function isJustified(cells: readonly Row[]): boolean {
  const gaps = cells
    .slice(1)
    .map((cell, index) => (cell[0]?.x ?? 0) - Math.max(...(cells[index] ?? []).map(endOf)));
  return (
    gaps.length > 1 &&
    Math.max(...gaps) - Math.min(...gaps) < 0.1 &&
    cells.every((cell) => !/\S \S/.test(textOf(cell)))
  );
}

/** Some programs store the bracket that is seen, which from right to left is the other one. */
function withBracketsRight(text: string): string {
  return /^[^(]*\)[^()]*\([^)]*$/.test(text)
    ? text.replace(/[()]/g, (bracket) => (bracket === '(' ? ')' : '('))
    : text;
}

/** Each span is in logical order already. Spans that run against the line's direction are put in theirs. */
function inLogicalOrder(cell: Row, reversed: boolean): string {
  const texts = cell.flatMap((span, index) => {
    const before = cell[index - 1];
    return before && span.x - endOf(before) > span.size / 7 ? [' ', span.text] : [span.text];
  });
  if (reversed) texts.reverse();
  const isAgainst = (text: string) =>
    /[\p{L}\p{N}]/u.test(text) ? text.search(rightToLeft) >= 0 !== reversed : undefined;
  for (let first = 0; first < texts.length; first++) {
    if (!isAgainst(texts[first] ?? '')) continue;
    let last = first;
    for (let next = first; next < texts.length && isAgainst(texts[next] ?? '') !== false; next++)
      if (isAgainst(texts[next] ?? '')) last = next;
    texts.splice(first, 0, ...texts.splice(first, last - first + 1).reverse());
    first = last;
  }
  return texts.join('');
}
