import type * as PdfJs from 'pdfjs-dist';
import { findWords, usualStandIn } from '../../../core/text/mask';

/** Draws the pages of a PDF. It runs in a blank page that serves PDF.js under /pdfjs/, and the file as /file.pdf. */

/** Of a page's longer side. Body text on A4 is then about 18 px high. */
const pixels = 1500;

const library = '/pdfjs/';
const opening = (import(`${library}pdf.min.mjs`) as Promise<typeof PdfJs>).then((pdfJs) => {
  pdfJs.GlobalWorkerOptions.workerSrc = `${library}pdf.worker.min.mjs`;
  return pdfJs.getDocument({
    url: '/file.pdf',
    cMapUrl: `${library}cmaps/`,
    wasmUrl: `${library}wasm/`,
    standardFontDataUrl: `${library}standard_fonts/`,
  }).promise;
});

/** Gives a JPEG in base 64, and whether the page has text in which words could be masked. */
async function draw(number: number, mask: readonly string[]): Promise<{ base64: string; hasText: boolean }> {
  const page = await (await opening).getPage(number);
  const natural = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: pixels / Math.max(natural.width, natural.height) });
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.round(viewport.width),
    height: Math.round(viewport.height),
  });
  await page.render({ canvas, viewport }).promise;
  const { items, styles } = await page.getTextContent();
  const spans = items.filter((item) => 'str' in item);
  const context = canvas.getContext('2d');

  const whole = spans.map(({ str, hasEOL }) => str + (hasEOL ? ' ' : '')).join('');
  const found = findWords(whole, mask);
  let offset = 0;
  for (const { str, hasEOL, width, transform, fontName, dir } of spans) {
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform as number[];
    const size = Math.hypot(c, d);
    for (const { start, end } of found.filter(
      (word) => word.end > offset && word.start < offset + str.length,
    )) {
      if (!context) continue;
      context.setTransform(
        new DOMMatrix(viewport.transform).multiply(
          new DOMMatrix([a / size, b / size, -c / size, -d / size, x, y]),
        ),
      );
      // A PDF says how wide a span is, but not its letters. A font of the same kind tells about where each falls.
      context.font = `${size}px ${styles[fontName]?.fontFamily ?? 'serif'}`;
      const placeOf = (index: number) => {
        const share =
          context.measureText(str.slice(0, Math.max(0, index - offset))).width /
          context.measureText(str).width;
        return width * (dir === 'rtl' ? 1 - share : share);
      };
      const [left = 0, right = 0] = [placeOf(start), placeOf(end)].sort((p, q) => p - q);
      context.fillStyle = '#ddd';
      context.fillRect(left - size / 4, -size * 0.95, right - left + size / 2, size * 1.25);
      context.fillStyle = '#000';
      if (start >= offset) context.fillText(usualStandIn, left, 0, right - left);
    }
    offset += str.length + Number(hasEOL);
  }
  return {
    base64: canvas.toDataURL('image/jpeg', 0.85).replace(/^[^,]*,/, ''),
    hasText: whole.trim() !== '',
  };
}

const helpers = { draw, countPages: async () => (await opening).numPages };

declare global {
  var gauntletPdf: typeof helpers;
}

globalThis.gauntletPdf = helpers;
