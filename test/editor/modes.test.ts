import assert from 'node:assert/strict';
import { onStep, openEditor, press, seriousFaults } from '../support/editor';
import { everythingIn, git } from '../support/folders';
import { finding, pager, projectIn, scripts, subjects, submitReview } from '../support/modes';
import { until } from '../support/project';
import { call } from '../support/scripts';

async function inspect(editor, frame, name) {
  await editor.screenshot(name);
  assert.deepEqual(await seriousFaults(frame), []);
}

describe('the other modes, in the real editor', function () {
  this.timeout(240_000);

  it('review a branch with one confirmation, mark its findings in the file, and add the proven fixes on Apply [long]', async () => {
    const doubted = finding({
      title: 'A size of **zero** $(bug) [x](command:a)',
      line: 1,
      trigger: 'a size of nothing',
      severity: 'important',
    });
    let letFixerGo;
    const held = new Promise((resolve) => (letFixerGo = resolve));
    const script = {
      critic: (request) => request.lane === 'requirements' && submitReview(request, [doubted]),
      challenger: () =>
        call('submit_challenge', {
          answers: ['F1-1', 'F1-2'].map((id) => ({
            finding: id,
            reason: 'No caller passes it.',
            path: 'src/pager.js',
            line: 1,
            outcome: work.board().lanes[0].items[0].id === id ? 'stands' : 'refuted',
          })),
        }),
      async fixer(request) {
        await held;
        if (request.round === 1) return scripts.review.fixer(request);
        const fix = {
          finding: /F1-\d/.exec(request.latest)[0],
          outcome: 'unreproduced',
          explanation: 'I tried it.',
          test: null,
        };
        return call('submit_fix', { subject: 'Nothing', summary: 'Nothing.', fixes: [fix] });
      },
    };
    const work = await projectIn('review', { script });
    const checkout = () => [
      git(work.folder, 'rev-parse', 'HEAD'),
      git(work.folder, 'ls-files', '--stage'),
      everythingIn(work.folder, 'src'),
    ];
    const before = checkout();
    const editor = await openEditor(work, { settings: { 'git.enabled': true } });
    await editor.storeKey();
    await editor.page.keyboard.press('Control+Shift+G');
    const scm = editor.page.locator('.sidebar');
    await scm.getByText('plan.md').hover();
    await scm.getByRole('button', { name: 'Review This Branch' }).click();
    const playback = await editor.webview('wizard');
    await playback.getByText('2 files and 4 lines beyond main').waitFor();
    await inspect(editor, playback, 'review-playback');
    await playback.getByRole('radio', { name: /^Full/ }).check();
    await press(playback, 'Save and Run');

    await editor.row('Critical, 1 of 1 open').waitFor();
    // Rows still move while the critics report.
    await editor.row(/^Fixer, .*fixer is /).waitFor();
    await editor.row(/^F1-\d open, A full last page/).click();
    await editor.cursorAt(3);
    const thread = editor.page.locator('.review-widget', { hasText: 'Critical · open' });
    await thread.getByText('pageCount(40, 20)').waitFor();
    await editor.clearToasts();
    await editor.command('View: Focus Problems');
    const problems = editor.page.locator('.markers-panel');
    await problems.getByText('followed by an empty one (Critical · open)').waitFor();
    await editor.screenshot('review-findings');
    letFixerGo();

    await editor.toast('READY. With 1 finding fixed').waitFor();
    await problems.getByText('fixed, not yet applied').waitFor();
    await editor.clearToasts();
    await editor.inline(/^F1-\d refuted, A size of \*\*zero\*\* \$\(bug\)/, 'Send to the Fixer');
    await editor.row(/^F1-\d unreproduced/).waitFor();
    await editor.toast('READY').waitFor();
    assert.deepEqual(checkout(), before);

    await press(editor.toast('READY'), 'Apply');
    await editor.toast('Added 1 commit to paging').waitFor();
    assert.deepEqual(
      [subjects(work.folder, 'HEAD~1..'), work.read('src/pager.js')],
      [['Count a full last page once'], pager.fixed],
    );
    await problems.getByText('followed by an empty one').waitFor({ state: 'hidden' });
    await editor.clearToasts();
    await editor.command('View: Toggle Panel Visibility');
    await editor.row('Open the report').click();
    const report = await editor.webview('report');
    await inspect(editor, report, 'review-report');
    await report.getByRole('button', { name: "fixer's transcript" }).first().click();
    await until(async () => /You fix what a review found/.test(await editor.shownText()));
  });

  it('lead from their interviews to DONE, PASSED and AGREED [long]', async () => {
    const work = await projectIn('self');
    const editor = await openEditor(work, { settings: { 'gauntlet.agree.auditors': 2 } });
    await editor.storeKey();

    async function go(mode, answers, steps, ending) {
      work.standIn.script = scripts[mode];
      const wizard = await editor.webview('wizard');
      for (const [label, text] of Object.entries(answers))
        await wizard.getByLabel(label, { exact: true }).fill(text);
      await inspect(editor, wizard, `${mode}-start`);
      for (const step of [...steps, 'playback']) {
        await press(wizard, 'Next');
        await onStep(wizard, step);
        await inspect(editor, wizard, `${mode}-${step}`);
      }
      await press(wizard, 'Save and Run');
      await press(editor.toast(ending), 'Report');
      const report = await editor.webview('report');
      await editor.clearToasts();
      await inspect(editor, report, `${mode}-report`);
      return report;
    }

    await editor.command('Gauntlet: Start');
    const loop = await editor.webview('wizard');
    await loop.getByLabel('The work').fill('Make paging right');
    await press(loop, 'Next');
    await onStep(loop, 'reference');
    await editor.screenshot('no-reference');
    await press(loop, 'Self-Loop');
    await until(() => loop.isDetached());
    await go('self', {}, ['criteria'], 'DONE');
    await editor.row('C1 closed, 8/10').waitFor();
    await editor.command('View: Close All Editors');

    await editor.command('Gauntlet: Critic Overkill');
    await go('polish', { 'The work': 'The pager', Files: 'src' }, ['project'], 'PASSED');
    await editor.command('View: Close All Editors');

    await editor.command('Gauntlet: Build Until Agreed');
    const problem = {
      'Who hurts': 'Support staff',
      How: 'They see an empty page',
      'The goal': 'No page is empty',
    };
    const report = await go('agree', problem, ['contract', 'audit'], 'AGREED');
    await report.getByText('2 of 2 auditors').waitFor();
    await press(report, 'Apply');
    await editor.toast('Added 3 commits to paging').waitFor();
    assert.equal(work.read('src/pager.js'), pager.fixed);
  });
});
