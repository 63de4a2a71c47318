import { lookup } from 'mrmime';
import { isVideoPath, type Viewport } from '../../core/media/presentation';
import { maskWords } from '../../core/text/mask';
import { type Camera, CaptureError } from './camera';
import { framesOf } from './clips';
import { drawPdf } from './pdf-pages';
import { checkPixels } from './pixels';
import { snap, snapScreens } from './screens';

/** Image files are rendered by the browser, so that no format, size or metadata shows judges where one came from. */

export interface Still {
  path: string;
  bytes: Uint8Array;
  /** Set if the bytes are a PDF, of which this page is meant. */
  page?: number;
}

export interface Frame extends Viewport {
  /** `whole` shows all of it on grey. `page` fills the width, as a page would, and `screen` fills one screen. */
  fit: 'whole' | 'page' | 'screen';
}

export const imageFrame: Frame = { width: 1200, height: 1200, fit: 'whole' };

const styles = {
  whole: 'width: 100%; height: 100vh; object-fit: contain',
  page: 'width: 100%; min-height: 100vh; object-fit: cover',
  screen: 'width: 100%; height: 100vh; object-fit: cover; object-position: top',
};

/** A vector image is drawn at the size that it is shown in, whatever size it declares. */
const isRaster = (contentType: string) => contentType !== 'image/svg+xml';

/** One or more JPEGs in base64. An image that is more than twice as tall as it is wide is tiled. */
export async function photograph(
  camera: Camera,
  still: Still,
  { width, height, fit }: Frame,
  mask: readonly string[] = [],
) {
  const { path } = still;
  if (isVideoPath(path))
    return { screens: await framesOf(camera, still, { width, height }, [0]), cutShort: false };
  const { body, contentType } = await toImage(camera, still, mask);
  return camera.withPage({ viewport: { width, height }, offline: true }, async (page) => {
    await page.route('**/*', (route) =>
      route.request().resourceType() === 'image'
        ? route.fulfill({ body, contentType })
        : route.fulfill({
            contentType: 'text/html',
            body: '<!doctype html><body style="margin: 0; background: #808080"><img hidden src="image">',
          }),
    );
    await page.goto('http://still.invalid/');
    if (isRaster(contentType)) await checkPixels(page, 'image', path);
    const image = page.locator('img');
    const ratio = await image.evaluate((element: HTMLImageElement) =>
      element.decode().then(
        () => element.naturalHeight / element.naturalWidth,
        () => null,
      ),
    );
    if (ratio === null) throw new CaptureError(`${path} is not an image that a browser can show.`);
    const shown = fit === 'whole' && ratio > 2 ? 'page' : fit;
    await image.evaluate(
      (element, css) => element.setAttribute('style', css),
      `display: block; ${styles[shown]}`,
    );
    return shown === 'page' ? snapScreens(page, []) : { screens: [await snap(page, [])], cutShort: false };
  });
}

async function toImage(camera: Camera, { path, bytes, page }: Still, mask: readonly string[]) {
  if (page !== undefined) {
    const [drawn] = await drawPdf(camera, bytes, mask, () => [page]);
    return { body: Buffer.from(drawn?.base64 ?? '', 'base64'), contentType: 'image/jpeg' };
  }
  const masked = (svg: string) =>
    svg.replace(/<text\b[^]*?<\/text>/g, (text) =>
      text.replace(/>[^<]+/g, (words) => maskWords(words, mask)),
    );
  const body = Buffer.from(/\.svg$/i.test(path) ? masked(Buffer.from(bytes).toString()) : bytes);
  return { body, contentType: lookup(path.toLowerCase()) ?? 'image/png' };
}

/** An image as a PDF of one page, in the image's own shape. */
export async function printStill(camera: Camera, still: Still, mask: readonly string[]): Promise<Still> {
  const { body, contentType } = await toImage(camera, still, mask);
  return camera.withPage({ offline: true }, async (page) => {
    const address = `data:${contentType};base64,${body.toString('base64')}`;
    if (isRaster(contentType)) await checkPixels(page, address, still.path);
    await page.setContent(
      `<body style="margin: 0"><img style="display: block; width: 800px" src="${address}">`,
    );
    const height = await page
      .locator('img')
      .evaluate((image: HTMLImageElement) => image.naturalWidth && image.height);
    if (height === 0) throw new CaptureError(`${still.path} is not an image that a browser can show.`);
    return { path: still.path, bytes: await page.pdf({ width: 800, height, pageRanges: '1' }) };
  });
}

/** One of our own pictures, at its own size, with this CSS on it. */
export function restyle(camera: Camera, base64: string, style: string): Promise<string> {
  return camera.withPage({ offline: true }, async (page) => {
    await page.setContent(
      `<body style="margin: 0; overflow: hidden"><img style="display: block; ${style}" src="data:image/jpeg;base64,${base64}">`,
    );
    await page.setViewportSize(
      await page
        .locator('img')
        .evaluate(({ naturalWidth: width, naturalHeight: height }: HTMLImageElement) => ({ width, height })),
    );
    return snap(page, []);
  });
}
