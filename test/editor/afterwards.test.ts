import assert from 'node:assert/strict';
import { openEditor, press } from '../support/editor';
import { commitAll, everythingIn, git, writeFiles } from '../support/folders';
import { project, until } from '../support/project';
import { builtText, prefersReference } from '../support/scripts';

/** A run that lost one panel over the FAQ and then won, and an editor that shows it. */
async function afterAWin() {
  const panelist = (request) =>
    request.step === 'panel-3/1/panelist' &&
    prefersReference(request, { problem: '<img src=x> [a](command:b)' });
  const work = await project({ script: { panelist } });
  commitAll(work.folder);
  git(work.folder, 'config', 'user.name', 'The User');
  git(work.folder, 'config', 'user.email', 'user@localhost');
  await work.run();
  const editor = await openEditor(work);
  await editor.showTree();
  return { work, editor };
}

describe('a finished run, in the real editor', function () {
  this.timeout(240_000);

  it('is reviewed, applied in each way, undone and discarded', async () => {
    const { work, editor } = await afterAWin();
    await editor.inline('User guide', 'Review Changes');
    await editor.tab('Changes: User guide (2 files)').waitFor();
    await until(async () => /Built in round 2/.test(await editor.shownText()));
    await editor.screenshot('review-changes');

    await editor.contextMenu('User guide', 'Apply Another Build');
    await editor.pick('merge 1 (2 of 3 slices clear)');
    await editor.toast('2 files changed').waitFor();
    assert.equal(work.read('docs/faq.md'), builtText('faq', 1));
    await editor.toast('2 files changed').getByRole('button', { name: 'Undo Apply' }).click();
    await editor.toast('Took back the changes to 2 files').waitFor();
    assert.equal(git(work.folder, 'status', '--short'), '');

    await editor.contextMenu('User guide', 'Apply as a New Branch');
    await editor.input('Apply as a new branch', 'better-docs');
    await editor.toast('on the branch better-docs').waitFor();
    assert.deepEqual(
      [git(work.folder, 'show', 'better-docs:docs/faq.md'), git(work.folder, 'status', '--short')],
      [builtText('faq', 2), ''],
    );

    await editor.openFile('docs/faq.md:3');
    await editor.page.keyboard.type('Unsaved and mine. ');
    await editor.inline('User guide', 'Apply');
    await editor.answerDialog('save 1 open file', 'Continue');
    await editor.page.getByText('Your changes conflict with the build in 1 file').waitFor();
    assert.equal(git(work.folder, 'status', '--short'), ' M docs/faq.md\n');
    await editor.screenshot('conflict');
    await editor.answerDialog('conflict', 'Resolve in Merge Editor');
    await editor.tab('Merging: faq.md').waitFor();
    await editor.page.locator('.merge-editor').getByText('Accept The build').first().waitFor();
    await editor.screenshot('merge-editor');
    await editor.page.locator('.merge-editor').getByText('Accept The build').first().click();
    await editor.page.keyboard.press('ControlOrMeta+S');
    await until(() => work.read('docs/faq.md') === builtText('faq', 2));

    writeFiles(work.folder, { 'docs/guide.md': `Two new\nlines.\n${builtText('guide', 1)}` });
    await editor.row('R1 closed').click();
    await editor.tab(/^guide\.md$/).waitFor();
    await editor.cursorAt(5);

    const before = everythingIn(work.folder);
    await editor.contextMenu('User guide', 'Discard the Run');
    await editor.answerDialog(/frees [\d.]+ MB/, 'Discard');
    await editor.page.getByRole('button', { name: 'Try the Demo' }).waitFor();
    assert.deepEqual([work.store.list(work.folder), everythingIn(work.folder)], [[], before]);
  });

  it('has a report that survives a reload and exports, and can be run again from its result [long]', async () => {
    const { work, editor } = await afterAWin();
    await editor.row('Open the report').click();
    await editor.webview('report');
    await editor.reload();
    const report = await editor.webview('report');
    await press(report, 'Just Show Me');
    await report.getByText('Best build: merge 2').waitFor();
    await report.getByText('Vote 1: prefers the reference').click();
    await report.getByText('<img src=x> [a](command:b)').waitFor();
    assert.equal(await report.locator('img, a').count(), 0);
    assert.deepEqual(
      await report
        .getByRole('row', { name: /^R3/ })
        .getByRole('cell')
        .allInnerTexts()
        .then((cells) => cells.map((cell) => cell.trim())),
      ['closed', 'sent back, then closed', 'closed'],
    );
    await report.getByRole('img', { name: 'round 1: 0 defects, round 2: 0 defects' }).first().waitFor();
    await press(report, 'Export as Markdown');
    // A long line is shown wrapped.
    const exported = async () => (await editor.shownText()).replace(/\s/g, '');
    await until(async () => (await exported()).includes('**WON.**'));
    await until(async () => (await exported()).includes('(<docs/guide.md#L3>)'));

    const { id } = work.paths();
    await editor.command('Gauntlet: Run Again from This Result');
    await editor.enterKey();
    const playback = await editor.webview('wizard');
    await playback
      .getByRole('group', { name: 'Yours, as the run starts' })
      .getByText('Built in round 2')
      .waitFor();
    await press(playback, 'Run');
    await editor.toast('WON').waitFor();
    assert.notEqual(work.paths().id, id);
    assert.match(work.standIn.of('guide/1/critic').at(-1).files['docs/faq.md'], /Built in round 2/);
    assert.deepEqual((await work.apply()).written, ['docs/faq.md', 'docs/guide.md']);
  });
});
