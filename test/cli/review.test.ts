import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loopbackServer } from '../support/commands';
import { everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import {
  branchWithBug,
  commit,
  finding,
  pager,
  projectIn,
  scripts,
  subjects,
  submitReview,
} from '../support/modes';
import { call, write } from '../support/scripts';

const content = { critic: (request) => submitReview(request) };

describe('gauntlet review', () => {
  it('takes a planted bug through a failing test and a fix commit to READY, and touches nothing until Apply', async () => {
    const work = await projectIn('review');
    writeFiles(work.folder, { 'src/pager.js': pager.buggy.replace('a list', 'my uncommitted list') });
    const before = everythingIn(work.folder);
    const { code, json } = await work.cli('review', '--json');
    const board = json();
    assert.deepEqual([code, board.ending, board.lanes[0].items[0].detail], [0, 'READY', 'Critical']);
    assert.deepEqual(work.standIn.steps(), ['combined/1/critic', 'fix/1/fixer', 'recheck/1/critic']);
    assert.match(work.standIn.requests[0].text, /\+exports.pageCount/);
    assert.doesNotMatch(work.standIn.requests[0].text, /uncommitted list/);
    assert.deepEqual(everythingIn(work.folder), before);

    const report = (await work.cli('report')).stdout;
    assert.match(report, /\(test failed before: `@run\/logs.*\(test passed after: `@run\/logs/);
    assert.ok(![work.folder, work.home, 'file:'].some((text) => report.includes(text)));

    assert.match((await work.cli('apply')).stdout, /Added 1 commit to paging/);
    assert.equal(
      git(work.folder, 'log', '-1', '--format=%an: %s'),
      'The User: Count a full last page once\n',
    );
    assert.equal(work.read('src/pager.js'), pager.fixed.replace('a list', 'my uncommitted list'));
    assert.equal(git(work.folder, 'status', '--short', '--untracked-files=no'), ' M src/pager.js\n');
  });

  it('takes a base, a depth, criteria and a scope, and is BLOCKED by a forbidden file [long]', async () => {
    const work = await projectIn('review', { script: content, files: { 'db/1.sql': 'drop table a;' } });
    writeFiles(work.folder, {
      'bar.md': '# Bar\n\n- Pages are\n  counted.\n- Nothing else changes.\n',
      'scope.yaml': 'forbid: [db]',
    });
    const args = ['main', '--depth', 'standard', '--criteria', 'bar.md', '--scope', 'scope.yaml', '--no-fix'];
    const { code, stdout } = await work.cli('review', ...args);
    assert.deepEqual([code, work.standIn.steps().length], [1, 3]);
    assert.match(stdout, /BLOCKED\n\nF1-1 is open \(The forbidden file db\/1.sql is changed\)/);
    assert.match(
      work.standIn.requests[0].text,
      /as the user set it:\n- C1: Pages are counted.\n- C2: Nothing else changes./,
    );
  });

  it('is BLOCKED, having spent nothing, by a check that cannot run', async () => {
    const work = await projectIn('review', {
      files: { 'package.json': '{"scripts": {"test": "no-such-runner"}}' },
    });
    const { code, stdout } = await work.cli('review');
    assert.deepEqual([code, work.standIn.requests], [1, []]);
    assert.match(stdout, /The check test could not run on HEAD/);
  });

  it('is BLOCKED on a plateau', async () => {
    const critic = (request) =>
      submitReview(request, [
        finding({ trigger: `input ${request.lane === 'recheck' ? 11 * request.round : 0}` }),
      ]);
    const work = await projectIn('review', { script: { critic }, keys: { depth: 'standard', checks: {} } });
    const { code, stdout } = await work.cli('run', 'plan.md');
    assert.equal(code, 1);
    assert.match(stdout, /BLOCKED[^]*plateau.*3 of 4 rounds/);
  });

  it('is BLOCKED by a flaky proof, which reaches a local service only when it is let out of the sandbox [long]', async () => {
    const service = await loopbackServer({
      respond: (_, response) => response.end(String(service.requests.length % 2)),
    });
    const files = {
      'prove.js':
        'fetch(process.env.SERVICE).then((r) => r.text()).then((code) => process.exit(Number(code)));',
    };
    const keys = {
      prove: 'node prove.js',
      reset: 'echo $DB_NAME',
      env_file: '.env.test',
      database: '*_test',
      fix: false,
      checks: {},
    };
    const work = await projectIn('review', { script: content, files, keys });
    writeFiles(work.folder, { '.env.test': `SERVICE=${service.url}\nDB_NAME=shop_test\n` });
    assert.match((await work.cli('run', 'plan.md')).stdout, /The proof fails/);
    assert.deepEqual(service.requests, []);

    const { code, stdout } = await work.cli('run', 'plan.md', '--proof-outside-sandbox');
    assert.deepEqual([code, service.requests.length], [1, 4]);
    assert.match(stdout, /BLOCKED\n\nThe proof is flaky/);

    writeFiles(work.folder, { '.env.test': 'DB_NAME=shop' });
    assert.match((await work.cli('run', 'plan.md')).stderr, /The reset is refused: the database "shop"/);
  });

  it('tells of a setup that a fix broke, when the proof then fails [long]', async () => {
    const setup = 'if [ -f requirements.txt ]; then echo No such package; exit 7; fi';
    const fixer = (request) =>
      request.turn === 0 && [...scripts.review.fixer(request), write('requirements.txt', 'none')];
    const work = await projectIn('review', {
      script: { critic: (request) => submitReview(request), fixer },
      keys: { prove: 'false', setup, checks: {}, rounds: 2 },
    });
    const { lanes } = await work.run();
    const { finding } = lanes.flatMap(({ items }) => items).findLast(({ text }) => /proof/.test(text));
    assert.match(finding.facts.find(({ label }) => label === 'Actual').value, /No such package/);
  });

  it('grades a page against a route of the same site, with the sides swapped [long]', async () => {
    const scorer = ({ pictures }) =>
      call('submit_scores', {
        scores: [{ criterion: 'V1', evidence: 'Seen.', A: 4, B: 4 }],
        gaps: ['A', 'B'].map((side) => ({
          side,
          criterion: 'V1',
          path: Object.keys(pictures).find((path) => path.startsWith(side)),
          problem: 'Plain.',
        })),
      });
    const work = await projectIn('review', {
      files: { 'index.html': '<h1>Pages</h1>', 'old.html': '<h2>Older pages</h2>' },
      keys: { reference: 'route:/old.html', checks: {} },
      body: '## Visual Rubric\n\n- It is easy to read.\n',
      script: { ...content, scorer },
    });
    assert.equal((await work.cli('run', 'plan.md')).code, 0);
    const [first, second] = [1, 2].map((round) => work.standIn.of(`visual/${round}/scorer`)[0].pictures);
    const shot = 'shot1-390x844-dark-part01.jpg';
    assert.deepEqual([Object.keys(first).length, first[`A/${shot}`]], [8, second[`B/${shot}`]]);
    assert.notEqual(first[`A/${shot}`], first[`B/${shot}`]);
  }).timeout(120_000);

  it('sends a refuted finding to the fixer after all [long]', async () => {
    const challenger = () =>
      call('submit_challenge', {
        answers: [{ finding: 'F1-1', reason: 'No.', path: 'src/pager.js', line: 1, outcome: 'refuted' }],
      });
    const work = await projectIn('review', { script: { challenger }, keys: { depth: 'full', checks: {} } });
    assert.match((await work.cli('run', 'plan.md')).stdout, /READY[^]*gauntlet decide F1-1 fix/);
    await work.cli('decide', 'F1-1', 'fix');
    assert.match((await work.cli('resume')).stdout, /With 1 finding fixed/);
  });

  it('offers a new branch for the fixes of the default one', async () => {
    const work = await projectIn('review');
    git(work.folder, 'branch', '--move', '--force', 'main');
    assert.equal((await work.cli('review', 'HEAD~1', '--commands', 'off')).code, 1);
    const refused = await work.cli('apply');
    assert.deepEqual(
      [refused.code, /does not commit to main.*--branch fix\/review-of-main/.test(refused.stderr)],
      [2, true],
    );
    await work.cli('apply', '--branch', 'mended');
    assert.deepEqual(
      [subjects(work.folder, 'main..mended'), work.read('src/pager.js')],
      [['Count a full last page once'], pager.buggy],
    );
  });

  for (const [name, prepare, args, expected] of [
    ['no repository', () => temporaryFolder(), [], /Run `git init`/],
    [
      'an empty range',
      (folder) => void git(folder, 'switch', '--quiet', 'main'),
      [],
      /changes nothing.*earlier base/,
    ],
    ['an unknown base', () => undefined, ['nowhere'], /does not know the base "nowhere"/],
    ['a bad depth', () => undefined, ['--depth', 'deep'], /Give one of: lite/],
    [
      'a bad scope',
      (folder) => writeFiles(folder, { s: 'deny: [a]' }),
      ['--scope', 's'],
      /"s" is not a scope/,
    ],
    ['missing criteria', () => undefined, ['--criteria', 'none.md'], /no such file/],
  ]) {
    it(`says what to do about ${name}, and saves no plan`, async () => {
      const folder = branchWithBug();
      const work = await projectIn('review', { folder: prepare(folder) ?? folder });
      const { code, stderr } = await work.cli('review', ...args);
      assert.match(stderr, expected);
      assert.deepEqual([code, existsSync(work.store.plansFolder)], [2, false]);
    });
  }

  it("takes its base from the remote's default branch", async () => {
    const remote = branchWithBug();
    git(remote, 'branch', '--move', 'trunk');
    const folder = join(temporaryFolder(), 'clone');
    git(remote, 'clone', '--quiet', remote, folder);
    git(folder, 'switch', '--quiet', '--create', 'more');
    commit(folder, { 'notes.md': 'Notes.' }, 'Add notes');
    const work = await projectIn('review', { folder, script: content });
    assert.match(
      (await work.cli('review', '--commands', 'off')).stderr,
      /Reviewing more against origin\/trunk, at lite depth/,
    );
  });
});
