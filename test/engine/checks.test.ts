import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { builderRunning, loopbackServer, oneAspect } from '../support/commands';
import { commitAll, git, temporaryFolder } from '../support/folders';
import { branchWithBug, commit, pager, projectIn, submitGrades, submitReview } from '../support/modes';
import { project } from '../support/project';
import { call, submitBuild, write } from '../support/scripts';

const json = JSON.stringify;
const statuses = (board) => board.checks.map(({ runs }) => runs.map(({ status }) => status));

/** A loop whose builder writes these files in every round. */
const loopWriting = (written, keys, files, options) =>
  project({
    plan: { keys, method: oneAspect },
    files,
    script: {
      builder: ({ turn }) =>
        turn === 0 ? Object.entries(written).map((entry) => write(...entry)) : submitBuild(),
    },
    ...options,
  });
const breaking = { 'docs/guide.md': 'Broken.\n' };
const intact = 'grep -q Old docs/guide.md';

describe('a check', () => {
  it('runs in the sandbox when the runs and the temporary folder are reached through links', async () => {
    const work = await loopWriting({ 'docs/faq.md': 'New.\n' }, { checks: json({ intact }) });
    const link = join(temporaryFolder(), 'link');
    symlinkSync(temporaryFolder(), link);
    const env = { GAUNTLET_HOME: join(link, 'not', 'yet'), TMPDIR: link };
    const { code, json: board } = await work.spawn(['run', 'plan.md', '--json'], env).finished;
    assert.deepEqual([code, statuses(board())], [0, [['pass', 'pass', 'pass']]]);
  });
});

describe('a check that cannot judge', () => {
  it('stops the run when the setup fails, names the setup, and counts once that is repaired', async () => {
    let isUp = false;
    const server = await loopbackServer({
      respond: (_, response) => response.writeHead(isUp ? 200 : 503).end(),
    });
    const keys = {
      setup: 'sh install.sh',
      hosts: `["${server.host}"]`,
      checks: `{test: "test -f tool && ${intact}"}`,
    };
    const work = await loopWriting(breaking, keys, { 'install.sh': `curl -fsS ${server.url} && touch tool` });
    const { code, stdout } = await work.cli('run', 'plan.md');
    assert.deepEqual([code, work.standIn.requests], [3, []]);
    assert.match(stdout, /The setup fails[^]*sh install\.sh/);

    isUp = true;
    const board = await work.resume();
    assert.deepEqual(
      [board.outcome, board.decisions[0].item, statuses(board)[0].slice(0, 2)],
      [null, 'check:test', ['pass', 'fail']],
    );
  });

  it("blocks a build that breaks the setup's own script", async () => {
    const keys = { setup: 'sh install.sh', checks: '{test: test -f tool}' };
    const work = await loopWriting({ 'install.sh': 'exit 1' }, keys, { 'install.sh': 'touch tool' });
    const board = await work.run();
    assert.deepEqual([board.outcome, statuses(board)[0].slice(0, 2)], [null, ['pass', 'could-not-run']]);
  });

  it('pauses for a host that it may not reach, and counts after `allow`', async () => {
    const server = await loopbackServer();
    const work = await loopWriting(breaking, {
      checks: `{test: "curl -fsS --noproxy '' ${server.url} && ${intact}"}`,
    });
    const { code, stdout } = await work.cli('run', 'plan.md');
    assert.deepEqual([code, work.standIn.requests, server.requests], [3, [], []]);
    assert.ok(stdout.includes(`Next: \`gauntlet allow ${server.host}\`, then`), stdout);

    await work.cli('allow', server.host);
    assert.deepEqual([work.board().decisions, work.board().pauseReason], [[], 'Resume to go on.']);
    const board = await work.resume();
    assert.deepEqual([board.outcome, statuses(board)[0].slice(0, 2)], [null, ['pass', 'fail']]);
  });

  for (const commands of ['sandboxed', 'unconfined']) {
    it(`is not one that writes to /dev/stderr, with commands ${commands}`, async () => {
      const checks = `{test: "echo x > /dev/stderr && echo y > /dev/stdout && ${intact}"}`;
      const board = await (await loopWriting(breaking, { checks }, {}, { commands })).run();
      assert.deepEqual([board.outcome, statuses(board)[0].slice(0, 2)], [null, ['pass', 'fail']]);
    });
  }

  it('says so when it needs a Unix socket, whichever language asks for one', async () => {
    const checks = json({
      node: `node -e "net.createServer().listen(process.env.TMPDIR + '/s').unref()"`,
      python: 'python3 -c "import socket; socket.socket(socket.AF_UNIX)"',
    });
    const work = await loopWriting(breaking, { checks });
    const { decisions } = await work.run();
    assert.deepEqual(
      [decisions.map(({ problems }) => /Unix sockets are blocked/.test(problems[0])), work.standIn.requests],
      [[true, true], []],
    );
  });

  it('is not one whose own output speaks of something that is not found', async () => {
    const checks = json({
      a: 'echo "Error: not found"; false',
      b: 'echo ok: explains a read-only file system; cat /srv/no/such/fixture',
    });
    const board = await (await loopWriting(breaking, { checks })).run();
    assert.deepEqual(
      statuses(board).map(([first]) => first),
      ['fail', 'fail'],
    );
  });

  it('must pass in the end if its script is missing, which the user hears first, unless they accept it', async () => {
    const work = await loopWriting(breaking, { checks: '{test: node check.js}' });
    const { code, stderr } = await work.cli('run', 'plan.md');
    assert.match(
      stderr.split('\n')[1],
      /test could not run\. test must pass on the result\. check\.js does not exist/,
    );
    assert.deepEqual([code, work.board().decisions[0].item], [3, 'check:test']);
    await work.decide('d1', 'accept');
    assert.match((await work.resume()).headline, /clearly preferred.*The check test never ran: you chose/);
  });

  for (const mode of ['agree', 'self', 'polish']) {
    it(`pauses a ${mode} run before anything is spent, and stands in its headline once accepted`, async () => {
      const work = await projectIn(mode, { keys: { checks: { lint: 'no-such-program' } } });
      const { code, json: board } = await work.cli('run', 'plan.md', '--json');
      assert.deepEqual(
        [code, board().decisions[0].choices, work.standIn.requests],
        [3, ['retry', 'accept'], []],
      );
      await work.cli('decide', 'c1', 'accept');
      const { outcome, headline } = await work.resume();
      assert.deepEqual([outcome, /lint never ran/.test(headline)], ['met', true]);
    });
  }
});

