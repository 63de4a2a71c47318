import type { Page } from 'playwright-core';
import { expect } from '../../core/errors';
import { parseAction } from '../../core/media/actions';
import type { View } from '../../core/media/presentation';
import { oneLine, truncate } from '../../core/text/format';
import { type Camera, CaptureError, causeOf } from './camera';
import { enforce, type NetworkPolicy, refusingProxy } from './network-policy';
import { perform } from './perform';
import { maxScreens, snap, snapScreens, snapSettled } from './screens';

export interface Visit extends Omit<View, 'name' | 'shot'> {
  url: string;
  actions: readonly string[];
  mask: readonly string[];
  /** Null for a page that the user chose, which may load what it likes. */
  networkPolicy: NetworkPolicy | null;
  maxScreens?: number;
}

export interface Seen {
  /** JPEGs in base64: the whole page, or with actions each `screenshot` and the end. */
  screens: string[];
  cutShort: boolean;
  /** The page's visible text. */
  text: string;
  errors: string[];
  /** The action that could not be done. The last screen shows the page at that point. */
  failedAction: string | undefined;
}

const maxErrors = 10;
const quietNetworkMs = 3000;

/** Loads a page afresh, acts on it, and photographs it. It throws a `CaptureError` for a page that does not load. */
export async function visit(camera: Camera, asked: Visit): Promise<Seen> {
  const { url, width, height, scheme, networkPolicy, mask } = asked;
  const end = networkPolicy && (await refusingProxy(networkPolicy));
  const options = {
    viewport: { width, height },
    colorScheme: scheme,
    hasTouch: width < 600,
    proxy: end?.proxy,
  };
  return camera
    .withPage(options, async (page) => {
      const errors = new Set<string>();
      const note = (text: string) =>
        errors.size < maxErrors &&
        errors.add(truncate(oneLine(text.replaceAll(new URL(url).origin, '')), 400));
      page.on('pageerror', ({ message }) => note(message));
      page.on('console', (message) => {
        const source = message.location().url;
        if (message.type() === 'error' && !source.endsWith('/favicon.ico'))
          note(`${message.text()}${source && ` (${source})`}`);
      });
      if (networkPolicy) await enforce(page, networkPolicy);
      if (mask.length > 0) await page.addInitScript((words) => gauntlet.maskCanvases(words), mask);

      await load(page, url);
      const text = await page.evaluate(() => document.querySelector('body')?.innerText ?? '');
      const seen =
        asked.actions.length > 0
          ? await act(page, asked)
          : { ...(await snapScreens(page, mask, asked.maxScreens)), failedAction: undefined };
      return { ...seen, text, errors: [...errors] };
    })
    .finally(() => end?.close());
}

export async function load(page: Page, url: string): Promise<void> {
  const response = await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 60_000 });
  if (!response?.ok()) throw new CaptureError(`It answered with status ${response?.status() ?? 'none'}.`);
  // Some pages never stop loading, and are still worth seeing.
  await page.waitForLoadState('load', { timeout: 15_000 }).catch(() => undefined);
  await page.waitForLoadState('networkidle', { timeout: quietNetworkMs }).catch(() => undefined);
}

async function act(page: Page, { actions, mask, maxScreens: most = maxScreens }: Visit) {
  const screens: string[] = [];
  let failedAction: string | undefined;
  for (const line of actions) {
    const action = expect(parseAction(line), 'a valid action');
    try {
      if (action.verb !== 'screenshot') await perform(page, action);
      else if (screens.length < most - 1) screens.push(await snap(page, mask));
    } catch (error) {
      failedAction = `"${line}" failed: ${causeOf(error).replace(/^Timeout.*/, 'there is no such thing in view, or something covers it.')}`;
      break;
    }
  }
  // A game moves on while one waits for it to settle, so a last `screenshot` takes it at once.
  if (failedAction !== undefined || parseAction(actions.at(-1) ?? '')?.verb !== 'screenshot')
    screens.push(await snapSettled(page, mask));
  return { screens, cutShort: false, failedAction };
}
