import { messageOf } from '../../core/errors';
import { paragraphs, truncate } from '../../core/text/format';
import { CaptureError } from '../browser/camera';
import { serveWork, type Site, withSite } from '../browser/site';
import type { Exhibit } from '../exhibit';
import { defineMedium } from './medium';

/** A server. Critics get its answers to the plan's `requests`. */
export const requests = defineMedium({
  id: 'requests',
  noun: 'a server',
  choice: { label: 'As an API', detail: 'Requests with their responses.' },
  keys: { serve: 'optional' },
  capture: (copy) => withSite(serveWork(copy), (site) => exchange(site, copy.presentation.requests ?? [])),
});

const deadlineMs = 20_000;
const maxCharacters = 8000;
/** These say nothing about the work, and differ from one capture to the next. */
const noise = ['date', 'connection', 'keep-alive', 'transfer-encoding'];

/** Sends each `METHOD /path body` to the work's own server, in order, and writes down what comes back. */
async function exchange({ origin }: Site, requests: readonly string[]): Promise<Exhibit> {
  const told: string[] = [];
  for (const request of requests) {
    const [, method = '', path = '', body = ''] = /^(\S+)\s+(\S+)\s*([^]*)$/.exec(request) ?? [];
    try {
      const response = await fetch(origin + path, {
        method,
        redirect: 'manual',
        signal: AbortSignal.timeout(deadlineMs),
        ...(body !== '' && {
          body,
          headers: { 'content-type': /^[[{]/.test(body) ? 'application/json' : 'text/plain' },
        }),
      });
      const headers = [...response.headers]
        .filter(([name]) => !noise.includes(name))
        .map((header) => header.join(': '));
      told.push(
        [
          `> ${request}`,
          `< ${response.status} ${response.statusText}`,
          ...headers,
          '',
          await startOf(response),
        ].join('\n'),
      );
    } catch (error) {
      throw new CaptureError(`${method} ${path} got no answer: ${messageOf(error)}`);
    }
  }
  return { texts: [{ path: 'requests.txt', text: `${paragraphs(...told)}\n` }], pictures: [] };
}

/** The start of a response, whose body may be a stream with no end. */
async function startOf({ body }: Response): Promise<string> {
  let text = '';
  for await (const part of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += part;
    if (text.length > maxCharacters) break;
  }
  return truncate(text, maxCharacters);
}
