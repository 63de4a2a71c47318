import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Request } from 'playwright-core';
import { maxScreens } from '../../core/limits';
import { CaptureError } from './camera';

const settleMs = 1500;

const maxRetakes = 5;

/** The page as it is at this instant. A picture counts only if no masked word is in sight right after it. */
export async function snap(page: Page, mask: readonly string[]): Promise<string> {
  for (let retakes = 0; retakes <= maxRetakes; retakes++) {
    await Promise.allSettled(
      page.frames().map((frame) => frame.evaluate((words) => gauntlet.hold(words), mask)),
    );
    const picture = await page.screenshot({
      type: 'jpeg',
      quality: 85,
      animations: 'disabled',
      caret: 'hide',
    });
    const leaks = await Promise.all(
      page
        .frames()
        .map((frame) => frame.evaluate((words) => gauntlet.isLeaking(words), mask).catch(() => false)),
    );
    if (!leaks.includes(true)) return picture.toString('base64');
  }
  throw new CaptureError('Its script shows a masked word again as fast as it can be hidden.');
}

/** Gives the page its own words back, which `snap` leaves masked. */
export async function unmask(page: Page): Promise<void> {
  await Promise.allSettled(page.frames().map((frame) => frame.evaluate(() => gauntlet.release())));
}

/** The page once it has stopped changing, or at the deadline if it never does. */
export async function snapSettled(page: Page, mask: readonly string[]): Promise<string> {
  const deadline = Date.now() + settleMs;
  await Promise.race([page.evaluate(() => gauntlet.loaded()), sleep(settleMs, undefined, { ref: false })]);
  let picture = await snap(page, mask);
  for (let earlier; earlier !== picture && Date.now() < deadline;)
    [earlier, picture] = [picture, await snap(page, mask)];
  return picture;
}

/** Screenshots a tall page or image screen by screen, as a person would scroll through it. */
export async function snapScreens(page: Page, mask: readonly string[], most = maxScreens) {
  const screens: string[] = [];
  let more = true;
  while (more && screens.length < most) {
    more = await scrollToScreen(page, screens.length);
    screens.push(await snapSettled(page, mask));
  }
  return { screens, cutShort: more };
}

const lazyMs = 5000;

/** Scrolls, and waits for what the page fetches once that screen is in view. It says whether more follows. */
async function scrollToScreen(page: Page, screen: number): Promise<boolean> {
  const fetched: Promise<unknown>[] = [];
  const note = (request: Request) =>
    fetched.push(
      request
        .response()
        .then((response) => response?.finished())
        .catch(() => undefined),
    );
  page.on('request', note);
  const more = await page.evaluate((index) => gauntlet.scrollToScreen(index), screen);
  if (screen > 0) await sleep(100);
  page.off('request', note);
  await Promise.race([Promise.all(fetched), sleep(lazyMs, undefined, { ref: false })]);
  return more;
}
