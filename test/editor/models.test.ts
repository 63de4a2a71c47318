import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { loopbackServer } from '../support/commands';
import { onStep, openEditor, press } from '../support/editor';
import { drawing } from '../support/media';
import { project } from '../support/project';
import { builder, call, winning } from '../support/scripts';
import { Request } from '../support/stand-in/server';

const roles = {
  submit_build: 'builder',
  submit_critique: 'critic',
  submit_integration: 'integrator',
  submit_verdict: 'panelist',
};

/** Answers for the model that the test's extension registers. That API has no headers, so the step is read from the words. */
async function scriptedEditorModel(script) {
  const requests = [];
  const server = await loopbackServer({
    async respond(incoming, response) {
      const body = await json(incoming);
      const { text, latest } = new Request(body, '');
      const step = [
        /aspect (?:is )?"(\w+)"/.exec(text)?.[1],
        /^Round (\d+)/m.exec(latest)?.[1],
        roles[body.tools.at(-1).name] ?? 'planner',
      ];
      const request = new Request(body, step.join('/'));
      requests.push(request);
      const reply = await script[request.role](request);
      response.end(JSON.stringify(reply.error ? reply : { calls: [reply].flat() }));
    },
  });
  return { requests, env: { TEST_MODEL_URL: server.url } };
}

describe("VS Code's own models, in the real editor", function () {
  this.timeout(240_000);

  it('are offered first when there is no key, carry a whole run, and can share one with another provider [long]', async () => {
    const failures = ['Rate limit exceeded', 'You have used your monthly quota'];
    const { requests, env } = await scriptedEditorModel(
      winning({
        builder: (request) => request.turn === 0 && [call('read', { path: 'logo.svg' }), ...builder(request)],
        integrator: () => failures.length > 0 && { error: failures.shift() },
      }),
    );
    const work = await project({ files: { 'logo.svg': drawing('red') } });
    const editor = await openEditor(work, { withModels: true, env });
    await editor.command('Gauntlet: Start from One Line');
    await editor.input('X as good as Y', 'A guide as good as refs/model-guide.md');
    await editor.quickInput.locator('.monaco-list-row').first().getByText('Scripted One').click();
    const wizard = await editor.webview('wizard');
    await onStep(wizard, 'cap');
    await press(wizard, 'Just Proceed');
    await wizard.getByText('vscode:copilot/scripted-1 for every role').waitFor();
    await wizard.getByRole('navigation').getByRole('button', { name: 'Strategy' }).click();
    await wizard.getByRole('radio', { name: /^Classic/ }).check();
    await press(wizard, 'Next');
    await wizard.getByLabel('Budget in requests').waitFor();
    await press(wizard, 'Save and Run');
    await editor
      .toast('refused: You have used your monthly quota')
      .getByRole('button', { name: 'Resume' })
      .click();
    await editor.toast('WON').waitFor();
    await editor.status.getByText(/WON · \d+ requests, about [\d.]+K tokens/).waitFor();
    assert.deepEqual(work.standIn.requests, []);
    const afterReading = requests.find(({ step, turn }) => step === 'guide/1/builder' && turn === 1);
    assert.deepEqual(
      [/^You are the builder/.test(afterReading.text), Object.keys(afterReading.pictures).length],
      [true, 1],
    );
    assert.match((await work.cli('report')).stdout, /The same model built the work and gave the verdict/);

    await editor.clearToasts();
    await editor.storeKey();
    await editor.command('Gauntlet: Choose Models');
    await editor.pick('panelist');
    await editor.quickInput.getByText('Claude Opus 5.5').waitFor();
    assert.doesNotMatch(await editor.quickInput.innerText(), /Opus 4\.1/);
    await editor.screenshot('choose-models');
    await editor.pick('Claude Opus 5.5');
    await editor.quickInput.getByText('max', { exact: true }).click();
    await editor.quickInput.getByText('claude-opus-5-5, max effort').waitFor();
    await editor.page.keyboard.press('Escape');
    await editor.command('Gauntlet: Run Again from This Result');
    await press(await editor.webview('wizard'), 'Run');
    await editor.toast('WON').waitFor();
    assert.deepEqual(
      [...new Set(work.standIn.requests.map(({ role, body }) => `${role} ${body.output_config.effort}`))],
      ['panelist max'],
    );
    assert.doesNotMatch((await work.cli('report')).stdout, /The same model/);
  });
});
