import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, createServer as createTcpServer } from 'node:net';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lookup } from 'mrmime';
import { expect } from '../../core/errors';
import type { Presentation } from '../../core/media/presentation';
import { ancestors, globBase, pathMatcher, sharedFolder } from '../../core/paths';
import { describeResult, describeSetup, endOf } from '../../core/run/commands';
import { paragraphs } from '../../core/text/format';
import type { CopyRunner } from '../../exec/copy-runner';
import { pathInside, realPath } from '../../storage/files';
import { walk } from '../../workspace/listing';
import { looksSecret, touchesGit } from '../../workspace/scope';
import { isHtmlPath } from '../documents';
import { CaptureError } from './camera';

/** A server on this machine's loopback. */
export interface Site {
  origin: string;
  /** Where a shot with no route goes. */
  home: string;
  close: () => Promise<void>;
  /** What a dev server has printed. It is set once the server is closed. */
  output?: string;
}

const startDeadlineMs = 120_000;

/** Serves the work in a copy: with the plan's `serve`, or else as plain files. It throws a `CaptureError` if that fails. */
export async function serveWork({
  folder,
  copyRunner,
  presentation: { serve, deliverable },
}: {
  folder: string;
  copyRunner: CopyRunner | undefined;
  presentation: Presentation;
}): Promise<Site> {
  if (serve !== null) return startServer(expect(copyRunner, 'commands to be on'), serve);
  const pages = deliverable
    .flatMap((pattern) => walk(folder, globBase(pattern)).filter(pathMatcher([pattern])))
    .filter(isHtmlPath);
  const root = sharedFolder(pages);
  const routes = pages.map((page) => posix.join('/', page.slice(root.length)));
  // A page in a subfolder may use files from anywhere in the project.
  const roots = [...ancestors(`${root}/`), '']
    .sort((a, b) => b.length - a.length)
    .map((inner) => join(folder, inner));
  return serveFiles(folder, roots, routes.includes('/index.html') ? '/' : encodeURI(routes[0] ?? '/'));
}

/** Serves the first of `roots` that has a path. It follows no link out of `folder`. */
export async function serveFiles(folder: string, roots: readonly string[], home: string): Promise<Site> {
  const locate = (candidate: string) => {
    try {
      const file = realPath(candidate);
      const inner = pathInside(realPath(folder), file);
      return inner !== undefined && !looksSecret(inner) && !touchesGit(inner) && statSync(file).isFile()
        ? [file]
        : [];
    } catch {
      return [];
    }
  };
  const server = createServer(({ url = '/' }, response) => {
    const path = safeDecode(url.replace(/[?#].*/, ''));
    const [file] = roots.flatMap((root) =>
      [path, `${path}/index.html`, `${path}.html`].flatMap((name) => locate(join(root, name))),
    );
    if (file === undefined) {
      response.writeHead(404).end('Not found');
    } else if (file.endsWith('index.html') && !/(\/|index(\.html)?)$/.test(path)) {
      response.writeHead(302, { location: url.replace(/^\/*([^?#]*)/, '/$1/') }).end();
    } else {
      const type = lookup(file.toLowerCase()) ?? 'application/octet-stream';
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' });
      createReadStream(file)
        .on('error', () => response.destroy())
        .pipe(response);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
  };
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, home, close };
}

function safeDecode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

async function startServer(copyRunner: CopyRunner, command: string): Promise<Site> {
  const prepared = await copyRunner.prepare();
  const port = await freePort();
  const origin = `http://localhost:${port}`;
  const stop = new AbortController();
  const ended = copyRunner.serve(command, port, stop.signal);
  const over = new AbortController();
  ended.then(
    () => over.abort(),
    () => over.abort(),
  );
  const close = async () => {
    stop.abort();
    site.output = (await ended).output;
  };
  const site: Site = { origin, home: '/', close };

  const deadline = AbortSignal.timeout(startDeadlineMs);
  const signal = AbortSignal.any([deadline, over.signal]);
  while (!signal.aborted) {
    const answer = await fetch(origin, { method: 'HEAD', redirect: 'manual', signal }).catch(() => undefined);
    if (answer) return site;
    await sleep(100);
  }
  await close();
  const result = await ended;
  const fault = deadline.aborted
    ? `did not listen on $PORT within ${startDeadlineMs / 1000} s`
    : 'ended before it served anything';
  const said = deadline.aborted ? result.output : describeResult(result);
  throw new CaptureError(
    paragraphs(`\`${command}\` ${fault}.`, describeSetup(copyRunner.setup, prepared), endOf(said, 2000)),
  );
}

async function freePort(): Promise<number> {
  const probe = createTcpServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function withSite<T>(starting: Promise<Site>, work: (site: Site) => Promise<T>): Promise<T> {
  const site = await starting;
  try {
    return await work(site);
  } finally {
    await site.close();
  }
}
