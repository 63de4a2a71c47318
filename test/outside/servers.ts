import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, join } from 'node:path';
import { accessFromVariables, connectModels } from '../../src/models/connect';
import { temporaryFolder } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { project, until } from '../support/project';
import { dummyKey } from '../support/stand-in/server';

/** Real servers, each at its usual port in a network of its own. `npm run test:servers` runs this. */

assert.deepEqual(
  Object.keys(networkInterfaces()),
  ['lo'],
  'No server is started where it could reach a network.',
);

const PATH = [process.env.TEST_PROGRAMS, process.env.PATH].join(delimiter);
const jpeg = readFileSync(join(__dirname, '../fixtures/green.jpg'), 'base64');
const picture = { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: jpeg } };
/** The tiny model takes a token for each letter. */
const letters = (count) => ({ type: 'text', text: 'x'.repeat(count) });

const inFolder = (cwd, more) => ({ cwd, env: { PATH, HOME: cwd, ...more }, stdio: 'ignore' });

async function serve([program, ...args], options, readyAt) {
  const child = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-2000)));
  afterThisTest(() => child.exitCode ?? process.kill(-child.pid, 'SIGKILL'));
  const isReady = () => {
    assert.equal(child.exitCode, null, log);
    return fetch(readyAt).then(
      ({ ok }) => ok,
      () => false,
    );
  };
  await until(isReady, `${program} to start`, 120_000, 200);
}

function withTinyModel(files) {
  const folder = temporaryFolder(files);
  execFileSync('python', [join(__dirname, '../fixtures/tiny-model.py'), 'tiny.gguf'], inFolder(folder));
  return folder;
}

async function ask(model, content, variables = {}) {
  const provider = await connectModels([model], (each) => accessFromVariables(each, variables));
  const schema = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
  const request = {
    model,
    effort: 'low',
    step: 'guide/1/critic',
    system: 'Be harsh.',
    tools: [{ name: 'read', description: 'Reads.', schema, strict: true }],
    messages: [{ role: 'user', content }],
    needsPictures: true,
  };
  return provider.send(request, new AbortController().signal);
}

describe('A real server', function () {
  this.timeout(300_000);

  it('llama.cpp counts tokens, and its overflow and its refusal of pictures are understood', async () => {
    const command = [
      'llama-server',
      '--model',
      'tiny.gguf',
      '--alias',
      'tiny',
      '--ctx-size',
      '4096',
      '--parallel',
      '1',
      '--threads',
      '1',
      '--port',
      '8080',
    ];
    await serve(command, inFolder(withTinyModel()), 'http://127.0.0.1:8080/health');
    const asMessages = { ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: 'http://127.0.0.1:8080' };
    for (const [model, variables] of [['llamacpp:tiny'], ['tiny', asMessages]]) {
      const { usage, message } = await ask(model, [letters(2000)], variables);
      assert.ok(usage?.input + usage?.cacheRead > 2000, message);
      assert.equal((await ask(model, [letters(6000)], variables)).cause, 'history');
      assert.match((await ask(model, [letters(5), picture], variables)).message, /cannot see images/);
    }
    assert.match(
      (await (await project()).cli('models', '--local')).stdout,
      /llamacpp:tiny: llama.cpp has it/,
    );
  });

  it('Ollama reads a prompt whole or refuses it, and drops no picture, whichever API it is named by', async () => {
    const template =
      '{{ .Tools }}{{ range .Messages }}{{ .Content }}{{ range .ToolCalls }}<call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}{{ end }}';
    const options = inFolder(
      withTinyModel({ Modelfile: `FROM tiny.gguf\nPARAMETER num_thread 1\nTEMPLATE """${template}"""\n` }),
    );
    const address = 'http://127.0.0.1:11434';
    await serve(['ollama', 'serve'], options, address);
    execFileSync('ollama', ['create', 'tiny'], options);
    const names = {
      'ollama:tiny': {},
      'chat:tiny': { CHAT_BASE_URL: `${address}/v1` },
      tiny: { ANTHROPIC_API_KEY: dummyKey, ANTHROPIC_BASE_URL: address },
    };
    for (const [model, variables] of Object.entries(names)) {
      const { usage, message } = await ask(model, [letters(9000)], variables);
      assert.ok(usage?.input > 9000, message);
      assert.equal((await ask(model, [letters(20_000)], variables)).cause, 'history');
      assert.match((await ask(model, [letters(5), picture], variables)).message, /cannot see images/);
    }
    assert.match((await ask('ollama:absent', [letters(5)])).message, /ollama pull/);
  });

  it('LiteLLM, in front of the stand-in, carries a run to a win', async () => {
    const work = await project();
    const behind = { model: 'openai/local-1', api_base: `${work.standIn.url}/chat/v1`, api_key: dummyKey };
    const settings = {
      model_list: [{ model_name: 'team-model', litellm_params: behind }],
      general_settings: { forward_client_headers_to_llm_api: true },
    };
    const folder = temporaryFolder({
      'litellm.yaml': JSON.stringify(settings),
      // The proxy imports these names for single sign-on, which is off here. conda-forge lacks their package.
      'fastapi_sso/sso/base.py': 'from pydantic import BaseModel as OpenID\nDiscoveryDocument = dict\n',
      'fastapi_sso/sso/microsoft.py': 'class MicrosoftSSO: pass\n',
    });
    const options = inFolder(folder, { LITELLM_LOCAL_MODEL_COST_MAP: 'True', PYTHONPATH: folder });
    const address = 'http://127.0.0.1:4000';
    await serve(
      ['litellm', '--config', 'litellm.yaml', '--host', '127.0.0.1', '--port', '4000'],
      options,
      `${address}/health/liveliness`,
    );
    const variables = { CHAT_BASE_URL: `${address}/v1`, CHAT_API_KEY: dummyKey };
    const { code, stdout, stderr } = await work.spawn(
      ['run', 'plan.md', '--model', 'chat:team-model'],
      variables,
    ).finished;
    assert.equal(code, 0, stdout + stderr);
  });
});
