import type { Page, Response } from 'playwright-core';
import { largestRecordingBytes } from '../../core/limits';
import type { Recording } from '../exhibit';
import type { Camera } from './camera';
import type { Visit } from './visit';

/** Keeps what a page fetched, and later serves it from that alone, so that a live reference can be used with no network. */

export class Recorder {
  readonly responses: Recording['responses'] = {};
  private bytes = 0;

  add(url: string, type: string, body: Buffer): void {
    if (keyOf('GET', url) in this.responses || (this.bytes += body.length) > largestRecordingBytes) return;
    this.responses[keyOf('GET', url)] = { type, base64: body.toString('base64') };
  }

  /** For a visit's `attach`. */
  attach = (page: Page): Promise<undefined> => {
    page.on('response', (response) => void this.keep(response).catch(() => undefined));
    return Promise.resolve(undefined);
  };

  private async keep(response: Response): Promise<void> {
    if (!response.ok()) return;
    const body = await response.body();
    const kept = { type: response.headers()['content-type'] ?? '', base64: body.toString('base64') };
    // A redirect is kept as what it led to.
    for (
      let request: ReturnType<Response['request']> | null = response.request();
      request;
      request = request.redirectedFrom()
    ) {
      const key = keyOf(request.method(), request.url());
      if (!(key in this.responses) && (this.bytes += body.length) <= largestRecordingBytes)
        this.responses[key] = request === response.request() ? kept : { ...kept, movedTo: response.url() };
    }
  }
}

const keyOf = (method: string, url: string) => `${method} ${url.replace(/#.*/, '')}`;

/** The parts of a visit that load `url` from a recording. `onMiss` hears of each script, picture or datum that it lacks. */
export function replaying(
  { responses }: Pick<Recording, 'responses'>,
  url: string,
  onMiss: (url: string) => void = () => undefined,
): Pick<Visit, 'url' | 'networkPolicy'> & { attach: (page: Page) => Promise<undefined> } {
  const withoutQuery = (key: string) => key.replace(/\?.*/, '');
  // A query often holds only the time, or a random number.
  const find = (key: string) =>
    responses[key] ??
    Object.entries(responses).find(([other]) => withoutQuery(other) === withoutQuery(key))?.[1];
  return {
    url: responses[keyOf('GET', url)]?.movedTo ?? url,
    networkPolicy: { origin: 'http://replay.invalid', hosts: [], onDenial: () => undefined },
    async attach(page) {
      await page.route('**/*', (route) => {
        const request = route.request();
        const found = find(keyOf(request.method(), request.url()));
        if (!found && request.method() === 'GET' && !request.url().endsWith('/favicon.ico'))
          onMiss(request.url());
        const headers = { 'content-type': found?.type ?? '', 'access-control-allow-origin': '*' };
        return found ? route.fulfill({ headers, body: Buffer.from(found.base64, 'base64') }) : route.abort();
      });
      return undefined;
    },
  };
}

/** Whether each picture looks like its counterpart, give or take a clock or a blinking cursor. */
export async function lookAlike(
  camera: Camera,
  ones: readonly string[],
  others: readonly string[],
): Promise<boolean> {
  if (ones.length !== others.length) return false;
  const pairs = ones.map((one, index) => [one, others[index] ?? '']).filter(([one, other]) => one !== other);
  if (pairs.length === 0) return true;
  const shares = await camera.withPage({ offline: true }, (page) =>
    page.evaluate((all) => Promise.all(all.map((pair) => gauntlet.difference(pair))), pairs),
  );
  return shares.every((share) => share < 0.01);
}
