import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onStep, openEditor, press } from '../support/editor';
import { commitAll, git } from '../support/folders';
import { project, until } from '../support/project';
import { builtText, prefersReference, stubbornCritic } from '../support/scripts';

describe('the main job, in the real editor', function () {
  this.timeout(240_000);

  it('goes, in the installed package, from the palette, through a stall and a lost panel, to a win and Apply', async () => {
    const panelist = (request) => request.step === 'panel-2/1/panelist' && prefersReference(request);
    const work = await project({ script: { critic: stubbornCritic, panelist } });
    const { folder, standIn } = work;
    commitAll(folder);
    const editor = await openEditor(work, { installed: true });
    const { keyboard } = editor.page;

    await editor.command('Gauntlet: Start');
    await editor.enterKey();
    const wizard = await editor.webview('wizard');
    await wizard.getByLabel('The work').click();
    await keyboard.type('A guide and a FAQ for the wombat tool');
    await press(wizard, 'Next');
    await wizard.getByLabel('A file or folder').fill('refs/model-guide.md');
    for (const step of ['reference', 'cap', 'launch', 'rubric', 'aspects', 'strategy']) {
      await onStep(wizard, step);
      await press(wizard, 'Next');
    }
    await onStep(wizard, 'playback');
    const playedBack = await wizard.getByRole('group', { name: 'Plan', exact: true }).textContent();
    assert.deepEqual(standIn.steps(), ['plan/1/planner', 'plan/2/planner']);
    await press(wizard, 'Save and Run');

    await editor.row('guide, done').waitFor();
    await editor.row('faq, stalled · round 3').waitFor();
    await editor.row('R1 closed').locator('.codicon-pass-filled').waitFor();
    await editor.row('R3 stalled').locator('.codicon-warning').waitFor();
    await editor.screenshot('stall');
    await editor
      .toast('R3 of faq is still open after three rounds')
      .getByRole('button', { name: 'Keep Going' })
      .click();

    await editor.toast('WON').waitFor();
    const steps = standIn.steps();
    const order = [
      'faq/4/critic',
      'integration/1/integrator',
      'panel-2/1/panelist',
      'guide/2/builder',
      'integration/2/critic',
      'panel-2/2/panelist',
      'panel-2/3/panelist',
    ];
    assert.deepEqual(
      steps.filter((step) => order.includes(step)),
      order,
    );
    assert.ok(!steps.includes('faq/5/builder'));
    assert.equal(work.board().cost.requests, standIn.requests.length);

    const plans = join(folder, '.claude', 'gauntlet-loop', 'plans');
    const [planName] = readdirSync(plans);
    assert.equal(work.read(`.claude/gauntlet-loop/plans/${planName}`), playedBack);
    assert.equal(statSync(join(plans, planName)).mode & 0o777, 0o600);
    assert.equal(git(folder, 'status', '--short'), '?? .claude/\n');

    await editor.row('R3 closed').click();
    await editor.tab('docs/faq.md (yours ↔ build)').waitFor();
    await editor.cursorAt(3);
    await until(async () => (await editor.shownText()).includes('Built in round 4.'));
    await editor.screenshot('won');

    await editor.inline('User guide', 'Apply');
    await editor.toast('2 files changed').waitFor();
    assert.deepEqual(
      [work.read('docs/guide.md'), work.read('docs/faq.md')],
      [builtText('guide', 2), builtText('faq', 4)],
    );
    assert.equal(git(folder, 'status', '--short'), ' M docs/faq.md\n M docs/guide.md\n?? .claude/\n');

    await editor.row('R2 closed').click();
    await editor.tab(/^guide\.md$/).waitFor();
    await editor.cursorAt(3);
  });
});
