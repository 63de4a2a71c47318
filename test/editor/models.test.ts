import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { descendantsOf, loopbackServer, processes } from '../support/commands';
import { onStep, openEditor, press } from '../support/editor';
import { readFile, writeFiles } from '../support/folders';
import { drawing } from '../support/media';
import { never, project, until } from '../support/project';
import { builder, call, winning } from '../support/scripts';
import { dummyKey, Request } from '../support/stand-in/server';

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
      // Copilot's Auto fails on a message without words. A script counts turns as if those were not there.
      const isGoOn = (block) => block.text === 'Go on.';
      if (!body.messages.at(-1).content.some(({ type }) => type === 'text'))
        return response.end(JSON.stringify({ error: 'Auto mode is not supported without a prompt' }));
      for (const message of body.messages)
        message.content = message.content.filter((block) => !isGoOn(block));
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
    const failures = [
      { error: 'Rate limit exceeded' },
      { error: 'None left', errorName: 'ChatQuotaExceeded' },
    ];
    const { requests, env } = await scriptedEditorModel(
      winning({
        builder: (request) => request.turn === 0 && [call('read', { path: 'logo.svg' }), ...builder(request)],
        integrator: () => failures.shift(),
      }),
    );
    const work = await project({ files: { 'logo.svg': drawing('red') } });
    const editor = await openEditor(work, { withModels: true, env });
    await editor.command('Gauntlet: Start from One Line');
    await editor.input('X as good as Y', 'A guide as good as refs/model-guide.md');
    const first = editor.quickInput.locator('.monaco-list-row').first().getByText('Scripted One');
    await first.waitFor();
    assert.doesNotMatch(await editor.quickInput.innerText(), /A Whole Agent/);
    await first.click();
    const wizard = await editor.webview('wizard');
    await onStep(wizard, 'cap');
    await press(wizard, 'Just Proceed');
    await wizard.getByText('vscode:copilot/scripted-1 for every role').waitFor();
    await wizard.getByLabel('Budget in requests').waitFor();
    await press(wizard, 'Save and Run');
    await editor.toast('is used up (None left)').getByRole('button', { name: 'Resume' }).click();
    await editor.toast('WON').waitFor();
    await editor.status.getByText(/WON · \d+ requests, about [\d.]+M tokens/).waitFor();
    assert.deepEqual(work.standIn.requests, []);
    const afterReading = requests.find(({ step, turn }) => step === 'guide/1/builder' && turn === 1);
    assert.deepEqual(
      [/^You are the builder/.test(afterReading.text), Object.keys(afterReading.pictures).length],
      [true, 1],
    );
    assert.match((await work.cli('report')).stdout, /The same model built the work and gave the verdict/);

    await editor.clearToasts();
    await editor.command('Gauntlet: Set API Key');
    await editor.pick('Anthropic');
    await editor.enterKey();
    await editor.toast('The API key is stored').waitFor();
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

describe('Two vendors, in the real editor', function () {
  this.timeout(240_000);

  it('are proposed at first use, and carry a run through a kill to a win [long]', async () => {
    let hangs = true;
    const work = await project({ script: { builder: ({ turn }) => hangs && turn === 1 && never() } });
    const { url } = work.standIn;
    writeFiles(work.home, {
      'config.yaml': `base_urls: { openai: "${url}/openai/v1", gemini: "${url}/gemini" }\n`,
    });
    const editor = await openEditor(work, { env: { OPENAI_API_KEY: dummyKey, GEMINI_API_KEY: dummyKey } });
    await editor.openFile('plan.md:1');
    await editor.command('Gauntlet: Run a Saved Plan');
    await editor.quickInput.getByText(/^openai:\S+ builds, and gemini:\S+ judges/).waitFor();
    await editor.screenshot('first-use');
    await editor.pick('builds, and');
    await press(await editor.webview('wizard'), 'Run');
    await until(() => work.standIn.requests.filter(({ turn }) => turn === 1).length === 2);
    const hosts = descendantsOf(process.pid, processes()).filter(({ command }) =>
      /extensionHost/.test(command),
    );
    assert.equal(hosts.length, 1);
    process.kill(hosts[0].pid, 'SIGKILL');
    hangs = false;

    await editor.reload();
    await editor.command('Gauntlet: Resume');
    await editor.toast('WON').waitFor();
    const wires = new Set(work.standIn.requests.map(({ role, wire }) => `${role} ${wire}`));
    assert.ok(
      wires.has('builder responses') && wires.has('panelist gemini') && !wires.has('panelist responses'),
    );
    assert.deepEqual(
      work.standIn.of('guide/1/builder').map(({ turn }) => turn),
      [0, 1, 1],
    );

    await editor.command('Gauntlet: Choose Models');
    await editor.pick('Every role');
    await editor.pick('Enter a model id');
    await editor.input('Model id', 'ollama:mine');
    await editor.pick('low');
    await editor.quickInput.getByText('ollama:mine, low effort').first().waitFor();
    assert.match(readFile(work.home, 'config.yaml'), /model: ollama:mine\njudges:\n {2}model: gemini:/);
  });

  it('ask for the key that is missing, and offer Resume once a refused one is replaced [long]', async () => {
    const work = await project();
    writeFiles(work.home, {
      'config.yaml': `model: openai:gpt-6.2-sol\nbase_urls: { openai: "${work.standIn.url}/openai/v1" }\n`,
    });
    await work.create();
    const editor = await openEditor(work);
    await editor.command('Gauntlet: Resume');
    await editor.enterKey('a-wrong-key-1234', 'OpenAI');
    const refusal = editor.toast('The API key was refused');
    assert.doesNotMatch(await refusal.innerText(), /wrong-key/);
    await refusal.getByRole('button', { name: 'Set API Key' }).click();
    await editor.enterKey(dummyKey, 'OpenAI');
    await editor.toast('The API key is stored').getByRole('button', { name: 'Resume' }).click();
    await editor.toast('WON').waitFor();
  });
});
