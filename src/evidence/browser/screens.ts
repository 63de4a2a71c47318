import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';

/** With screens that overlap by a tenth, this reaches 16,000 px at 1440×900. */
export const maxScreens = 20;
const settleMs = 1500;

/** The page as it is at this instant. */
export async function snap(page: Page, mask: readonly string[]): Promise<string> {
  await Promise.allSettled(
    page.frames().map((frame) => frame.evaluate((words) => gauntlet.tidy(words), mask)),
  );
  return (
    await page.screenshot({ type: 'jpeg', quality: 85, animations: 'disabled', caret: 'hide' })
  ).toString('base64');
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
    more = await page.evaluate((screen) => gauntlet.scrollToScreen(screen), screens.length);
    screens.push(await snapSettled(page, mask));
  }
  return { screens, cutShort: more };
}
