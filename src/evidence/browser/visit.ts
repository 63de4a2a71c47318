import type { Page, Request } from 'playwright-core';
import { expect } from '../../core/errors';
import { maxScreens } from '../../core/limits';
import { parseAction } from '../../core/media/actions';
import type { View } from '../../core/media/presentation';
import { oneLine, truncate } from '../../core/text/format';
import { type Camera, CaptureError } from './camera';
import { type NetworkPolicy, withPolicy } from './network-policy';
import { dismissConsent, findWalls } from './obstacles';
import { describeFailure, perform } from './perform';
import { snap, snapScreens, snapSettled, unmask } from './screens';
import { film, stopClock } from './sequence';

export interface Visit extends Omit<View, 'name' | 'shot'> {
  url: string;
  actions: readonly string[];
  mask: readonly string[];
  /** Null for a page that the user chose, which may load what it likes. */
  networkPolicy: NetworkPolicy | null;
  maxScreens?: number;
  /** Whether the actions only lead to the page, which is then taken whole, as it is when there are none. */
  isWhole?: boolean;
  /** Whether a consent dialog stays. Otherwise it is closed first. */
  keepsConsent?: boolean;
  /** With this, the clock is stepped. The actions only lead to the sequence, and the screens are its frames. */
  sequence?: readonly string[] | undefined;
  /** Whether targets are only visible text and places. */
  textOnly?: boolean;
  /** Whether a page that answers with an error status is photographed too. */
  showsErrorPage?: boolean;
  /** Is called before the page loads. What it gives is called after the actions, and before a whole page is taken. */
  attach?: ((page: Page) => Promise<(() => Promise<void>) | undefined>) | undefined;
}

export interface Seen {
  /** JPEGs in base64: the whole page, or with actions each `screenshot` and the end. */
  screens: string[];
  cutShort: boolean;
  /** The page's visible text. */
  text: string;
  errors: string[];
  /** Whether a consent dialog that no rule could close hides the page. */
  isBehindConsent: boolean;
  /** What is missing from the pictures or looks wrong, each as the rest of a sentence that starts with the page's name. */
  warnings: string[];
  /** The action that could not be done. The last screen shows the page at that point. */
  failedAction: string | undefined;
  /** For a sequence: how long the page's scripts took for a usual frame, if it draws any. */
  frameMs?: number | null;
}

const maxErrors = 10;
const quietNetworkMs = 3000;

/** Loads a page afresh, acts on it, and photographs it. It throws a `CaptureError` for a page that does not load. */
export async function visit(camera: Camera, asked: Visit): Promise<Seen> {
  const { url, width, height, scheme, networkPolicy, mask, keepsConsent, sequence } = asked;
  const options = { viewport: { width, height }, colorScheme: scheme, hasTouch: width < 600 };
  const { dismissed, ...seen } = await withPolicy(camera, options, networkPolicy, async (page) => {
    const errors = watchErrors(page, url);
    const missing = watchRequests(page);
    if (mask.length > 0) await page.addInitScript((words) => gauntlet.maskCanvases(words), mask);
    if (sequence) await stopClock(page);
    const inspect = await asked.attach?.(page);
    await load(page, url, asked.showsErrorPage);
    // The rules for consent dialogs need a running clock.
    const dismissed = !keepsConsent && !sequence && (await dismissConsent(page));
    const text = await page.evaluate(() => document.querySelector('body')?.innerText ?? '');
    const { screens, failedAction, ...timing } = sequence
      ? await film(page, { ...asked, leadIn: asked.actions, sequence, frames: asked.maxScreens })
      : await act(page, asked);
    await inspect?.();
    const isWhole = !sequence && (asked.actions.length === 0 || asked.isWhole);
    const isBehindConsent = sequence !== undefined && (await findWalls(page, page.url())).isBehindConsent;
    const taken =
      isWhole && failedAction === undefined
        ? await takeWhole(page, asked)
        : { screens, cutShort: false, isBehindConsent, walls: [] };
    const { walls, ...pictures } = taken;
    return {
      ...pictures,
      ...timing,
      failedAction,
      dismissed,
      text,
      errors: [...errors],
      warnings: [...walls, ...missing],
    };
  });
  // The action may have been meant for the dialog.
  return dismissed && seen.failedAction !== undefined
    ? visit(camera, { ...asked, keepsConsent: true })
    : seen;
}

