import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readExhibit } from '../../src/evidence/exhibit';
import { onStep, openEditor, press } from '../support/editor';
import { writeFiles } from '../support/folders';
import { project, repositoryRoot, until } from '../support/project';
import { planText, referenceText } from '../support/scripts';

describe('a change of mind, in the real editor', function () {
  this.timeout(300_000);

  it('has the run judge the reference that was chosen while Playback was open [long]', async () => {
    const work = await project({ files: { 'famous.md': `${referenceText}\nThe famous one.\n` } });
    const editor = await openEditor(work);
    await editor.storeKey();
    await editor.command('Gauntlet: Start');
    let wizard = await editor.webview('wizard');
    await wizard.getByLabel('The work').fill('A guide as good as refs/model-guide.md');
    await press(wizard, 'Cancel');
    await editor.answerDialog('Discard the unfinished plan?', 'Cancel');
    await press(wizard, 'Just Proceed');
    await onStep(wizard, 'playback');

    await editor.command('View: Show Explorer');
    await editor.contextMenu('famous.md', 'Use as Gauntlet Reference');
    await until(() => wizard.isDetached());
    wizard = await editor.webview('wizard');
    await onStep(wizard, 'rubric');
    await wizard.getByText('You have changed the reference since').waitFor();
    await editor.screenshot('stale-step');
    await press(wizard, 'Keep It');
    await wizard.getByText('The famous one.').waitFor();
    await press(wizard, 'Save and Run');
    await until(() => work.store.list(work.folder).length === 1, 'the run');
    assert.match(readExhibit(work.paths().reference.shown).texts[0].text, /The famous one/);
  });

  it('runs a saved plan as it is now, after an edit and after a reload, and shows its warnings [long]', async () => {
    const scan = readFileSync(join(repositoryRoot, 'test/fixtures/documents/text-cover-scanned-body.pdf'));
    const planWith = (budget_requests) => planText({ keys: { reference: 'scan.pdf', budget_requests } });
    const work = await project({ files: { 'scan.pdf': scan, 'plan.md': planWith(50) } });
    const editor = await openEditor(work);
    await editor.storeKey();
    await editor.openFile('plan.md');
    await editor.page.getByRole('button', { name: 'Run this plan' }).click();
    await (await editor.webview('wizard')).getByRole('button', { name: 'Run', exact: true }).waitFor();
    await editor.reload();
    const playback = await editor.webview('wizard');
    await playback.getByRole('note').getByText('on pages 2 to 4 of 4').waitFor();
    await editor.screenshot('playback-warning');

    writeFiles(work.folder, { 'plan.md': planWith(1) });
    await playback.locator('#action-next').click();
    await playback.getByText('This is how it would run now.').waitFor();
    assert.deepEqual(work.store.list(work.folder), []);
    await press(playback, 'Run');
    await editor.row('scan.pdf in the reference has no text').waitFor();
    assert.equal(work.board().budget.requests, 1);
  });
});
