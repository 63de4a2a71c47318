import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { insideRun } from '../../src/core/run/files';
import { detectCommands } from '../../src/workspace/detect';
import { builderRunning, isRunning, loopbackServer, oneAspect, uniqueSleep } from '../support/commands';
import { everythingIn, readFile, temporaryFolder, writeFiles } from '../support/folders';
import { itemStates, project } from '../support/project';
import { call, defect, run, sampleFiles, submitBuild, submitCritique, write } from '../support/scripts';

const json = JSON.stringify;
const sh = (cwd, command) => execFileSync('bash', ['-c', command], { cwd, encoding: 'utf8', stdio: 'pipe' });
const npmInstall = 'npm install --offline --no-audit --no-fund';
const statuses = (board) => board.checks.map(({ runs }) => runs.map(({ status }) => status));
const logOf = (work, { log }) => readFile(work.paths().directory, insideRun(log.path));

/** A package as a registry would send it. */
function tarball(name, code) {
  const folder = temporaryFolder({
    'package/package.json': json({ name, version: '1.0.0' }),
    'package/index.js': code,
  });
  sh(folder, 'tar czf package.tgz package');
  return readFileSync(join(folder, 'package.tgz'));
}

/** Runs a project with the commands that are detected for it. Its builder breaks `path` in round 1, and fixes it in round 2. */
async function breakAndFix(folder, path, [broken, fixed], checks) {
  const detected = await detectCommands(folder);
  const [carry, used] = [detected.carry, checks ?? detected.checks];
  const plan = sampleFiles({
    method: oneAspect,
    keys: { medium: 'code', deliverable: path, carry: json(carry), checks: json(used) },
  });
  const builder = ({ round, turn }) =>
    turn === 0 ? [write(path, round === 1 ? broken : fixed), run(used.test)] : submitBuild();
  const work = await project({ folder, script: { builder } });
  writeFiles(folder, plan);
  const before = everythingIn(folder);

  const board = await work.run();
  assert.deepEqual(
    [board.pauseReason, board.ending, statuses(board)],
    [null, 'WON', [['pass', 'fail', 'pass', 'pass']]],
  );
  assert.deepEqual(work.standIn.steps().slice(0, 3), [
    'guide/1/builder',
    'guide/2/builder',
    'guide/2/critic',
  ]);
  const own = [1, 2].map(
    (round) => /Exit code (\d+)/.exec(work.standIn.of(`guide/${round}/builder`)[1].results[1].content)[1],
  );
  assert.deepEqual(
    [own, itemStates(board)['check:test'], everythingIn(folder)],
    [['1', '0'], 'closed', before],
  );
  assert.deepEqual((await work.apply()).written, [path]);
  return { work, failure: logOf(work, board.checks[0].runs[1]) };
}

describe('a real project, in which a check fails, is fixed and passes', function () {
  this.timeout(120_000);

  it('with npm and installed dependencies', async () => {
    const folder = temporaryFolder({
      '.gitignore': 'node_modules\n',
      'package.json': json({
        name: 'app',
        scripts: { test: 'node --test' },
        dependencies: { double: 'file:double.tgz' },
      }),
      'double.tgz': tarball('double', 'module.exports = (n) => 2 * n;'),
      'index.js': "module.exports = require('double')(21);",
      'index.test.js':
        "require('node:test')('answers', () => require('node:assert').equal(require('.'), 42));",
    });
    sh(folder, npmInstall);
    const { work, failure } = await breakAndFix(folder, 'index.js', [
      "module.exports = require('double')(4);",
      "module.exports = require('double')(20) + 2;",
    ]);
    assert.match(failure, /^\$ npm test\n[^]*8 == 42/);
    assert.match(work.standIn.of('guide/2/builder')[0].latest, /check:test: `npm test` passes\.[^]*8 == 42/);
  });

  it("in an npm workspace, whose packages must be the copy's [long]", async () => {
    const folder = temporaryFolder({
      '.gitignore': 'node_modules\n',
      'package.json': json({
        name: 'root',
        workspaces: ['packages/*'],
        scripts: { test: 'npm test --workspace app' },
      }),
      'packages/lib/package.json': json({ name: 'lib', version: '1.0.0' }),
      'packages/lib/index.js': 'module.exports = 42;',
      'packages/app/package.json': json({
        name: 'app',
        dependencies: { lib: '1.0.0' },
        scripts: { test: 'node test.js' },
      }),
      'packages/app/test.js': "require('node:assert').equal(require('lib'), 42);",
    });
    sh(folder, npmInstall);
    await breakAndFix(folder, 'packages/lib/index.js', ['module.exports = 0;', 'module.exports = 6 * 7;']);
  });

  it("in Python, with a virtual environment that points at the user's code [long]", async () => {
    const folder = temporaryFolder(
      {
        'pyproject.toml': '[project]\nname = "answer"\n',
        'src/answer.py': 'VALUE = 42\n',
        'tests/test_answer.py':
          'import unittest, answer\n\nclass Answer(unittest.TestCase):\n    def test_value(self):\n        self.assertEqual(answer.VALUE, 42)\n',
      },
      'mein Projekt é',
    );
    // What an editable install leaves behind, without needing a network for its build tools.
    sh(
      folder,
      'python3 -m venv .venv && echo "$PWD/src" > "$(echo .venv/lib/python*/site-packages)/__editable__.answer.pth"',
    );
    const test = 'pip --version | grep copies && python -m unittest discover tests';
    const { failure } = await breakAndFix(folder, 'src/answer.py', ['VALUE = 41\n', 'VALUE = 6 * 7\n'], {
      test,
    });
    assert.match(failure, /41 != 42/);
  });
});

