import assert from 'node:assert/strict';
import { onStep, openEditor, press, seriousFaults } from '../support/editor';
import { project, until } from '../support/project';
import { call, submitBuild, write } from '../support/scripts';

describe('a measured run, in the real editor', function () {
  this.timeout(240_000);

  it('goes from a request for something smaller to a win, plotted in the tree and the report [long]', async () => {
    const size = {
      name: 'size',
      run: 'echo $(($(cat size.txt) + RANDOM % 9))',
      against: null,
      target: '50',
      better: 'lower',
      by: null,
      value: 'output',
      build: null,
    };
    const script = {
      planner: ({ tools }) =>
        tools.includes('submit_measures') &&
        call('submit_measures', {
          title: 'A smaller bundle',
          deliverable: ['size.txt'],
          measures: [size],
          needs_panel: false,
        }),
      builder: ({ turn, round }) =>
        turn === 0 ? write('size.txt', String([70, 30][round - 1])) : submitBuild(),
    };
    const editor = await openEditor(await project({ files: { 'size.txt': '120' }, script }), {
      settings: { 'gauntlet.commands': 'unconfined' },
    });
    await editor.command('Gauntlet: Start');
    await editor.enterKey();
    const wizard = await editor.webview('wizard');
    await wizard.getByLabel('The work').fill('Make the bundle smaller');
    await press(wizard, 'Next');
    await onStep(wizard, 'measures');
    await until(async () => /target/.test(await wizard.getByLabel('Measures', { exact: true }).inputValue()));
    await editor.screenshot('measures-step');
    await press(wizard, 'Just Proceed');
    await press(wizard, 'Save and Run');
    await editor.toast('WON').waitFor();

    await editor.row(/^size, [▁-█]{4} met: 3\d/).click();
    await editor.row(/^round 1 of measures, missed: 7\d.* bar 50/).waitFor();
    await editor.toast('WON').getByRole('button', { name: 'Report' }).click();
    const report = await editor.webview('report');
    await report.getByRole('row', { name: /^merge 1 met: 3\d/ }).waitFor();
    assert.deepEqual(await seriousFaults(report), []);
    await editor.screenshot('measures-report');
  });
});
