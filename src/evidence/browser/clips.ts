import { lookup } from 'mrmime';
import { isVideoPath, type Viewport } from '../../core/media/presentation';
import { type Camera, CaptureError, rethrowCapture } from './camera';
import { checkPixels } from './pixels';
import { snap } from './screens';
import type { Still } from './stills';

/** A video or an animated GIF, as frames that look like a page's. */

/** Each frame of a GIF starts with these bytes. */
const frameMark = Buffer.from([0x00, 0x21, 0xf9, 0x04]);

export function isClip({ path, bytes }: Still): boolean {
  const data = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return (
    isVideoPath(path) || (/\.gif$/i.test(path) && data.indexOf(frameMark) !== data.lastIndexOf(frameMark))
  );
}

/** A JPEG in base64 for each of the times, which are in milliseconds. */
export function framesOf(
  camera: Camera,
  { path, bytes }: Still,
  viewport: Viewport,
  times: readonly number[],
): Promise<string[]> {
  return camera
    .withPage(
      { viewport: { width: viewport.width, height: viewport.height }, offline: true },
      async (page) => {
        await page.route('**/*', (route) =>
          route.request().isNavigationRequest()
            ? route.fulfill({
                contentType: 'text/html',
                body: '<!doctype html><body style="margin: 0; background: #000">',
              })
            : route.fulfill({
                contentType: lookup(path.toLowerCase()) ?? 'video/mp4',
                body: Buffer.from(bytes),
              }),
        );
        // The image decoder is only given to a secure page.
        await page.goto('https://clip.invalid/');
        if (!isVideoPath(path)) await checkPixels(page, 'clip', 'It');
        const frames: string[] = [];
        for (const time of times) {
          await page.evaluate((milliseconds) => gauntlet.showFrame('clip', milliseconds), time);
          frames.push(await snap(page, []));
        }
        return frames;
      },
    )
    .catch(rethrowCapture((cause) => new CaptureError(`${path}: ${cause}`)));
}