async function takeWhole(page: Page, { url, mask, maxScreens: most, keepsConsent, actions }: Visit) {
  let taken = await snapScreens(page, mask, most);
  // Many a dialog comes only after a while, or once the visitor scrolls.
  if (!keepsConsent && (await dismissConsent(page))) taken = await snapScreens(page, mask, most);
  const { ofContent, ofView, isBehindConsent } = await findWalls(page, actions.length > 0 ? page.url() : url);
  const below = taken.cutShort ? [`goes on below the ${taken.screens.length} screens that judges see.`] : [];
  return { ...taken, isBehindConsent, walls: [...ofContent, ...ofView, ...below] };
}

function watchErrors(page: Page, url: string): Set<string> {
  const errors = new Set<string>();
  const note = (text: string) =>
    errors.size < maxErrors && errors.add(truncate(oneLine(text.replaceAll(new URL(url).origin, '')), 400));
  page.on('pageerror', ({ message }) => note(message));
  page.on('console', (message) => {
    const source = message.location().url;
    if (message.type() === 'error' && !source.endsWith('/favicon.ico'))
      note(`${message.text()}${source && ` (${source})`}`);
  });
  return errors;
}

const resources: Partial<Record<string, string>> = {
  font: 'a font',
  stylesheet: 'a style sheet',
  image: 'an image',
  script: 'a script',
  media: 'a video or sound',
};

/** Collects what a page asked of other sites and did not get, each as the rest of a sentence that starts with its name. */
export function watchRequests(page: Page): Set<string> {
  const missing = new Set<string>();
  const note = (request: Request) => {
    const [type, { host }] = [request.resourceType(), new URL(request.url())];
    const [what, failure] = [resources[type], request.failure()?.errorText ?? ''];
    if (!what || host === new URL(page.url()).host || missing.size >= maxErrors) return;
    if (failure.includes('BLOCKED_BY_CLIENT'))
      missing.add(`was refused ${what} from ${host}, which is not among the plan's \`hosts\`.`);
    // Scripts and images that fail are mostly trackers, which change nothing that is seen.
    else if (['font', 'stylesheet'].includes(type) && !failure.includes('ABORTED'))
      missing.add(`could not load ${what} from ${host}.`);
  };
  page.on('requestfailed', note);
  page.on('response', (response) => response.status() >= 400 && note(response.request()));
  return missing;
}

export async function load(page: Page, url: string, showsErrorPage = false): Promise<void> {
  const response = await page.goto(url, { waitUntil: 'domcontentloaded', timeout: 60_000 });
  if (!response?.ok() && !showsErrorPage)
    throw new CaptureError(`It answered with status ${response?.status() ?? 'none'}.`);
  // Some pages never stop loading, and are still worth seeing.
  await page.waitForLoadState('load', { timeout: 15_000 }).catch(() => undefined);
  await page.waitForLoadState('networkidle', { timeout: quietNetworkMs }).catch(() => undefined);
}

async function act(page: Page, { actions, mask, isWhole, textOnly, maxScreens: most = maxScreens }: Visit) {
  const screens: string[] = [];
  let failedAction: string | undefined;
  for (const line of actions) {
    const action = expect(parseAction(line), 'a valid action');
    try {
      if (action.verb !== 'screenshot')
        await perform(page, action, { pass: (time) => page.waitForTimeout(time), textOnly });
      else if (screens.length < most - 1) screens.push(await snap(page, mask).finally(() => unmask(page)));
    } catch (error) {
      failedAction = describeFailure(line, error);
      break;
    }
  }
  // A game moves on while one waits for it to settle, so a last `screenshot` takes it at once.
  const endsWithPicture = isWhole || parseAction(actions.at(-1) ?? 'screenshot')?.verb === 'screenshot';
  if (failedAction !== undefined || !endsWithPicture) screens.push(await snapSettled(page, mask));
  return { screens, failedAction };
}