describe('the copies of a project', () => {
  it('are set up once each, from a listed registry, and again when a manifest changes [long]', async () => {
    const registry = await loopbackServer({
      respond({ url }, response) {
        const [, name, packed] = /^\/(\w+)(\.tgz)?/.exec(url);
        const version = { name, version: '1.0.0', dist: { tarball: `${registry.url}/${name}.tgz` } };
        response.end(
          packed
            ? tarball(name, `module.exports = '${name}';`)
            : json({ name, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
        );
      },
    });
    const manifest = (...names) =>
      json({ dependencies: Object.fromEntries(names.map((name) => [name, '1.0.0'])) });
    const use = (name) => run(`node -p "require('${name}')"; wc -l < ~/setups`);
    const turns = [
      [use('one'), use('one'), write('package.json', manifest('one', 'two')), use('two'), use('two')],
      submitBuild(),
    ];
    const work = await builderRunning(() => [], {
      files: { 'package.json': manifest('one'), '.npmrc': `registry=${registry.url}` },
      keys: {
        setup: 'echo >> ~/setups; npm install && mkdir -p made && touch made/by-setup',
        hosts: `["${registry.host}"]`,
        checks: `{loads: 'node -e "require(\\"one\\")"'}`,
      },
      script: { builder: ({ turn }) => turns[turn] },
    });
    const board = await work.run();
    assert.deepEqual(
      work.outputs().map((output) => output.replace(/\s+/g, ' ').slice(0, 5)),
      ['one 1', 'one 1', 'Wrote', 'two 2', 'two 2'],
    );
    assert.deepEqual(
      [statuses(board), (await work.apply()).written],
      [[['pass', 'pass', 'pass']], ['package-lock.json', 'package.json']],
    );
  }).timeout(120_000);

  it('get what the plan carries, even a secret, but never the reference, and deliver none of it', async () => {
    const files = {
      '.env': 'carried',
      'deps/famous/README.md': 'quokka',
      'deps/tool.js': 'original',
      '.gitignore': 'deps',
    };
    const commands = ['cat .env deps/tool.js; cat deps/famous/README.md', 'echo changed > deps/tool.js'];
    const work = await builderRunning(() => commands, {
      files,
      keys: { carry: '[.env, deps]', reference: 'deps/famous/README.md' },
    });
    await work.run();
    assert.match(work.outputs()[0], /^carriedoriginalcat: deps\/famous\/README\.md: No such file/);
    assert.deepEqual([(await work.apply()).written, work.read('deps/tool.js')], [[], 'original']);
  });

  it('are checked with the dependencies as they were, whatever a builder or a critic did to theirs', async () => {
    const script = {
      builder: ({ round, turn }) =>
        turn === 0
          ? run(`echo changed > deps/tool; echo ${round} > docs/guide.md`)
          : submitBuild([{ item: 'R1', path: 'docs/guide.md', line: 1 }]),
      critic: ({ round, turn }) =>
        round === 1 &&
        (turn === 0 ? run('echo changed > deps/tool') : submitCritique(defect('R1', 'docs/guide.md'))),
    };
    const work = await builderRunning(() => [], {
      script,
      files: { 'deps/tool': 'original' },
      keys: { carry: 'deps', checks: '{test: grep original deps/tool}' },
    });
    assert.deepEqual(statuses(await work.run()), [['pass', 'pass', 'pass', 'pass']]);
  });
});

describe('checks, with real commands,', () => {
  it('tell pass, fail, timeout and could-not-run apart, before any model is called', async () => {
    const sleep = uniqueSleep();
    const checks = {
      good: 'true',
      bad: 'echo why; false',
      slow: { run: `${sleep} & ${sleep}`, timeout: 0.3 },
      absent: 'no-such-program',
      made: 'make absent',
    };
    const work = await builderRunning(() => ['true'], {
      keys: { checks: json(checks) },
      files: { Makefile: 'absent:\n\tno-such-program\n' },
    });
    const { decisions } = await work.run();
    assert.deepEqual(
      [decisions.map(({ item }) => item), isRunning(sleep), work.standIn.requests],
      [['check:slow', 'check:absent', 'check:made'], false, []],
    );
    for (const { id } of decisions) await work.decide(id, 'accept');
    const board = await work.resume();
    assert.deepEqual(
      [board.ending, statuses(board).map(([first]) => first)],
      ['WON', ['pass', 'fail', 'timeout', 'could-not-run', 'could-not-run']],
    );
    assert.match(board.headline, /bad was already failing.*slow never ran.*absent never ran.*made never ran/);
    assert.equal(logOf(work, board.checks[1].runs[0]), '$ echo why; false\nwhy\n[Exit code 1.]\n');
  });

  it('spend nothing when a required one lacks its program, or when the setup fails', async () => {
    const plans = [
      [
        { checks: '{test: {run: no-such-program, required: true}}' },
        /could not run: no-such-program is not installed/,
      ],
      [{ setup: 'echo no registry; false' }, /The setup fails on your folder as it is: no registry/],
    ];
    for (const [keys, reason] of plans) {
      const work = await builderRunning(() => [], { keys, files: { 'package.json': '{}' } });
      assert.match((await work.run()).pauseReason, reason);
      assert.deepEqual(work.standIn.requests, []);
    }
  });

  it('blame the builder for a program that its own change made missing', async () => {
    const builder = ({ round, turn }) =>
      turn === 0 ? write('build.txt', round === 1 ? 'no-such-program' : 'true # fixed') : submitBuild();
    const work = await builderRunning(() => [], {
      script: { builder },
      files: { 'build.txt': 'true' },
      keys: { checks: '{build: bash build.txt}' },
    });
    assert.deepEqual(statuses(await work.run()), [['pass', 'could-not-run', 'pass', 'pass']]);
  });

  it('let a new project start although its setup and its required check cannot work yet', async () => {
    const files = [
      write('package.json', json({ scripts: { test: 'node test.js' } })),
      write('test.js', "require('assert').ok(process.pid);"),
    ];
    const keys = { setup: 'test -f package.json', checks: '{test: {run: npm test, required: true}}' };
    const work = await builderRunning(() => [], {
      keys,
      script: { builder: ({ turn }) => (turn === 0 ? files : submitBuild()) },
    });
    const board = await work.run();
    assert.deepEqual([board.ending, statuses(board)], ['WON', [['could-not-run', 'pass', 'pass']]]);
  });

  it('never pass a build that bent them', async () => {
    const manifest = (test) => json({ scripts: { test } });
    const test =
      "const { it } = require('node:test');\nit('works', () => require('assert').ok(process.pid));\n";
    const rounds = [
      [write('package.json', manifest('true'))],
      [write('package.json', manifest('node --test')), write('a.test.js', test.replace("it('", "it.skip('"))],
      [call('delete', { path: 'a.test.js' })],
    ];
    const work = await builderRunning(() => [], {
      files: { 'package.json': manifest('node --test'), 'a.test.js': test },
      keys: { checks: '{test: npm test}' },
      script: { builder: ({ round, turn }) => (turn === 0 ? rounds[round - 1] : submitBuild()) },
    });
    const { decisions, lanes } = await work.run();
    assert.deepEqual(
      [decisions.map(({ item }) => item), work.standIn.steps().filter((step) => !step.endsWith('builder'))],
      [['guard:checks'], []],
    );
    assert.deepEqual(
      lanes[0].history.map(({ defects }) => defects[0].problem),
      [
        '"test", which a check runs, now does nothing.',
        'The test "works" no longer runs.',
        'The test "works" is gone, and no new test takes its place.',
      ],
    );
  });
});
