import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { demoSettings, scriptedProvider } from '../../src/demo/provider';
import { copySample, samplePlanPath } from '../../src/demo/sample';
import { createRun } from '../../src/engine/launch/create';
import { preflight } from '../../src/engine/launch/preflight';
import { onStep, openEditor, press, seriousFaults } from '../support/editor';
import { afterThisTest } from '../support/hooks';
import { project, until } from '../support/project';

const looks = {
  dark: { theme: 'Dark Modern', kind: 'dark' },
  light: { theme: 'Light Modern', kind: 'light' },
  contrast: { theme: 'Dark High Contrast', kind: 'high-contrast' },
  narrow: { theme: 'Dark Modern', kind: 'dark', width: 500 },
};

/** This also leaves a picture of each screen in .cache/screenshots, for a person to look at. */
describe('every screen, in the real editor', function () {
  this.timeout(400_000);

  it('has no serious accessibility fault and no sideways scrolling: dark, light, in high contrast and narrow [long]', async () => {
    const folder = copySample();
    afterThisTest(() => rmSync(folder, { recursive: true }));
    const work = await project({ folder });
    const options = { provider: scriptedProvider(0) };
    await createRun(
      work.store,
      await preflight(work.store, { folder, planPath: samplePlanPath, settings: demoSettings }),
    );
    await work.resume(options);
    const editor = await openEditor(work);
    await editor.storeKey();

    const faults = [];
    async function inEachLook(visit) {
      await editor.showTree();
      for (const [look, { theme, kind, width }] of Object.entries(looks)) {
        await editor.chooseTheme(theme);
        if (width) await editor.command('View: Toggle Primary Side Bar Visibility');
        // The activity bar takes 48 px.
        await editor.page.setViewportSize({ width: width ? width + 48 : 1280, height: 900 });
        await visit(async (frame, name) => {
          await frame.locator(`body.vscode-${kind}`).waitFor();
          await frame.evaluate('document.fonts.ready');
          await editor.page.mouse.move(0, 0);
          await editor.screenshot(`${look}-${name}`, { style: '.context-view { display: none !important }' });
          faults.push(...(await seriousFaults(frame)).map((fault) => `${look} ${name}: ${fault}`));
          if (await frame.evaluate('document.documentElement.scrollWidth > innerWidth'))
            faults.push(`${look} ${name} scrolls sideways`);
        });
      }
    }
    const scrollTo = (frame, text) =>
      frame.getByText(text, { exact: true }).evaluate((element) => element.scrollIntoView());

    await inEachLook(async (inspect) => {
      await editor.command('Gauntlet: Start');
      const wizard = await editor.webview('wizard');
      const next = async (step) => {
        await press(wizard, 'Next');
        await onStep(wizard, step);
        await inspect(wizard, step);
      };
      await inspect(wizard, 'deliverable');
      await wizard.getByLabel('The work').fill('lib.js');
      await next('reference');
      await wizard.getByLabel('A file or folder').fill('reference/README.md');
      await next('modality');
      await wizard.getByLabel('Use this reference instead').last().fill('tally.js');
      await press(wizard, 'Next');
      await onStep(wizard, 'reference');
      for (const step of ['cap', 'launch', 'rubric', 'aspects']) await next(step);
      await wizard.getByLabel('Edit them').check();
      await inspect(wizard, 'aspects-edit');
      for (const step of ['strategy', 'commands', 'playback']) await next(step);
      await scrollTo(wizard, /^The reference \(/);
      await inspect(wizard, 'playback-sides');
      await press(wizard, 'Cancel');
      await editor.answerDialog('Discard the unfinished plan?', 'Discard');
      // A key that goes to a page that is closing is lost.
      await until(() => wizard.isDetached());

      await editor.command('Gauntlet: Show Report');
      await inspect(await editor.webview('report'), 'report-stalled');
      await editor.command('View: Close All Editors');
    });

    await work.decide('d1', 'keep-going');
    await work.resume(options);
    await editor.command('Gauntlet: Show Report');
    const report = await editor.webview('report');
    await report.getByText('Judge it yourself').waitFor();
    await inEachLook(async (inspect) => {
      await scrollTo(report, 'WON');
      await inspect(report, 'report-won');
      await scrollTo(report, 'The drafts, side by side');
      await inspect(report, 'report-drafts');
      await scrollTo(report, 'What each panelist said');
      await inspect(report, 'report-verdicts');
    });
    assert.deepEqual(faults, []);
  });
});
