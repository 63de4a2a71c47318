import assert from 'node:assert/strict';
import { openEditor } from '../support/editor';
import { never, project, until } from '../support/project';
import { defect, stubbornCritic, submitCritique } from '../support/scripts';

const hostile = '<img src=x> [click](command:workbench.action.quit) $(bug) **bold** \u001b[31m';

describe('a live run, in the real editor', function () {
  this.timeout(240_000);

  it('shows what is happening, takes notes and a budget, and stops and resumes [long]', async () => {
    const gate = {};
    const opened = new Promise((resolve) => (gate.open = resolve));
    const names = { 'guide/1/critic': 'R1', 'guide/2/critic': 'R2' };
    const script = {
      critic: ({ step }) =>
        names[step] &&
        submitCritique(defect(names[step], 'docs/guide.md', `The critic's words on ${names[step]}.`)),
      builder: ({ step, turn }) =>
        step === 'guide/3/builder' && turn === 1 && !gate.passed
          ? never()
          : step === 'faq/1/builder' && opened,
      integrator: never,
    };
    const work = await project({ script, plan: { keys: { budget_requests: 3 } } });
    await work.create();
    const editor = await openEditor(work);
    const { page } = editor;
    await editor.storeKey();
    await editor.showTree();
    await editor.row('R3 pending').locator('.codicon-circle-large-outline').waitFor();
    await editor.contextMenu('User guide', 'Raise the Budget');
    await editor.input('in requests', '40');
    await editor.toast('has its new budget').getByRole('button', { name: 'Resume' }).click();

    await editor.row('guide, round 3 · 1 defect · builder is changing docs/guide.md').waitFor();
    await editor.row('R2 regressed').locator('.codicon-issue-reopened').waitFor();
    await editor.status.getByText(/running · \$0\.\d\d/).waitFor();
    await editor.row('R2 regressed').locator('.monaco-tl-twistie').click();
    await editor.row("The critic's words on R2., docs/guide.md:1").click();
    await editor.tab('docs/guide.md (yours ↔ build)').waitFor();
    await editor.row('R2 regressed').hover();
    await page.locator('.monaco-hover', { hasText: "The critic's words on R2." }).waitFor();
    await editor.screenshot('running');

    await editor.inline('faq', 'Note to a Builder');
    await editor.input('Note to the builder of faq', 'Mind E42.');
    names['faq/1/critic'] = 'R3';
    await editor.toast('will read your note').waitFor();
    gate.open();
    await editor.row('faq, done · round 2').waitFor();
    assert.match(work.standIn.of('faq/2/builder')[0].latest, /Mind E42\./);
    assert.equal(await editor.row("The critic's words on R2").getAttribute('aria-selected'), 'true');

    await editor.inline('guide', 'Show a Transcript');
    await editor.pick('guide/2/critic');
    await until(async () => /A new agent, with the tools[^]*You are a critic/.test(await editor.shownText()));
    await editor.command('Gauntlet: Show Log');
    await until(async () =>
      /guide.round.2:.1.defect;.R2.open;.not.stalled.\(\$/.test(
        await page.locator('.panel .view-lines').innerText(),
      ),
    );
    await editor.screenshot('transcript');

    const opening = editor.nextWindow();
    await editor.inline('faq', 'Open Build');
    await until(async () => /faq-[0-9a-f]{8}/.test(await (await opening).title()));
    await (await opening).close();

    await editor.inline('User guide', 'Stop');
    await editor.row('You stopped the run').waitFor();
    gate.passed = true;
    await editor.inline('You stopped the run', 'Resume');
    await editor.row('Integration, round 1 · integrator is thinking').waitFor();
  });

  it('keeps a decision on show through a dismissal and a reload, and spends nothing by itself [long]', async () => {
    const critic = ({ lane, round }) =>
      lane === 'faq' && round <= 6 && submitCritique(defect('R3', 'docs/faq.md', hostile));
    const work = await project({ script: { critic } });
    await work.create();
    const editor = await openEditor(work);
    await editor.command('Gauntlet: Resume');
    await editor.enterKey();
    const toast = editor.toast('R3 of faq is still open');
    assert.equal(
      await toast.locator('.notification-list-item-message').innerText(),
      'User guide: R3 of faq is still open after three rounds in a row.',
    );
    assert.equal(await toast.locator('.notification-list-item-message :is(a, img, .codicon)').count(), 0);
    await editor.clearToasts();
    const spent = work.standIn.requests.length;

    await editor.reload();
    await editor.status.getByText('1 decision').waitFor();
    assert.equal(await editor.badge.innerText(), '1');
    await editor.showTree();
    await editor.row('The window was closed or reloaded').waitFor();
    await editor.row('R3 stalled').hover();
    const hover = editor.page.locator('.monaco-hover', { hasText: '**bold**' });
    await hover.waitFor();
    assert.equal(await hover.locator('a, img, strong').count(), 0);
    await editor.row('Decide').click();
    await editor.quickInput.getByText('$\u200b(bug)').waitFor();
    await editor.screenshot('decision');
    await editor.pick('New Angle');
    await editor.input('New Angle', 'Try a table.');
    await editor.toast('Your answer is recorded').waitFor();
    assert.equal(work.standIn.requests.length, spent);

    await editor.toast('Your answer is recorded').getByRole('button', { name: 'Resume' }).click();
    await editor.toast('R3 of faq is still open').waitFor();
    assert.match(work.standIn.of('faq/4/builder')[0].text, /You replace a builder[^]*Try a table\./);
    await editor.command('Gauntlet: Answer a Decision');
    await editor.pick('Accept');
    await editor.row('R3 accepted').locator('.codicon-circle-slash').waitFor();
    await editor.toast('R3 of faq is still open').getByRole('button', { name: 'Finish' }).click();
    await editor.toast('WON').waitFor();
  });

  it('watches a run that the command line holds, and answers and stops it from here [long]', async () => {
    const work = await project({
      script: { critic: stubbornCritic, builder: ({ lane }) => lane === 'guide' && never() },
    });
    const editor = await openEditor(work);
    const { finished } = work.spawn(['run', 'plan.md']);
    await editor.toast('R3 of faq is still open').getByRole('button', { name: 'Adjust Rubric' }).click();
    await editor.input('Adjust Rubric', 'One error has a fix.');
    await editor.showTree();
    await editor.row('R3 closed, One error has a fix').waitFor();
    await editor.command('Gauntlet: Stop');
    assert.equal((await finished).code, 3);
  });
});
