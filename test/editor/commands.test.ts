import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import {
  descendantsOf,
  isRunning,
  loopbackServer,
  noneAlive,
  oneAspect,
  processes,
  uniqueSleep,
} from '../support/commands';
import { openEditor, press } from '../support/editor';
import { temporaryFolder } from '../support/folders';
import { project, until } from '../support/project';
import { run, submitBuild, write } from '../support/scripts';

const checks = '{test: "grep Guide docs/guide.md || { echo The heading is gone; false; }"}';

async function playBack(editor) {
  await editor.openFile('plan.md:1');
  await editor.command('Gauntlet: Run a Saved Plan');
  await editor.enterKey();
  return editor.webview('wizard');
}

describe('commands, in the real editor', function () {
  this.timeout(240_000);

  it('run sandboxed from the installed package, with logs and blocked hosts on show, and end with the extension host [long]', async () => {
    const [server, sleep] = [await loopbackServer(), uniqueSleep()];
    const fetch = run(`curl -sS --noproxy '' ${server.url}`);
    const builder = async ({ round, turn }) => {
      if (round === 1) return turn === 0 ? [write('docs/guide.md', 'No heading.'), fetch] : submitBuild();
      if (turn > 0) return submitBuild();
      await until(() => work.board().commands.hosts.length > 0, 'the host to be allowed', 120_000);
      return [write('docs/guide.md', '# Guide\n'), fetch, run(sleep)];
    };
    const work = await project({ plan: { method: oneAspect, keys: { checks } }, script: { builder } });
    const editor = await openEditor(work, { installed: true });
    const playback = await playBack(editor);
    await playback.getByText(/^Sandboxed\..*It has no network\./).waitFor();
    await press(playback, 'Run');

    await editor.toast(`could not reach ${server.host}`).waitFor();
    await editor.row('test, failed on round 1 of guide').waitFor();
    await editor.row('check:test open').click();
    await until(async () => /The heading is gone\n\[Exit code 1\.\]/.test(await editor.shownText()));
    await editor.screenshot('failed-check');
    await editor.inline(`${server.host}, blocked`, 'Allow a Host');
    await editor.row('guide, round 2 · 1 defect · builder is running sleep').waitFor();
    await until(() => isRunning(sleep));
    assert.deepEqual(server.requests, ['GET /']);

    const all = processes();
    const helper = all.find(
      ({ pid, command }) =>
        command.includes('command-helper.js') &&
        descendantsOf(pid, all).some((each) => each.command === sleep),
    );
    assert.match(helper.command, /extensions\/gauntlet\.gauntlet-/);
    const started = [helper, ...descendantsOf(helper.pid, all)];
    process.kill(helper.parent, 'SIGKILL');
    await until(() => noneAlive(started));

    assert.equal((await work.cli('resume')).code, 0);
    await editor.reload();
    await editor.command('Gauntlet: Show Report');
    const report = await editor.webview('report');
    await report.getByRole('button', { name: 'passed on merge 1' }).scrollIntoViewIfNeeded();
    await report.getByText(`${server.host}, which you have allowed since`).waitFor();
    await editor.screenshot('report-commands');
  });

  it('are left to the user where there is no sandbox [long]', async () => {
    const bin = temporaryFolder({
      bwrap: '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1',
    });
    chmodSync(join(bin, 'bwrap'), 0o755);
    const work = await project({
      plan: { method: oneAspect, keys: { checks: '{test: {run: ls, required: true}}' } },
    });
    const editor = await openEditor(work, { env: { PATH: `${bin}:${process.env.PATH}` } });
    const playback = await playBack(editor);
    await playback.getByText(/There is no sandbox here.*Permission denied.*AppArmor/).waitFor();
    await press(playback, 'Run');
    await playback.getByText('The check "test" is required, but commands are off.').waitFor();
    await editor.screenshot('no-sandbox');
    await playback.getByLabel('Run them unconfined').check();
    await press(playback, 'Run');
    await editor.toast('WON').waitFor();
    await editor.row('Commands, unconfined').waitFor();
  });
});
