import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onStep, openEditor, press } from '../support/editor';
import { never, project, until } from '../support/project';

function savedPlan({ folder, read }) {
  const plans = '.claude/gauntlet-loop/plans';
  return existsSync(join(folder, plans)) && read(`${plans}/${readdirSync(join(folder, plans))[0]}`);
}

const focused = (frame) =>
  frame.evaluate('[document.activeElement.id, document.activeElement.selectionStart]');

describe('the wizard, in the real editor', function () {
  this.timeout(240_000);

  it('can be finished by keyboard alone, rubric and all', async () => {
    const work = await project();
    const editor = await openEditor(work);
    const { keyboard } = editor.page;
    await editor.command('Gauntlet: Start');
    await editor.enterKey();
    const wizard = await editor.webview('wizard');
    const focusOn = (id) => until(async () => (await focused(wizard))[0] === id, `the focus on ${id}`);
    const keys = async (...names) => {
      for (const name of names) await keyboard.press(name);
    };

    await focusOn('request');
    await keyboard.type('A guide');
    await keys('ControlOrMeta+Enter');
    await focusOn('reference.typed');
    await keyboard.type('AAA quality');
    await keys('Enter');
    await wizard.getByRole('alert').getByText('"AAA quality" is not a file or folder').waitFor();
    await wizard.locator('[id="reference.typed"][aria-invalid=true]:focus').waitFor();
    await keys('Tab', 'Enter');
    await focusOn('reference-0');
    await keys('Enter');
    await focusOn('cap-0');
    await keys('ArrowDown', 'Enter');
    await focusOn('launch-0');
    await keys('ArrowDown', 'Enter');

    await focusOn('slice-0');
    await keys('Tab', 'Tab', 'Tab', 'Tab', 'Enter');
    await focusOn('item-R4');
    await keyboard.type('No <b>padding</b>.');
    await keys('Alt+ArrowDown');
    await until(
      async () =>
        (await wizard.getByRole('group', { name: 'slice 2' }).locator('#item-R4:focus').count()) === 1,
    );
    await keys('ControlOrMeta+Enter');
    await onStep(wizard, 'aspects');
    await keys('ControlOrMeta+Enter');
    await onStep(wizard, 'strategy');
    await keys('ControlOrMeta+Enter');
    await onStep(wizard, 'playback');
    await focusOn('heading');
    await keys('Tab', 'Tab', 'Tab', 'Tab');
    await keyboard.type('12');
    await keys('Enter');
    await wizard.getByText('budget_usd: 12').waitFor();
    assert.equal(savedPlan(work), false, 'Enter in a field confirmed Playback');
    await keys('ControlOrMeta+Enter');

    await editor.toast('The plan is saved as .claude/gauntlet-loop/plans/').waitFor();
    assert.match(
      savedPlan(work),
      /^rounds: 5\n[^]*### Examples\n\n- \*\*R4\*\* No <b>padding<\/b>\.\n- \*\*R2\*\*/m,
    );
    assert.ok(work.standIn.requests.every(({ lane }) => lane === 'plan'));
    assert.deepEqual(work.store.list(work.folder), []);
  });

  it('shows and stops the planner, recovers from its failure, and keeps a draft and its caret [long]', async () => {
    const replies = [never(), { status: 402, type: 'billing_error' }];
    const work = await project({ script: { planner: () => replies.shift() } });
    const editor = await openEditor(work);
    const { keyboard } = editor.page;
    await editor.command('Gauntlet: Start from One Line');
    await editor.input('X as good as Y', 'docs/guide.md as good as refs/model-guide.md');
    await editor.enterKey();
    let wizard = await editor.webview('wizard');
    await onStep(wizard, 'cap');
    await press(wizard, 'Just Proceed');
    await wizard.getByRole('status').getByText('The planner is drafting a rubric. It is thinking').waitFor();
    await until(() => work.standIn.requests.length === 1);
    await editor.screenshot('planner-busy');
    await press(wizard, 'Stop');
    await press(wizard, 'Ask the Planner');
    await wizard.getByRole('alert').getByText('The account has no credit').waitFor();
    await press(wizard, 'Ask the Planner');

    await press(wizard, 'Remove R2');
    await press(wizard, 'Undo removing R2');
    await press(wizard, 'Move slice 3 up');
    await wizard.locator('#item-R2').fill('Half edited');
    for (let times = 0; times < 6; times++) await keyboard.press('ArrowLeft');
    await keyboard.type('way ');
    const stillThere = async () => {
      wizard = await editor.webview('wizard');
      assert.equal(await wizard.locator('#item-R2').inputValue(), 'Half way edited');
      assert.equal(await wizard.locator('#slice-1').inputValue(), 'Troubleshooting');
      await until(async () => String(await focused(wizard)) === 'item-R2,9', 'the caret');
    };
    await stillThere();
    await editor.command('File: New Untitled Text File');
    await editor.tab('Untitled').waitFor();
    await editor.command('View: Close Editor');
    await stillThere();
    await editor.reload();
    await stillThere();
    assert.equal(work.standIn.requests.length, 3);

    await press(wizard, 'Back');
    await onStep(wizard, 'launch');
    await wizard.getByRole('navigation').getByRole('button', { name: 'Rubric' }).click();
    await onStep(wizard, 'rubric');
    await press(wizard, 'Next');
    await wizard.getByLabel('Edit them').check();
    await wizard.getByRole('group', { name: 'aspect 2' }).getByLabel('guide', { exact: true }).check();
    await wizard.getByLabel('Id of aspect 1').fill('intro');
    await press(wizard, 'Add an aspect');
    for (const id of ['intro', 'intro-2', 'intro']) await wizard.getByLabel('Id of aspect 3').fill(id);
    await press(wizard, 'Remove aspect 3');
    await press(wizard, 'Next');
    await onStep(wizard, 'strategy');
    await press(wizard, 'Next');
    await wizard.getByText('**faq** (R2; after intro)').waitFor();
    await press(wizard, 'Cancel');
    await editor.answerDialog('Discard the unfinished plan?', 'Discard');
    await until(() => readdirSync(work.store.draftsFolder).length === 0);
    assert.equal(savedPlan(work), false);
  });
});
