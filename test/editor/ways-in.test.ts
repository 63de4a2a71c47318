import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { onStep, openEditor, press } from '../support/editor';
import { temporaryFolder, writeFiles } from '../support/folders';
import { project, until } from '../support/project';
import { call } from '../support/scripts';

describe('the ways in, in the real editor', function () {
  this.timeout(240_000);

  it("fills the wizard in from the Explorer's menu and from chat, and lets the user pick a reference on disk [long]", async () => {
    const work = await project({ files: { 'README.md': 'Mine.', 'famous.md': 'Theirs.' } });
    const editor = await openEditor(work, { withModels: true });
    await editor.storeKey();
    await editor.command('View: Show Explorer');
    await editor.contextMenu('README.md', 'Improve This with Gauntlet');
    let wizard = await editor.webview('wizard');
    await onStep(wizard, 'reference');
    await press(wizard, 'Pick a File…');
    await editor.quickInput.locator('.monaco-list-row', { hasText: 'famous.md' }).waitFor();
    await editor.input('Pick the reference', `${work.folder}/plan.md`);
    await until(async () => (await wizard.getByLabel('A file or folder').inputValue()) === 'plan.md');

    await editor.contextMenu('famous.md', 'Use as Gauntlet Reference');
    await until(() => wizard.isDetached());
    wizard = await editor.webview('wizard');
    await onStep(wizard, 'cap');
    assert.match(
      await wizard.getByRole('navigation').innerText(),
      /Deliverable\s+README\.md\s+Reference\s+famous\.md/,
    );

    await press(wizard, 'Cancel');
    await editor.answerDialog('Discard the unfinished plan?', 'Discard');
    await until(() => wizard.isDetached());
    await editor.command('Chat: Open Chat');
    await editor.page.locator('.interactive-input-editor').click();
    await editor.page.keyboard.type('@gauntlet docs/guide.md as good as refs/model-guide.md');
    await editor.page.keyboard.press('Enter');
    await onStep(await editor.webview('wizard'), 'cap');
    await editor.screenshot('chat');
    assert.deepEqual(work.standIn.requests, []);
  });

  it('marks mistakes in a plan file as they are typed, and runs it from its lens after a Playback [long]', async () => {
    const work = await project({ plan: { keys: { rounds: 3 } } });
    const editor = await openEditor(work);
    const { page } = editor;
    await editor.storeKey();
    await editor.openFile('plan.md:7');
    await page.getByRole('button', { name: 'Run this plan' }).waitFor();
    await page.keyboard.press('End');
    await page.keyboard.type('x');
    await editor.command('Problems: Focus on Problems View');
    await page.getByRole('treeitem', { name: /`rounds` cannot be "3x".*line 7/ }).waitFor();
    await editor.screenshot('plan-file');
    await page.getByRole('button', { name: 'Run this plan' }).click();
    await (await editor.webview('wizard')).getByRole('alert').getByText('plan.md, line 7').waitFor();
    await editor.command('View: Close Editor');

    await editor.openFile('plan.md:7');
    await page.keyboard.press('End');
    await page.keyboard.press('Backspace');
    await page.getByText('No problems have been detected').waitFor();
    await editor.openFile('docs/faq.md');
    await page.keyboard.type('Unsaved. ');
    await editor.openFile('plan.md:1');
    await page.getByRole('button', { name: 'Run this plan' }).click();
    const playback = await editor.webview('wizard');
    await playback.getByText('rounds: 3').waitFor();
    assert.deepEqual(work.standIn.requests, []);
    await press(playback, 'Run');
    await editor.answerDialog('unsaved changes', 'Save and Run');
    await editor.toast('WON').waitFor();
    assert.match(work.standIn.of('guide/1/critic')[0].files['docs/faq.md'], /^Unsaved\. # FAQ/);
  });

  it('says before the first question what is missing, and Check Setup says how to mend it [long]', async () => {
    const doctor = ({ body }) =>
      body.model === 'opus'
        ? { status: 404, type: 'not_found_error', message: 'model: opus' }
        : call('confirm', { colour: 'green' });
    const work = await project({ script: { doctor } });
    const bin = temporaryFolder();
    const editor = await openEditor(work, {
      settings: { 'gauntlet.roles': { critic: { model: 'opus' } } },
      env: { PATH: `${bin}:${process.env.PATH}` },
    });
    const dialog = editor.page.locator('.monaco-dialog-box');
    writeFiles(bin, { git: { link: '/bin/false' } });
    await editor.command('Gauntlet: Start');
    await editor.toast('Gauntlet needs git').waitFor();
    await editor.command('Gauntlet: Check Setup');
    assert.match(
      await dialog.innerText(),
      /Git: failed.*Install git[^]*Key: failed. None is stored[^]*Sandbox: ok[^]*Browser: ok/,
    );
    await editor.answerDialog('Gauntlet cannot run yet', 'Cancel');
    rmSync(join(bin, 'git'));
    await editor.command('Gauntlet: Start');
    await editor.quickInput.getByText('Which model should it use?').waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.toast('Gauntlet has no model').getByRole('button', { name: 'Set API Key' }).click();
    await editor.enterKey('wrong-key');
    await editor.toast('The API key is stored').waitFor();
    await editor.command('Gauntlet: Start');
    await editor.toast('The API key was refused').waitFor();
    await editor.clearToasts();
    await editor.storeKey();
    await editor.command('Gauntlet: Start');
    await editor.toast('not found (model: opus)').waitFor();
    assert.deepEqual(
      [await editor.page.locator('.tab').count(), work.standIn.requests, existsSync(work.home)],
      [0, [], false],
    );

    await editor.command('Gauntlet: Check Setup');
    assert.match(await dialog.innerText(), /Git: ok[^]*Model: ok. claude-opus[^]*Model: failed. opus: /);
    await editor.screenshot('check-setup');
    await editor.answerDialog('Gauntlet cannot run yet', 'Choose Models');
    await editor.quickInput.getByText('Every role').waitFor();
  });

  it('starts nothing in Restricted Mode', async () => {
    const editor = await openEditor(await project(), {
      trusted: false,
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
    await editor.command('Gauntlet: Start');
    await editor.toast('does not work in Restricted Mode').waitFor();
  });
});
