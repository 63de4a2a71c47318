import { lookup } from 'mrmime';
import { shippedFile } from '../../storage/shipped';
import { type Camera, CaptureError } from './camera';

export interface DrawnPage {
  /** A JPEG. */
  base64: string;
  /** False for a scan, in which no word can be masked. */
  hasText: boolean;
}

/**
 * Draws pages of a PDF, with the masked words covered. `choose` gets the number of pages, and gives those to draw,
 * counted from 1. PDF.js does it in the browser, which has a canvas and the machine's fonts.
 */
export function drawPdf(
  camera: Camera,
  bytes: Uint8Array,
  mask: readonly string[],
  choose: (total: number) => number[],
): Promise<DrawnPage[]> {
  return camera.withPage({ offline: true }, async (page) => {
    await page.context().route('**/*', (route) => {
      const { pathname } = new URL(route.request().url());
      if (pathname === '/file.pdf') return route.fulfill({ body: Buffer.from(bytes) });
      if (!pathname.startsWith('/pdfjs/')) return route.fulfill({ contentType: 'text/html', body: '' });
      return route
        .fulfill({ path: shippedFile(`lib${pathname}`), contentType: lookup(pathname) })
        .catch(() => route.fulfill({ status: 404 }));
    });
    await page.goto('http://pdf.invalid/');
    await page.addScriptTag({ path: shippedFile('draw-pdf.js') });
    const total = await page
      .evaluate(() => gauntletPdf.countPages())
      .catch(() => Promise.reject(new CaptureError('It is not a PDF that can be opened.')));
    const drawn: DrawnPage[] = [];
    for (const number of choose(total))
      drawn.push(
        await page.evaluate((asked) => gauntletPdf.draw(asked.number, asked.mask), { number, mask }),
      );
    return drawn;
  });
}
