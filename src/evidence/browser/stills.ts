import { lookup } from 'mrmime';
import type { Viewport } from '../../core/media/presentation';
import { maskWords } from '../../core/text/mask';
import { type Camera, CaptureError } from './camera';
import { snap, snapScreens } from './screens';

/** Image files are rendered by the browser, so that no format, size or metadata shows judges where one came from. */

export interface Still {
  path: string;
  bytes: Uint8Array;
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

/** One or more JPEGs in base64. An image that is more than twice as tall as it is wide is tiled. */
export function photograph(
  camera: Camera,
  { path, bytes }: Still,
  { width, height, fit }: Frame,
  mask: readonly string[] = [],
) {
  const isDrawing = /\.svg$/i.test(path);
  const masked = (svg: string) =>
    svg.replace(/<text\b[^]*?<\/text>/g, (text) =>
      text.replace(/>[^<]+/g, (words) => maskWords(words, mask)),
    );
  const body = Buffer.from(isDrawing ? masked(Buffer.from(bytes).toString()) : bytes);
  return camera.withPage({ viewport: { width, height }, offline: true }, async (page) => {
    await page.route('**/*', (route) =>
      route.request().resourceType() === 'image'
        ? route.fulfill({ body, contentType: lookup(path.toLowerCase()) ?? 'image/png' })
        : route.fulfill({
            contentType: 'text/html',
            body: '<!doctype html><body style="margin: 0; background: #808080"><img src="image">',
          }),
    );
    await page.goto('http://still.invalid/');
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
