import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { median } from 'simple-statistics';
import { durationOf, frameTimes, parseActions, tapMs } from '../../core/media/sequence';
import { causeOf } from './camera';
import { describeFailure, type Hands, perform } from './perform';
import { snap, unmask } from './screens';

/** Plays actions on a page whose time moves only when it is stepped, so that a slow machine gives the same frames. */

const epoch = Date.UTC(2030, 0, 1, 12);
/** The time that a page gets to set itself up, before any input. */
const startUpMs = 1000;
const fetchPatienceMs = 3000;

/** Call it before the page is loaded. */
export async function stopClock(page: Page): Promise<void> {
  await page.clock.pauseAt(epoch);
  await page.addInitScript(() => gauntlet.beginSequence());
}

export interface Film {
  screens: string[];
  failedAction: string | undefined;
  /** How long the page's scripts took for a usual frame. Null if it draws none. */
  frameMs: number | null;
}

interface Script {
  /** What leads to the start, and is not filmed. */
  leadIn: readonly string[];
  sequence: readonly string[];
  mask: readonly string[];
  frames?: number | undefined;
  textOnly?: boolean | undefined;
}

export async function film(page: Page, { leadIn, sequence, mask, frames, textOnly }: Script): Promise<Film> {
  const step = stepper(page);
  const screens: string[] = [];
  const takeFrame = async () => screens.push(await snap(page, mask).finally(() => unmask(page)));
  let due: number[] = [];
  let now = 0;
  // A frame at the very end of an action waits until its key or button is up again.
  const pass = async (milliseconds: number) => {
    const end = now + milliseconds;
    for (const time of due.filter((each) => each < end)) {
      await step(time - now);
      now = time;
      await takeFrame();
    }
    due = due.filter((time) => time >= end);
    await step(end - now);
    now = end;
  };
  const play = async (lines: readonly string[], hands: Hands) => {
    for (const [index, action] of parseActions(lines).entries()) {
      const end = now + durationOf(action);
      try {
        if (action.verb !== 'screenshot') await perform(page, action, hands);
      } catch (error) {
        await takeFrame();
        return describeFailure(lines[index] ?? '', error);
      }
      await pass(Math.max(0, end - now));
      if (due[0] === now) {
        due.shift();
        await takeFrame();
      }
    }
    return undefined;
  };

  for (let passed = 0; passed < startUpMs; passed += 5 * tapMs) await step(5 * tapMs);
  let failedAction = await play(leadIn, { pass, isStepped: true });
  [now, due] = [0, frameTimes(sequence, frames)];
  failedAction ??= await play(sequence, { pass, isStepped: true, textOnly });
  const durations = await page.evaluate(() => gauntlet.frameDurations());
  return { screens, failedAction, frameMs: durations.length > 0 ? median(durations) : null };
}

/** Gives the function that moves the clock on. What the page is fetching arrives first, so the network takes no game time. */
function stepper(page: Page): (milliseconds: number) => Promise<void> {
  let fetching: Promise<unknown>[] = [];
  page.on('request', (request) =>
    fetching.push(
      request
        .response()
        .then((response) => response?.finished())
        .catch(() => undefined),
    ),
  );
  return async (milliseconds) => {
    if (fetching.length > 0)
      await Promise.race([Promise.all(fetching), sleep(fetchPatienceMs, undefined, { ref: false })]);
    fetching = [];
    // An error in a timer is the page's own, and judges hear of it like any other.
    if (milliseconds > 0)
      await page.clock
        .runFor(milliseconds)
        .catch((error: unknown) => page.evaluate((text) => console.error(text), causeOf(error)));
  };
}