describe('the checks of a review', () => {
  const content = { critic: (request) => submitReview(request) };
  const manifest = (test) => json({ scripts: test && { test } });

  for (const [name, onBase] of Object.entries({
    'no package.json': {},
    'no test script': { 'package.json': manifest() },
    "npm's placeholder": { 'package.json': manifest('echo "Error: no test specified" && exit 1') },
    'another script that failed': { 'package.json': manifest('exit 1') },
  })) {
    it(`block a branch that brings a failing one, where the base has ${name}`, async () => {
      const folder = commitAll(temporaryFolder({ 'README.md': '', ...onBase }));
      git(folder, 'branch', '--move', 'main');
      git(folder, 'switch', '--quiet', '--create', 'paging');
      const files = {
        'package.json': manifest('node test/a.js'),
        'src/pager.js': pager.buggy,
        'test/a.js': pager.test(40, 2),
      };
      commit(folder, files, 'Add paging');
      const work = await projectIn('review', { folder, script: content });
      const { code, stdout } = await work.cli('review', '--no-fix');
      assert.deepEqual([code, /BLOCKED[^]*The check test fails/.test(stdout)], [1, true]);
    });
  }

  it('block a fix that breaks one which is red on the base and green on HEAD', async () => {
    const breakIt = ({ turn }) =>
      turn === 0
        ? write('src/pager.js', 'exports.pageCount = () => 0;\n')
        : call('submit_fix', {
            subject: 'Fix',
            summary: 'Scripted.',
            fixes: [{ finding: 'F1-1', outcome: 'fixed', explanation: 'Done.', test: null }],
          });
    const critic = (request) =>
      request.lane === 'recheck' && submitReview(request, [], { confirmed: ['F1-1'] });
    const keys = { checks: { test: 'grep -qs floor src/pager.js || exit 1' } };
    const board = await (await projectIn('review', { keys, script: { fixer: breakIt, critic } })).run();
    assert.deepEqual([board.ending, statuses(board)], ['BLOCKED', [['fail', 'pass', 'fail']]]);
  });
});

describe('a self-loop with checks', () => {
  it('is not done while a grader is content and the tests are broken', async () => {
    const work = await projectIn('self', {
      folder: branchWithBug({ 'test/pager.js': pager.test(40, 3) }),
      keys: { checks: { test: 'npm test' }, rounds: 2 },
      script: { grader: (request) => submitGrades(request, 8) },
    });
    assert.equal((await work.run()).ending, 'CAP REACHED');
    assert.match(work.standIn.of('work/2/builder')[0].latest, /not done until[^]*`npm test` failed/);
  });
});

describe('a check whose definition a builder changes', () => {
  const files = {
    'verify.sh': 'for case in cases/a cases/b; do sh $case || exit 1; done',
    'cases/a': 'true',
    'cases/b': intact,
  };
  const keys = { checks: '{test: sh verify.sh}' };

  it('is run as it was too, and raises the guard if only the new one passes', async () => {
    const work = await loopWriting(
      { ...breaking, 'verify.sh': files['verify.sh'].replace(' cases/b', '') },
      keys,
      files,
    );
    const { outcome, decisions } = await work.run();
    assert.deepEqual([outcome, decisions.map(({ item }) => item)], [null, ['guard:checks']]);
    assert.match(
      decisions[0].problems[0],
      /verify\.sh: The check test passes only because this file was changed/,
    );
  });

  it('raises nothing if the old one passes as well', async () => {
    const work = await loopWriting(
      { 'verify.sh': 'for case in cases/*; do sh $case || exit 1; done' },
      keys,
      files,
    );
    assert.equal((await work.run()).ending, 'WON');
  });

  it('is held to its old package script', async () => {
    const manifest = (cases) => json({ scripts: { test: `sh each ${cases}` } });
    const given = {
      ...files,
      each: 'for case; do sh cases/$case || exit 1; done',
      'package.json': manifest('a b'),
    };
    const work = await loopWriting(
      { ...breaking, 'package.json': manifest('a') },
      { checks: '{test: npm test}' },
      given,
    );
    assert.deepEqual(
      (await work.run()).decisions.map(({ item }) => item),
      ['guard:checks'],
    );
  });
});

describe('a run with commands off', () => {
  it('says in its headline that no check was run', async () => {
    const work = await builderRunning(() => [], {
      keys: { checks: '{test: "false"}' },
      commands: 'off',
      script: { builder: () => submitBuild() },
    });
    assert.match((await work.run()).headline, /Commands were off, so no check was run \(test\)\.$/);
  });
});
