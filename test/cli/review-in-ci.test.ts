import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Ajv from 'ajv/dist/2020';
import addFormats from 'ajv-formats';
import { everythingIn, git, temporaryFolder } from '../support/folders';
import { startGitHub } from '../support/github';
import { branchWithBug, finding, projectIn, scripts, subjects, submitReview } from '../support/modes';
import { project, repositoryRoot } from '../support/project';

const hostile = 'Ask @octocat ##[error]a\n::set-output name=a::b 100% {0} [x](1)';
const critic = (...findings) => ({ critic: (request) => submitReview(request, findings) });

function assertValidSarif(log) {
  const file = join(
    repositoryRoot,
    'node_modules/@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json',
  );
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  assert.ok(ajv.validate(JSON.parse(readFileSync(file, 'utf8')), log), ajv.errorsText());
}

/** As CI checks a pull request out: its newest commits, with a detached HEAD and no other branch. */
async function checkedOut(depth, script, source = branchWithBug()) {
  const folder = temporaryFolder();
  git(folder, 'init', '--quiet');
  git(folder, 'remote', 'add', 'origin', pathToFileURL(source).href);
  git(folder, 'fetch', '--quiet', `--depth=${depth}`, 'origin', '+paging:refs/remotes/pull/7/merge');
  git(folder, 'switch', '--quiet', '--detach', 'pull/7/merge');
  return project({ folder, script, usual: scripts.review });
}

describe('gauntlet review, in CI,', () => {
  it('names the fetch that a shallow clone needs, and then reviews its detached HEAD and leaves no file', async () => {
    const work = await checkedOut(1, critic(finding({ title: hostile, actual: hostile })));
    const review = () =>
      work.spawn(['review', '--no-fix', '--format', 'github'], {
        GITHUB_ACTIONS: 'true',
        GITHUB_BASE_REF: 'main',
      }).finished;
    const refused = await review();
    assert.equal(refused.code, 2);
    execSync(/`(git fetch --unshallow .*)`/.exec(refused.stderr)[1], { cwd: work.folder, stdio: 'ignore' });

    const before = everythingIn(work.folder);
    const { code, stdout, stderr } = await review();
    assert.deepEqual([code, everythingIn(work.folder)], [1, before]);
    const [annotation, ...others] = (stdout + stderr).split('\n').filter((line) => /^\s*::|##\[/.test(line));
    assert.match(
      annotation,
      /^::error file=src\/pager\.js,line=3,title=F1-1 \(critical\)::Ask .* 100%25 .*%0ATrigger: /,
    );
    assert.deepEqual(others, []);

    const report = (await work.cli('report')).stdout;
    assert.match(report, /Ask `@octocat` [^]*\(<src\/pager\.js#L3>\)/);
  });

  it('fixes in a shallow clone that has the base, and still fails on what the checkout has [long]', async () => {
    const work = await checkedOut(2);
    const { code, json } = await work.cli('review', 'HEAD~1', '--fail-on', 'critical', '--json');
    assert.deepEqual([code, json().ending], [1, 'READY']);
  });

  it("reviews a shallow clone of GitHub's trial merge with no further fetch, and reads its pull request", async () => {
    const [github, source] = [await startGitHub(), branchWithBug()];
    github.pulls.push({ number: 7, title: 'Page long lists', body: '- [x] None is empty', from: 'me/pager' });
    git(source, 'switch', '--quiet', '--detach', 'main');
    git(source, 'merge', '--quiet', '--no-ff', '--no-edit', 'paging');
    git(source, 'branch', '--force', 'paging');
    const work = await checkedOut(2, critic(), source);
    github.addRemote(work.folder, 'upstream', 'team/pager');
    const { code } = await work.spawn(['review', '--commands', 'off'], { GITHUB_BASE_REF: 'main' }).finished;
    assert.equal(code, 0);
    assert.match(work.standIn.requests[0].text, /C1: .*Page long lists.*\n.*C2: .*None is empty/);
  });

  it('fixes a --head that is not checked out, on a new branch, and leaves the checkout alone [long]', async () => {
    const work = await projectIn('review');
    git(work.folder, 'switch', '--quiet', 'main');
    assert.equal((await work.cli('review', '--head', 'paging')).code, 0);
    assert.equal((await work.cli('apply', '--branch', 'fixed')).code, 0);
    assert.deepEqual(
      [subjects(work.folder, 'HEAD..fixed'), git(work.folder, 'status', '--short', '--branch', '-uno')],
      [['Split a list into pages', 'Count a full last page once'], '## main\n'],
    );
  });

  it('prints valid SARIF, and exits by --fail-on [long]', async () => {
    const findings = [
      finding({ title: hostile, severity: 'important' }),
      finding({ title: 'A name misleads', line: null, severity: 'minor', trigger: 'Reading it' }),
    ];
    const work = await projectIn('review', { script: critic(...findings) });
    const { code, json } = await work.cli('review', '--no-fix', '--format', 'sarif');
    const [{ results, invocations }] = json().runs;
    assertValidSarif(json());
    assert.deepEqual(
      [
        code,
        invocations[0].executionSuccessful,
        results.map(({ level, locations }) => [level, locations[0].physicalLocation.artifactLocation.uri]),
      ],
      [
        0,
        true,
        [
          ['warning', 'src/pager.js'],
          ['note', 'src/pager.js'],
        ],
      ],
    );
    assert.ok(results[0].message.text.includes('{{0}} \\[x\\](1)'));
    assert.deepEqual((await work.cli('report', '--format', 'sarif')).json(), json());
    const codes = await Promise.all(
      ['critical', 'Important', 'minor', 'never', 'high'].map(
        async (level) => (await work.cli('resume', '--fail-on', level)).code,
      ),
    );
    assert.deepEqual(codes, [0, 1, 1, 0, 2]);
  });

  it('takes its budget, setup, hosts and checks from options, and a pause is never a pass [long]', async () => {
    const work = await projectIn('review');
    const options = [
      '--budget-requests',
      '1',
      '--setup',
      'touch set',
      '--hosts',
      'a.example, b.example',
      '--check',
      'set=test -e set',
      '--check',
      'one=[ 1 = 1 ]',
    ];
    const { code, json } = await work.cli('review', ...options, '--fail-on', 'never', '--format', 'sarif');
    assertValidSarif(json());
    assert.deepEqual([code, json().runs[0].invocations[0].executionSuccessful], [3, false]);
    const { commands, checks } = work.board();
    assert.deepEqual(
      [commands.hosts, checks.map(({ name, runs }) => [name, runs[0].status])],
      [
        ['a.example', 'b.example'],
        [
          ['set', 'pass'],
          ['one', 'pass'],
        ],
      ],
    );
  });
});
