import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { BrowserContextOptions, Page, Route } from 'playwright-core';
import { type Denial, hostDenial } from '../../core/run/commands';
import type { Camera } from './camera';

/** What a page under test may reach. The browser runs outside the sandbox, so it needs limits of its own. */
export interface NetworkPolicy {
  /** The page's own server. */
  origin: string;
  /** The other hosts that the page may read from. */
  hosts: readonly string[];
  onDenial: (denial: Denial) => void;
}

/** Gives `work` a fresh page that keeps to the policy. With none, the page may load what it likes. */
export async function withPolicy<T>(
  camera: Camera,
  options: BrowserContextOptions,
  networkPolicy: NetworkPolicy | null,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  const end = networkPolicy && (await refusingProxy(networkPolicy));
  return camera
    .withPage({ ...options, proxy: end?.proxy }, async (page) => {
      if (networkPolicy) await enforce(page, networkPolicy);
      return work(page);
    })
    .finally(() => end?.close());
}

/** A proxy that refuses everything. Only the page's own server is exempt from it, so whatever slips past `enforce` goes nowhere. */
async function refusingProxy({
  origin,
}: NetworkPolicy): Promise<{ proxy: BrowserContextOptions['proxy']; close: () => void }> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    bypass: `<-loopback>,${new URL(origin).host}`,
  };
  return { proxy, close: () => server.close() };
}

/** Fetches what the page may read on its behalf, and reports the rest. */
async function enforce(page: Page, networkPolicy: NetworkPolicy): Promise<void> {
  const isForeign = (url: URL) => /^https?:$/.test(url.protocol) && url.origin !== networkPolicy.origin;
  await page
    .context()
    .route(isForeign, (route) =>
      relay(route, networkPolicy).catch(() => route.abort('failed').catch(() => undefined)),
    );
}

async function relay(route: Route, { hosts, onDenial }: NetworkPolicy): Promise<void> {
  const request = route.request();
  const refuse = (denial: Denial) => {
    onDenial(denial);
    return route.abort('blockedbyclient');
  };
  let url = new URL(request.url());
  for (let redirects = 0; redirects < 10; redirects++) {
    if (!isListed(url, hosts)) return refuse(hostDenial(url.host));
    if (!['GET', 'HEAD'].includes(request.method()))
      return refuse({
        text: `A page's ${request.method()} request to ${url.host} was refused. It may only read.`,
        host: null,
      });
    const { accept = '*/*', 'user-agent': agent = '' } = request.headers();
    const response = await fetch(url, {
      method: request.method(),
      headers: { accept, 'user-agent': agent },
      redirect: 'manual',
      signal: AbortSignal.timeout(30_000),
    });
    const next = response.headers.get('location');
    if (next === null || response.status < 300 || response.status > 399) {
      const headers = {
        'content-type': response.headers.get('content-type') ?? '',
        'access-control-allow-origin': '*',
      };
      return route.fulfill({
        status: response.status,
        headers,
        body: Buffer.from(await response.arrayBuffer()),
      });
    }
    url = new URL(next, url);
  }
  return route.abort('failed');
}

function isListed({ hostname, port, protocol }: URL, hosts: readonly string[]): boolean {
  return hosts.some((host) => {
    const [name = '', wanted] = host.split(':');
    const named = name.startsWith('*.') ? hostname.endsWith(name.slice(1)) : hostname === name;
    return named && (wanted === undefined || wanted === (port || (protocol === 'https:' ? '443' : '80')));
  });
}
