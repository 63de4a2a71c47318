import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { messageOf, UserError } from '../../core/errors';
import { oneLine, truncate } from '../../core/text/format';
import { withoutSecrets } from '../../exec/environment';
import { shippedFile } from '../../storage/shipped';
import { findBrowser } from './find';

/** A page that could not be shown. The message names the cause, and is for whoever can fix the page. */
export class CaptureError extends Error {}

/** For `catch`: turns a `CaptureError` into another error, and lets every other kind through. */
export function rethrowCapture(toError: (cause: string) => Error): (error: unknown) => never {
  return (error) => {
    throw error instanceof CaptureError ? toError(error.message) : error;
  };
}

/** Runs `read`. If it refuses the document with a `UserError`, that becomes a `CaptureError` which names it. */
export async function capturing<T>(name: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof UserError ? new CaptureError(`${name} cannot be read: ${error.message}.`) : error;
  }
}

const flags = [
  // WebGL in software, so that it works without a display and draws the same every time.
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
  // UDP traffic would bypass the proxy that limits what a page may reach.
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
];
const pageDeadlineMs = 180_000;

/** One headless browser, started when it is first needed. It ends by itself if this process dies. */
export class Camera {
  private starting: Promise<Browser> | undefined;

  constructor(
    private readonly namedBrowser: () => string | null,
    private readonly stopped: AbortSignal,
  ) {}

  /** Gives `work` a fresh page, with no cookies or storage from any other. */
  async withPage<T>(options: BrowserContextOptions, work: (page: Page) => Promise<T>): Promise<T> {
    const browser = await this.open();
    const context = await browser.newContext({
      ...options,
      // Many sites turn a browser away that calls itself headless.
      userAgent: `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${browser.version()} Safari/537.36`,
      serviceWorkers: 'block',
      acceptDownloads: false,
    });
    const close = () => void context.close().catch(() => undefined);
    const late = new AbortController();
    const deadline = setTimeout(() => late.abort(), pageDeadlineMs);
    for (const signal of [late.signal, this.stopped]) signal.addEventListener('abort', close);
    try {
      this.stopped.throwIfAborted();
      context.setDefaultTimeout(30_000);
      await context.addInitScript({ path: shippedFile('in-page.js') });
      return await work(await context.newPage());
    } catch (error) {
      if (error instanceof CaptureError || this.stopped.aborted || !browser.isConnected()) throw error;
      throw new CaptureError(
        late.signal.aborted ? `It was not done after ${pageDeadlineMs / 1000} s.` : causeOf(error),
      );
    } finally {
      clearTimeout(deadline);
      this.stopped.removeEventListener('abort', close);
      await context.close().catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    await (await this.starting?.catch(() => undefined))?.close();
  }

  /** Starts the browser unless it is running. Throws a `UserError` if none starts. */
  async open(): Promise<Browser> {
    const earlier = this.starting;
    const browser = await earlier?.catch(() => undefined);
    if (browser?.isConnected()) return browser;
    if (this.starting === earlier || !this.starting) this.starting = launch(findBrowser(this.namedBrowser()));
    return this.starting;
  }
}

async function launch(executablePath: string): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const start = (chromiumSandbox: boolean) =>
    chromium.launch({
      executablePath,
      args: flags,
      env: withoutSecrets(),
      chromiumSandbox,
      timeout: 60_000,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  // The browser's own sandbox is unavailable to root, and in most containers.
  const started =
    process.getuid?.() === 0
      ? start(false)
      : start(true).catch((error: unknown) =>
          /sandbox/i.test(messageOf(error)) ? start(false) : Promise.reject(new Error(messageOf(error))),
        );
  return started.catch((error: unknown) => {
    throw new UserError(
      `The browser ${executablePath} does not start (${causeOf(error)}). Update it, or name another in the setting gauntlet.browser or in GAUNTLET_BROWSER.`,
    );
  });
}

/** Playwright's message, without the name of its method and its log. */
export function causeOf(error: unknown): string {
  return truncate(
    oneLine(
      messageOf(error)
        .split('\n', 1)
        .join('')
        .replace(/^[\w.]+: /, ''),
    ),
    300,
  );
}
