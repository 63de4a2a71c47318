import assert from 'node:assert/strict';
import { openEditor, press } from '../support/editor';
import { everythingIn, writeFiles } from '../support/folders';
import { project, until } from '../support/project';
import { builtText, prefersReference, stubbornCritic, submitBuild } from '../support/scripts';

describe('what the real editor says of a run', function () {
  this.timeout(300_000);

  it('is about the delivered build, once the user has confirmed Finish [long]', async () => {
    const script = {
      panelist: (request) => (request.round > 1 || request.lane === 'panel-3') && prefersReference(request),
      builder: ({ lane, round }) =>
        lane === 'faq' && round === 3 && submitBuild([], { blocked: 'Which error codes are there?' }),
    };
    const work = await project({ script });
    await work.run();
    const editor = await openEditor(work);
    await editor.showTree();
    await editor.row('User guide, paused, needs you').waitFor();
    await editor.status.filter({ hasText: 'paused, 1 decision' }).waitFor();

    await editor.row('Decide').click();
    await editor.pick('Finish');
    await editor.answerDialog('Finish the run', 'Cancel');
    assert.equal(work.board().ending, null);
    await editor.row('Decide').click();
    await editor.pick('Finish');
    await editor.answerDialog('It cannot be resumed', 'Finish');
    await editor.row('User guide, FINISHED').waitFor();
    await editor.row('Panel, vote 1 · 2 of 3 slices clear').waitFor();
    assert.equal(await editor.row(/stalled/).count(), 0);

    await editor.row('R3 open').click();
    await until(async () => (await editor.shownText()).includes('Built in round 1'));
    await editor.row('Open the report').click();
    const report = await editor.webview('report');
    await report.getByRole('heading', { name: 'What improved' }).waitFor();
    await editor.screenshot('no-win');
    await report
      .locator('section', { hasText: 'falls short' })
      .getByRole('button', { name: 'docs/guide.md:1' })
      .click();
    await editor.tab('guide.md (yours ↔ build)').waitFor();
  });

  it('stays true through a stall, an Apply in mid-run, a new rubric and a new budget [long]', async () => {
    const work = await project({
      script: { critic: stubbornCritic },
      plan: { keys: { budget_requests: 4 } },
    });
    await work.run();
    const editor = await openEditor(work);
    await editor.storeKey();
    await editor.showTree();
    await editor.command('Gauntlet: Raise the Budget');
    await editor.quickInput.locator('input').fill('2');
    await editor.quickInput.getByText('already used 4 requests').waitFor();
    await editor.input('Budget for the whole run', '99');
    await editor.row('The budget is raised').waitFor();

    await editor.inline('User guide', 'Resume');
    const stall = editor.toast('R3 of faq is still open');
    assert.equal(
      await stall.locator('.notification-list-item-message').innerText(),
      'User guide: R3 of faq is still open after three rounds in a row.',
    );
    await editor.row('R3 at docs/faq.md:1: No fix is given').waitFor();
    await editor.screenshot('stall');
    await editor.toast('has its new budget').getByRole('button', { name: 'Resume' }).click();
    await editor.page.getByText('that run is not paused').waitFor();

    await editor.contextMenu('User guide', /^Apply$/);
    await editor.answerDialog('pause the run', 'Continue');
    await editor.row('User guide, paused, needs you · applied').waitFor();
    await editor.row('Decide').click();
    await editor.pick('Adjust Rubric');
    await editor.input('Adjust Rubric', 'Each error has a fix.');
    await editor.clearToasts();
    await editor.inline('User guide', 'Resume');
    await editor.row('User guide, WON · another build applied').waitFor();
    await editor.contextMenu('User guide', 'Open the Plan');
    await editor.tab('plan-2.md').waitFor();

    await editor.row('Open the report').click();
    await press(await editor.webview('report'), 'Apply');
    await editor.row('User guide, WON · applied').waitFor();
    assert.equal(work.read('docs/faq.md'), builtText('faq', 4));
  });

  it('shows a conflict until it is resolved, opens it again on Apply, and closes it on Undo [long]', async () => {
    const work = await project();
    await work.run();
    writeFiles(work.folder, { 'docs/faq.md': '# FAQ\n\nMy answers.\n' });
    const before = everythingIn(work.folder);
    const editor = await openEditor(work);
    await editor.showTree();
    await editor.inline('User guide', 'Apply');
    await editor.answerDialog('conflict', 'Resolve in Merge Editor');
    await editor.page.locator('.merge-editor').getByText('Accept The build').first().waitFor();
    await editor.command('View: Revert and Close Editor');
    await editor.tab('Merging').waitFor({ state: 'hidden' });
    await editor.inline('User guide, WON · conflicts to resolve', 'Apply');
    await editor.page.locator('.merge-editor').getByText('Accept The build').first().waitFor();

    await editor.command('Gauntlet: Undo Apply');
    await editor.answerDialog('save 1 open file', 'Continue');
    await editor.answerDialog('close the merge editor', 'Close with Conflicts');
    await editor.tab('Merging').waitFor({ state: 'hidden' });
    assert.deepEqual(everythingIn(work.folder), before);
  });

  it('has no merge link left once two conflicts are resolved, and Undo gives both files back [long]', async () => {
    const work = await project();
    await work.run();
    writeFiles(work.folder, {
      'docs/guide.md': '# Guide\n\nMy guide.\n',
      'docs/faq.md': '# FAQ\n\nMy answers.\n',
    });
    const before = everythingIn(work.folder);
    const editor = await openEditor(work);
    await editor.openFile('docs/faq.md');
    await editor.showTree();
    await editor.inline('User guide', 'Apply');
    await editor.answerDialog('conflict', 'Resolve in Merge Editor');
    for (const name of ['faq', 'guide']) {
      await editor.tab(`Merging: ${name}.md`).waitFor();
      await editor.page.locator('.merge-editor').getByText('Accept The build').first().click();
      await editor.screenshot(`merging-${name}`);
      await editor.page.keyboard.press('ControlOrMeta+S');
      await until(() => work.read(`docs/${name}.md`) === builtText(name, 1));
      assert.equal(await editor.page.locator('.merge-editor').getByText('Accept The build').count(), 0);
      await editor.command('View: Close Editor');
    }

    await editor.inline('User guide', 'Undo Apply');
    await editor.toast('Took back the changes to 2 files').waitFor();
    assert.deepEqual(everythingIn(work.folder), before);
  });
});
