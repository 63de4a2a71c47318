import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { TLSSocket } from 'node:tls';
import { selfSigned } from '../support/commands';
import { openEditor } from '../support/editor';
import { writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { fill, longPlan, upTo } from '../support/long-run';
import { project, until } from '../support/project';
import { referenceText } from '../support/scripts';

const host = 'models.company.test';

/** A company's proxy on loopback, which is the only way to `host`. It ends TLS itself, with `keys`. */
async function proxyTo(standIn, keys) {
  const proxy = { keys, url: '' };
  const server = createServer((_, response) => response.writeHead(403).end()).on(
    'connect',
    ({ url }, socket) => {
      socket.on('error', () => undefined);
      if (url !== `${host}:443`) return socket.destroy();
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const ends = [
        new TLSSocket(socket, { isServer: true, ...proxy.keys }),
        connect(Number(new URL(standIn.url).port), '127.0.0.1'),
      ];
      for (const end of ends)
        end.on('error', () => undefined).on('close', () => ends.forEach((each) => each.destroy()));
      ends[0].pipe(ends[1]).pipe(ends[0]);
    },
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterThisTest(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}

describe('the editor', function () {
  this.timeout(240_000);

  it("uses VS Code's proxy and a company's certificate, and names one that it does not trust [long]", async () => {
    const work = await project();
    await work.create();
    const company = selfSigned(`DNS:${host}`);
    const proxy = await proxyTo(work.standIn, selfSigned(`DNS:${host}`));
    const editor = await openEditor(work, {
      settings: {
        'http.proxy': proxy.url,
        'http.systemCertificatesNode': true,
        'gauntlet.baseUrl': `https://${host}`,
      },
      env: { SSL_CERT_FILE: company.file },
    });
    await editor.storeKey();
    await editor.command('Gauntlet: Resume');
    await editor.toast(/No reply from https:\/\/models\.company\.test: self-signed certificate/).waitFor();
    assert.deepEqual(work.standIn.requests, []);

    proxy.keys = company;
    await editor.command('Gauntlet: Resume');
    await editor.toast('WON').waitFor();
  });

  it('opens, closes and reopens the report of 10,000 events and 200 screenshots, and draws only the latest rounds [long]', async () => {
    const work = await project({ files: { 'plan.md': longPlan(4, 5), 'reference.md': referenceText } });
    const paths = await work.create();
    const shots = upTo(200).map((number) => `shots/${number}/light-part01.jpg`);
    writeFiles(paths.directory, Object.fromEntries(shots.map((path) => [path, ''])));
    fill(paths, 10_000, (lane, round) => ({
      files: [`@run/${shots[(4 * round + Number(lane[1])) % 200]}`],
      problem: null,
    }));
    const { rounds } = work.board().lanes[0];

    const editor = await openEditor(work);
    for (let opened = 0; opened < 2; opened++) {
      await editor.command('Gauntlet: Show Report');
      const report = await editor.webview('report');
      await report.getByRole('button', { name: new RegExp(`^a1 ${rounds - 1}:`) }).waitFor();
      const pictures = await report.locator('img[loading=lazy]').count();
      assert.ok(
        rounds > 50 && pictures > 100 && pictures <= 4 * 40,
        `${pictures} pictures of ${rounds} rounds`,
      );
      await editor.screenshot('long-report');
      await editor.command('View: Close All Editors');
      await until(() => report.isDetached());
    }
  });
});
