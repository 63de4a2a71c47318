import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import type * as PdfJs from 'pdfjs-dist';
import { messageOf } from '../../core/errors';
import type { Converted } from './converted';
import { withoutFurniture, toMarkdown } from './pdf-layout';
import { type Line, linesInOrder, type Span } from './pdf-order';
import type { DocumentFile } from './worker';

/** A worker thread that reads the text of one PDF. */

const library = join(__dirname, 'lib', 'pdfjs');

/** How much of a page's height, at its top and at its bottom, may hold a running header or footer. */
const marginShare = 0.13;
/** A page with less text than this may be a scan with a stamp on it. */
const fewCharacters = 100;
const scanPixels = 400_000;
/** Looking at what a page draws decodes its images, which is slow. Further pages with no text count as scans unseen. */
const maxInspected = 20;

async function read({ bytes }: DocumentFile): Promise<Converted> {
  // PDF.js makes a matrix as it loads, and uses it only for drawing.
  Object.assign(globalThis, { DOMMatrix: Object });
  const pdfJs = (await import(pathToFileURL(join(library, 'pdf.min.mjs')).href)) as typeof PdfJs;
  pdfJs.GlobalWorkerOptions.workerSrc = pathToFileURL(join(library, 'pdf.worker.min.mjs')).href;
  const document = await pdfJs.getDocument({
    data: new Uint8Array(bytes),
    cMapUrl: `${join(library, 'cmaps')}/`,
    wasmUrl: `${join(library, 'wasm')}/`,
    verbosity: 0,
  }).promise;

  const found: Line[][] = [];
  for (let number = 1; number <= document.numPages; number++)
    found.push(linesInOrder(await spansOf(await document.getPage(number))));
  const pages = withoutFurniture(found);

  const unread: number[] = [];
  let inspected = 0;
  for (const [index, lines] of pages.entries()) {
    const text = lines.map((line) => line.text).join('');
    // A font with no table of its letters gives codes that are no text.
    const isGarbled = (text.match(/[\p{Cc}\p{Co}\ufffd]/gu)?.length ?? 0) > text.length / 3;
    const isSuspect = text.length < fewCharacters;
    const isScan =
      isSuspect &&
      (++inspected > maxInspected
        ? text === ''
        : await drawsContent(pdfJs, await document.getPage(index + 1), text !== ''));
    if (isGarbled || isScan) unread.push(index + 1);
    if (isGarbled) pages[index] = [];
  }
  return { text: toMarkdown(pages.flat()) || undefined, pages: { total: document.numPages, unread } };
}

async function spansOf(page: PdfJs.PDFPageProxy): Promise<Span[]> {
  const { items, styles } = await page.getTextContent({ disableNormalization: true });
  const [, bottom = 0, , top = 0] = page.view;
  const printed = items.flatMap((item) => {
    if (!('str' in item)) return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform as number[];
    const isVertical = item.dir === 'ttb';
    // Each span is turned until it runs along x. Vertical writing runs down, and its lines follow to the left.
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (isVertical ? 3 : 4)) % 4;
    const [cos, sin] = [Math.cos((turns * Math.PI) / 2), Math.sin((turns * Math.PI) / 2)];
    return {
      text: item.str,
      turns,
      x: x * cos + y * sin,
      y: y * cos - x * sin,
      width: isVertical ? item.height : item.width,
      size: Math.hypot(c, d),
      monospaced: styles[item.fontName]?.fontFamily === 'monospace',
      isInMargin: turns === 0 && Math.min(y - bottom, top - y) < (top - bottom) * marginShare,
    };
  });
  const filledIn = ((await page.getAnnotations()) as { fieldValue?: unknown; rect: number[] }[]).flatMap(
    ({ fieldValue: text, rect: [x = 0, y = 0, right = 0] }) =>
      typeof text === 'string' && text !== 'Off'
        ? { text, x, y: y + 4, width: right - x, size: 10, monospaced: false, turns: 0 }
        : [],
  );
  return [...printed, ...filledIn];
}

/** Tells a scan, or letters drawn as outlines, from a page that is blank or only has a title. */
async function drawsContent(
  { OPS }: typeof PdfJs,
  page: PdfJs.PDFPageProxy,
  hasText: boolean,
): Promise<boolean> {
  const { fnArray, argsArray } = await page.getOperatorList();
  const images = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject];
  const isContent = (operator: number, index: number) => {
    const [, width = Infinity, height = Infinity] = (argsArray[index] ?? []) as [unknown, number?, number?];
    return images.includes(operator) && (!hasText || width * height >= scanPixels);
  };
  return (
    fnArray.some(isContent) ||
    (!hasText && fnArray.filter((operator) => operator === OPS.constructPath).length > 20)
  );
}

void read(workerData as DocumentFile).then(
  (converted) => parentPort?.postMessage(converted),
  (error: unknown) => {
    // Only a native error leaves a thread with its own message, and those of PDF.js are not.
    throw new Error(messageOf(error));
  },
);
