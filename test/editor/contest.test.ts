import assert from 'node:assert/strict';
import { onStep, openEditor, press } from '../support/editor';
import { project } from '../support/project';
import { builtText, matchVerdict, prefersReference, proposedSlices, submitRubric } from '../support/scripts';

describe('a contest, in the real editor', function () {
  this.timeout(300_000);

  it('goes from the wizard, past a judge that rewards length, to a win, a vote of your own and the Apply of a draft [long]', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const script = {
      planner: ({ tools }) =>
        tools.includes('submit_rubric') && submitRubric(proposedSlices, 'text', ['What does it cost?']),
      critic: () => held,
      panelist(request) {
        if (request.step === 'panel-3/1/panelist') return prefersReference(request);
        const likesLength = request.body.model !== 'another-judge' && request.text.includes('The whole');
        return likesLength && matchVerdict(request, (text) => text.length);
      },
    };
    const work = await project({ script });
    const editor = await openEditor(work);
    await editor.command('Gauntlet: Start from One Line');
    await editor.input('X as good as Y', 'A guide as good as refs/model-guide.md');
    await editor.enterKey();
    const wizard = await editor.webview('wizard');
    for (const step of ['cap', 'launch', 'rubric', 'facts', 'aspects', 'strategy']) {
      await onStep(wizard, step);
      if (step === 'facts') await wizard.getByLabel('What does it cost?').fill('$4 a month');
      if (step === 'strategy') {
        await wizard.getByRole('radio', { name: /^Contest/ }).check();
        await wizard
          .getByRole('textbox', { name: 'Angles' })
          .fill('lean: Few words.\n<b>bold</b>: A table first.');
      }
      await editor.screenshot(`contest-${step}`);
      await press(wizard, 'Next');
    }
    await wizard.getByRole('definition').getByText('What the reference does best: R1, R3.').waitFor();
    await wizard.getByLabel('Budget in dollars').fill('');
    await editor.screenshot('contest-playback');
    await press(wizard, 'Save and Run');

    await editor.row('draft-1 · plain pass, lost to draft 2').waitFor();
    await editor.row('guide, done · nothing to do').waitFor();
    assert.match(work.standIn.of('draft-3/1/builder')[0].text, /\$4 a month[^]*A table first/);
    await editor.contextMenu('User guide', 'Compare with a Single Pass');
    await editor.row('Matches, draft 2 beat the plain pass').click();
    await editor.row('match-3 · against the plain pass').waitFor();
    await editor.screenshot('contest-tree');
    release();

    await press(editor.toast('This judge rewards length'), 'Go On with Another Judge');
    await editor.pick('Enter a model id');
    await editor.input('Model id', 'another-judge');
    await editor.pick('medium');
    await press(editor.toast('WON'), 'Report');

    const report = await editor.webview('report');
    await report.getByText('Preferred to a single pass in both orders').waitFor();
    await editor.screenshot('contest-report');
    const a = await report.getByRole('group', { name: 'A', exact: true }).textContent();
    assert.equal(await report.getByText('Best build: merge 1').count(), 0);
    await report.getByText('Judge it yourself').evaluate((heading) => heading.scrollIntoView());
    await editor.screenshot('contest-blind');
    await press(report, a.includes('quokka') ? 'B Is Better' : 'A Is Better');
    await report.getByText('You preferred the build. The panel said:').waitFor();
    await report.getByText('Best build: merge 1').waitFor();
    await editor.screenshot('contest-revealed');

    await press(report, 'Apply draft-3');
    await editor.toast('2 files changed').waitFor();
    assert.equal(work.read('docs/faq.md'), builtText('draft-3', 1));
  });
});
