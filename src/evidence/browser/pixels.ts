import type { Page } from 'playwright-core';
import { maxMegapixels } from '../../core/limits';
import { CaptureError } from './camera';

/**
 * Refuses an image that would take too much memory, before it is shown. Loading one only reads its header. `name` starts
 * the message.
 */
export async function checkPixels(page: Page, address: string, name: string): Promise<void> {
  const [width = 0, height = 0] = await page.evaluate(
    (src) =>
      new Promise<number[]>((resolve) => {
        const image = new Image();
        image.onload = image.onerror = () => resolve([image.naturalWidth, image.naturalHeight]);
        image.src = src;
      }),
    address,
  );
  if (width * height > maxMegapixels * 1e6)
    throw new CaptureError(
      `${name} is ${width} by ${height} pixels, which is more than ${maxMegapixels} megapixels. Scale it down.`,
    );
}
