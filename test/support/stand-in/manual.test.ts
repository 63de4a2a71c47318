import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneAspect } from '../commands';
import { temporaryFolder } from '../folders';
import { closeBrowser, drawing } from '../media';
import { project, until } from '../project';
import { manualScript } from './manual';

describe('the manual mode', () => {
  after(closeBrowser);

  it('writes what is new in each request, with its pictures, and waits for a reply that it can read', async () => {
    const requests = [];
    const { builder } = manualScript(temporaryFolder(), (path) => requests.push(path));
    const work = await project({
      plan: { method: oneAspect },
      files: { 'a.svg': drawing('red') },
      script: { builder },
    });
    const running = work.run();
    const beside = (name) => join(requests[0], '..', name);

    await until(() => requests.length === 1);
    assert.match(
      readFileSync(requests[0], 'utf8'),
      /^# System\n\nYou are the builder[^]*- submit_build: [^]*wombat[^]*01-reply\.yaml/,
    );
    writeFileSync(beside('01-reply.yaml'), 'read a.svg');
    await until(() => existsSync(beside('01-reply-problem.txt')));
    writeFileSync(beside('01-reply.yaml'), '- name: read\n  input: { path: a.svg }');

    await until(() => requests.length === 2);
    assert.match(
      readFileSync(beside('02-request.md'), 'utf8'),
      /^# User\n\n## Result\n\n1\t<svg[^]*\(02-picture-1\.jpg\)/,
    );
    assert.ok(existsSync(beside('02-picture-1.jpg')));
    writeFileSync(
      beside('02-reply.yaml'),
      '- name: submit_build\n  input: { summary: Done., evidence: [], blocked: null }',
    );
    assert.equal((await running).ending, 'WON');
  });
});
