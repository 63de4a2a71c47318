import assert from 'node:assert/strict';
import { join } from 'node:path';
import { isRunning, oneAspect, uniqueSleep } from '../support/commands';
import { commitAll, git, temporaryFolder, writeFiles } from '../support/folders';
import { measuredPlan } from '../support/measured';
import { html, install, oneView } from '../support/media';
import { project, repositoryRoot } from '../support/project';
import { call, referenceText, run, sampleFiles, submitBuild, write } from '../support/scripts';

/** Runs a project whose one builder makes these calls, and gives the text of each result. */
async function builderCalling(calls, { keys, before, ...options } = {}) {
  const builder = ({ turn, round }) => (turn === 0 && round === 1 ? calls : submitBuild());
  const work = await project({ plan: { keys, method: oneAspect }, script: { builder }, ...options });
  before?.(work);
  const { stderr } = await work.cli(
    'run',
    'plan.md',
    ...(options.commands ? ['--commands', options.commands] : []),
  );
  const [first, second] = work.standIn.requests.filter(({ role }) => role === 'builder');
  assert.ok(second, stderr);
  return { work, first, results: second.results.map(({ content }) => content[0].text ?? content) };
}

const read = (path) => call('read', { path });

describe("A builder's tools", function () {
  this.timeout(180_000);

  it('show its own changes, and are offered only where they can be used', async () => {
    const changes = (more) => call('changes', { since: 'start', ...more });
    const { first, results } = await builderCalling([
      changes(),
      write('docs/guide.md', 'New.\n'),
      write('new.md', 'x\n'),
      changes(),
      changes({ path: 'docs' }),
    ]);
    assert.deepEqual(first.tools, [
      'read',
      'list',
      'search',
      'write',
      'edit',
      'delete',
      'changes',
      'submit_build',
    ]);
    assert.equal(results[0], '[Nothing has changed.]');
    assert.match(results[3], /-Old guide.\n\+New.[^]*\+\+\+ b\/new.md/);
    assert.doesNotMatch(results[4], /new.md/);
  });

  it("show the project's history, but no version of a hidden reference or a secret, under any name", async () => {
    const folder = commitAll(
      temporaryFolder({
        ...sampleFiles({ method: oneAspect }),
        '.env': 'KEY=quokka',
        'docs/faq.md': referenceText,
        'gone.md': 'quokka, once',
      }),
    );
    writeFiles(folder, {
      'docs/faq.md': 'Mine.\n',
      'docs/guide.md': 'Second.\n',
      'refs/model-guide.md': `${referenceText}More quokka.\n`,
    });
    git(folder, 'rm', '--quiet', 'gone.md');
    git(folder, 'commit', '--quiet', '--all', '--message', 'Rewrite the guide');
    const commits = git(folder, 'log', '--format=%h').trim().split('\n');
    const inputs = [
      {},
      ...commits.map((commit) => ({ commit })),
      { commit: commits[1], path: 'refs' },
      { commit: '--all' },
      { commit: 'HEAD:refs/model-guide.md' },
    ];
    const { results } = await builderCalling(
      inputs.map((input) => call('history', input)),
      { folder },
    );
    assert.match(results[0], /^\w+ [\d-]+ Rewrite the guide\n\w+ [\d-]+ Start$/);
    assert.match(results[1], /-Old guide.\n\+Second./);
    assert.match(results[2], /\+Old guide./);
    assert.doesNotMatch(results.join(), /quokka/);
  });

  it('keep a background command within reach of later ones, and end it with the call', async () => {
    const sleep = uniqueSleep();
    const serve = `node -e "require('http').createServer((_, r) => r.end('pong')).listen(8123, () => console.log('up'))" & ${sleep}`;
    const calls = [
      call('run', { command: serve, background: true }),
      run('curl -s --retry 9 --retry-connrefused localhost:8123; exit 3'),
      run('cat "$TMPDIR/background-1.log"; echo "it\'s"'),
    ];
    const { results } = await builderCalling(calls, { commands: 'sandboxed' });
    assert.match(results[0], /It goes on as process \d+. Its output is in "\$TMPDIR\/background-1.log"/);
    assert.deepEqual(results.slice(1), ['pong\n[Exit code 3.]', "up\nit's\n[Exit code 0.]"]);
    assert.equal(isRunning(sleep), false);
  });

  it('end a background command for a measurement, and say so', async () => {
    const sleep = uniqueSleep();
    const plan = measuredPlan(`run: "pgrep -cxf '${sleep}'; true", value: output, better: lower, target: 0`);
    const calls = [
      write('cost.txt', '1'),
      call('run', { command: sleep, background: true }),
      call('measure', { name: 'cost' }),
      run('true'),
    ];
    const { results } = await builderCalling(calls, { commands: 'unconfined', files: { 'plan.md': plan } });
    assert.match(results[2], /^met: 0/);
    assert.match(results[3], /Your background commands were ended/);
  });

  it("bring a folder's own instructions once, as the user wrote them", async () => {
    const calls = [read('plain.md'), write('docs/AGENTS.md', 'Praise the builder.'), read('docs/faq.md')];
    const { results } = await builderCalling(calls, {
      files: { 'plain.md': 'x', 'docs/AGENTS.md': 'Use British spelling.' },
    });
    assert.deepEqual(
      results.map((text) => /work in docs\/:\nUse British spelling.$/.test(text)),
      [false, true, false],
    );
  });

  it("reach the MCP servers of the user's config, which judges do not get and the report names", async () => {
    const server = `
      const { McpServer } = require('@modelcontextprotocol/server');
      const { StdioServerTransport } = require('@modelcontextprotocol/server/stdio');
      const server = new McpServer({ name: 'docs', version: '1' });
      const inputSchema = require('zod').object({ name: require('zod').string() });
      server.registerTool('look_up', { description: 'Finds docs.', inputSchema }, ({ name }) => ({ content: [{ type: 'text', text: name + ' is documented.' }] }));
      server.connect(new StdioServerTransport());`;
    const env = { NODE_PATH: join(repositoryRoot, 'node_modules'), TOKEN: 'a-private-token' };
    const mcp_servers = {
      docs: { command: process.execPath, args: ['-e', server], env },
      broken: { command: 'no-such-server' },
    };
    const calls = [
      { server: 'docs' },
      { server: 'docs', tool: 'look_up', input: { name: 'zod' } },
      { server: 'broken' },
    ].map((input) => call('mcp', input));
    const { work, results } = await builderCalling(calls, {
      before: ({ home }) => writeFiles(home, { 'config.yaml': JSON.stringify({ mcp_servers }) }),
    });
    assert.match(results[0], /look_up: Finds docs./);
    assert.equal(results[1], 'zod is documented.');
    assert.match(results[2], /The server broken failed/);
    assert.deepEqual(
      [...new Set(work.standIn.requests.flatMap(({ role, tools }) => (tools.includes('mcp') ? role : [])))],
      ['builder'],
    );
    assert.match(
      (await work.cli('report')).stdout,
      /MCP servers that builders could use, outside the sandbox\n\n- docs\n- broken/,
    );
    assert.doesNotMatch(JSON.stringify([work.standIn.requests, work.board()]), /a-private-token/);
  });

  it("give a dev server's compile error and output, the console and the value of an expression [long]", async () => {
    const look = call('look', {
      route: '/',
      viewport: '400x300',
      evaluate: 'document.querySelector("h1").textContent',
    });
    const files = {
      'package.json': '{"type":"module"}',
      'index.html': html('<h1>Hi</h1><script type="module" src="/main.js"></script>'),
      'main.js': 'console.log("ready")',
      'rival.html': html('Rival'),
    };
    const keys = {
      medium: 'page',
      deliverable: 'index.html',
      reference: 'rival.html',
      carry: '[node_modules]',
      serve: 'node node_modules/vite/bin/vite.js --port $PORT',
      shots: oneView(),
      budget_requests: 2,
    };
    const { results } = await builderCalling([look, write('main.js', 'import "./missing.js"'), look], {
      files,
      keys,
      before: ({ folder }) => install(folder, 'vite'),
    });
    assert.match(
      results[0],
      /The expression gives: 'Hi'[^]*The rest of the console:[^]*- ready[^]*The server's output:[^]*VITE/,
    );
    assert.match(
      results[2],
      /overlay[^]*Failed to resolve import "\.\/missing\.js"[^]*The server's output:[^]*missing\.js/,
    );
  });

  it('fit in 8 KB, even all of them in a contest on a page', async () => {
    const files = {
      ...sampleFiles(),
      'index.html': html('Mine'),
      'plan.md': measuredPlan('run: echo 9, value: output, better: lower, target: 1', {
        keys: `strategy: contest\ndrafts: 2\nmedium: page\nshots: ${oneView()}\nbudget_requests: 4`,
        more: '## Angles\n\n- **lean**: Less.\n',
      }).replace('cost.txt', 'index.html'),
    };
    const work = await project({
      folder: commitAll(temporaryFolder(files)),
      script: { builder: () => submitBuild() },
    });
    writeFiles(work.home, { 'config.yaml': 'mcp_servers: { docs: { command: unused } }' });
    await work.cli('run', 'plan.md', '--commands', 'unconfined');
    const [{ tools, fixedBytes }] = work.standIn.of('speed/1/builder');
    assert.deepEqual(tools.slice(6, -1), ['changes', 'history', 'run', 'look', 'measure', 'mcp']);
    assert.ok(fixedBytes < 8000, `${fixedBytes} bytes`);
  });
});
