import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { readFile, temporaryFolder, writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { project } from '../support/project';
import { call } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';
import { variablesFor } from '../support/stand-in/wires';

const doctor = () => call('confirm', { colour: 'green' });

/** A project whose command line can reach every provider, with `config` as the user's config file. */
async function configured(config, options) {
  const work = await project(options);
  if (config !== undefined) writeFiles(work.home, { 'config.yaml': config });
  const all = variablesFor(work.standIn.url, dummyKey);
  const used = (role) => [
    ...new Set(work.standIn.requests.filter((each) => each.role === role).map(({ body }) => body.model)),
  ];
  return { ...work, used, cli: (...args) => work.spawn(args, all).finished };
}

describe("The user's config file", () => {
  it('chooses builders, judges and single roles, and prices a model that Gauntlet does not know', async () => {
    const work = await configured(
      '\uFEFFmodel: chat:local-1\r\njudges: openai:gpt-6.2-sol\r\nroles:\r\n\tcritic: gemini:gemini-4-argon\r\nprices:\r\n  chat:local-1: { input: 1, output: 2 }\r\n',
      { plan: { keys: { budget_usd: 50 } } },
    );
    const { code, stderr, json } = await work.cli('run', 'plan.md', '--json');
    assert.equal(code, 0, stderr);
    assert.deepEqual(['builder', 'critic', 'panelist'].map(work.used), [
      ['local-1'],
      ['gemini-4-argon'],
      ['gpt-6.2-sol'],
    ]);
    assert.ok(json().cost.usd > 0);
  });

  it('gives way to flags, at the start and on resuming', async () => {
    const work = await configured('model: chat:local-1\n', { plan: { keys: { budget_requests: 1 } } });
    assert.equal((await work.cli('run', 'plan.md', '--model', 'openai:gpt-6.2-sol')).code, 3);
    const flags = ['--model', 'claude-opus-5-5', '--effort', 'low', '--judge-model', 'gemini:gemini-4-argon'];
    assert.equal((await work.cli('resume', '--budget-requests', '99', ...flags)).code, 0);
    assert.deepEqual(work.used('builder'), ['gpt-6.2-sol', 'claude-opus-5-5']);
    assert.deepEqual(work.used('panelist'), ['gemini-4-argon']);
    assert.equal(work.standIn.of('faq/1/builder').at(-1).body.output_config.effort, 'low');
  });

  const mistakes = {
    'effort: high\nmodle: codex\n':
      /config.yaml, line 2: `modle`: There is no such key. Did you mean `model`\?/,
    'judge-model: codex\n': /line 1: .*Did you mean `judges`\?/,
    'effort: highest\n': /line 1: `effort`: .*"low"/,
    'prices:\n  m: { input: 1 }\n': /line 2: `prices.m.output`/,
    'model: [\n': /config.yaml, line \d/,
    'codex\n': /Write keys and values/,
    'model: opnai:gpt-6.2-sol\n': /Did you mean openai:gpt-6.2-sol\?/,
  };
  for (const [config, message] of Object.entries(mistakes))
    it(`is refused with its cause, before a run is made: ${JSON.stringify(config)}`, async () => {
      const work = await configured(config);
      const { code, stderr } = await work.spawn(['run', 'plan.md'], { ANTHROPIC_API_KEY: undefined })
        .finished;
      assert.match(stderr, message);
      assert.equal(code, 2);
      assert.deepEqual(work.store.list(work.folder), []);
    });

  it("sends Anthropic's workspace id", async () => {
    const work = await configured('anthropic_workspace_id: wrkspc_1\n');
    await work.cli('run', 'plan.md');
    assert.deepEqual(
      [...new Set(work.standIn.requests.map(({ headers }) => headers['anthropic-workspace-id']))],
      ['wrkspc_1'],
    );
  });
});

describe('gauntlet models', () => {
  it('proposes builders and judges from two vendors, and saves them beside what the user wrote', async () => {
    const work = await configured('# Mine.\neffort: low # Cheaper.\n');
    // It is only looked for, and never started.
    const PATH = temporaryFolder({ claude: '' });
    chmodSync(join(PATH, 'claude'), 0o755);
    const variables = { PATH, ANTHROPIC_API_KEY: undefined, GEMINI_API_KEY: dummyKey };
    const { stdout } = await work.spawn(['models'], variables).finished;
    assert.match(stdout, /Proposed: claude-code builds, and gemini:\S+ judges/);
    assert.doesNotMatch(stdout, new RegExp(dummyKey));

    await work.spawn(['models', '--save'], variables).finished;
    assert.match(
      readFile(work.home, 'config.yaml'),
      /^# Mine.\neffort: low # Cheaper.\nmodel: claude-code\njudges: gemini:\S+\n$/,
    );
  });

  it('says what to install when it finds nothing', async () => {
    const work = await project();
    const { code, stderr } = await work.spawn(['models', '--save'], {
      PATH: temporaryFolder(),
      ANTHROPIC_API_KEY: undefined,
    }).finished;
    assert.match(stderr, /Nothing was saved. No model was found. Install Claude Code/);
    assert.equal(code, 2);
  });
});

describe("The command line's way to a model", () => {
  it('gets a hint for a base URL that ends in /v1', async () => {
    const work = await project();
    const server = createServer((_, response) => response.writeHead(404).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    afterThisTest(() => server.close());
    const { stdout } = await work.spawn(['doctor'], {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
    }).finished;
    assert.match(stdout, /Model: failed.*\/v1/);
  });

  it('goes through the proxy that HTTPS_PROXY or HTTP_PROXY names', async () => {
    const work = await project({ script: { doctor } });
    const asked = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.on('error', () => undefined);
      if (url.endsWith(':443')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      const onward = connect(Number(new URL(work.standIn.url).port), '127.0.0.1').on(
        'error',
        () => undefined,
      );
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    afterThisTest(() => proxy.close());
    const address = `http://127.0.0.1:${proxy.address().port}`;
    const through = (variables) => work.spawn(['doctor'], { PATH: temporaryFolder(), ...variables }).finished;

    assert.match(
      (await through({ HTTP_PROXY: address, ANTHROPIC_BASE_URL: 'http://model.invalid' })).stdout,
      /Model: ok/,
    );
    await through({ HTTPS_PROXY: address, ANTHROPIC_BASE_URL: 'https://model.invalid' });
    assert.deepEqual([...new Set(asked)], ['model.invalid:80', 'model.invalid:443']);
  });
});
