import assert from 'node:assert/strict';
import { inspectRange, isDefaultBranch } from '../../src/workspace/base';
import { inspectCheckout, inspectCommit } from '../../src/workspace/checkout';
import { leaveComment } from '../../src/workspace/github/comments';
import { pullRequestText, routeOf } from '../../src/workspace/github/pull-requests';
import { pushRemote } from '../../src/workspace/remotes';
import { withVariables } from '../support/commands';
import { git } from '../support/folders';
import { addressOf, startGitHub } from '../support/github';
import { branchWithBug, commit } from '../support/modes';

/** A fork's clone. `paging` starts from the upstream's `main`, which is one commit ahead of the fork's. */
async function fork() {
  const [github, folder] = [await startGitHub(), branchWithBug()];
  const run = (...lines) => lines.map((line) => git(folder, ...line.split(' ')).trim()).at(-1);
  github.addRemote(folder, 'origin', 'me/pager');
  github.addRemote(folder, 'upstream', 'team/pager');
  run('switch --quiet --detach main');
  commit(folder, { 'theirs.md': 'By someone else.' }, 'Move on');
  run(
    'update-ref refs/remotes/origin/main main',
    'update-ref refs/remotes/upstream/main HEAD',
    'rebase --quiet HEAD paging',
  );
  github.pulls.push(
    { number: 4, title: 'Of a deleted fork', body: '', branch: 'paging', from: null },
    { number: 5, title: "The team's", body: '', branch: 'paging', from: 'team/pager' },
    { number: 6, title: "A stranger's", body: '', branch: 'paging', from: 'stranger/pager' },
    {
      number: 7,
      title: 'Mine',
      body: 'Why.',
      branch: 'paging',
      from: 'me/pager',
      sha: run('rev-parse HEAD'),
    },
  );
  return { github, folder, run };
}

const asTrialMerge = [
  'switch --quiet --detach upstream/main',
  'merge --quiet --no-ff --no-edit paging',
  'update-ref refs/remotes/pull/6/merge HEAD',
];

describe("in a fork's clone,", () => {
  const own = ['src/pager.js', 'test/pager.js'];
  for (const [when, commands, given, expected] of [
    ['the fork is behind', [], null, 'upstream/main'],
    ['the fork is behind, and there is no local branch', ['branch -D main'], 'main', 'upstream/main'],
    [
      "the work is on the fork's main",
      ['switch --quiet -C main', 'update-ref refs/remotes/origin/main HEAD'],
      null,
      'upstream/main',
    ],
    [
      'the fork is ahead',
      ['branch -f main upstream/main', 'update-ref refs/remotes/upstream/main origin/main'],
      null,
      'main',
    ],
    [
      'gh has another default',
      ['remote rename upstream team', 'config remote.team.gh-resolved base'],
      null,
      'team/main',
    ],
    ["GitHub's trial merge is checked out", asTrialMerge, null, 'HEAD^1'],
  ]) {
    it(`the base is ${expected} if ${when}`, async () => {
      const { folder, run } = await fork();
      run(...commands);
      const { baseName, files } = await inspectRange(folder, await inspectCheckout(folder), given);
      assert.deepEqual([baseName, files.map(({ path }) => path)], [expected, own]);
    });
  }

  it('a base that is missing is to be fetched from the upstream, whose default branch is never pushed', async () => {
    const { folder, run } = await fork();
    await assert.rejects(
      inspectRange(folder, await inspectCheckout(folder), 'next'),
      /`git fetch upstream \+refs\/heads\/next:/,
    );
    run(
      'update-ref refs/remotes/upstream/dev/x main',
      'symbolic-ref refs/remotes/upstream/HEAD refs/remotes/upstream/dev/x',
    );
    assert.deepEqual(
      [await isDefaultBranch(folder, 'dev/x'), await isDefaultBranch(folder, 'paging')],
      [true, false],
    );
  });

  for (const [when, commands, expected] of [
    ['the branch is in the fork', [], 'Mine'],
    ['the fork is reached by an alias of SSH', ['remote set-url origin git@work:me/pager.git'], 'Mine'],
    ['there is no fork', ['remote remove origin', 'remote rename upstream origin'], "The team's"],
    [
      "`gh pr checkout` follows another's fork",
      [`config branch.paging.pushRemote ${addressOf('stranger/pager')}.git`],
      "A stranger's",
    ],
    [
      '`gh pr checkout` follows the pull request',
      ['config branch.paging.merge refs/pull/6/head'],
      "A stranger's",
    ],
    ['HEAD is detached', ['switch --quiet --detach'], 'Mine'],
    ["GitHub's trial merge is checked out", asTrialMerge, "A stranger's"],
    ['no pull request ends at a detached HEAD', ['switch --quiet --detach main'], undefined],
  ]) {
    it(`a review reads the pull request ${JSON.stringify(expected ?? null)} if ${when}`, async () => {
      const { folder, run } = await fork();
      run(...commands);
      assert.equal((await pullRequestText(folder, await inspectCheckout(folder)))?.title, expected);
    });
  }

  it('a review reads the pull request of a branch that is not checked out, and does without one if gh is refused', async () => {
    const { folder, run } = await fork();
    run('switch --quiet main');
    const checkout = await inspectCommit(folder, 'paging');
    assert.deepEqual(await pullRequestText(folder, checkout), { title: 'Mine', body: 'Why.' });
    withVariables({ GH_TOKEN: 'expired' });
    assert.equal(await pullRequestText(folder, checkout), null);
    await assert.rejects(inspectCommit(folder, 'pagign'), /does not know the head "pagign"/);
  });

  for (const [when, commands, expected] of [
    [
      'follows the upstream',
      ['config branch.paging.remote upstream', 'config branch.paging.merge refs/heads/paging'],
      'origin',
    ],
    [
      'follows a fork that is not `origin`',
      [
        'remote rename origin me',
        'remote rename upstream origin',
        'config branch.paging.remote me',
        'config branch.paging.merge refs/heads/paging',
      ],
      'me',
    ],
    [
      'has `remote.pushDefault`',
      ['remote rename origin me', 'remote rename upstream origin', 'config remote.pushDefault me'],
      'me',
    ],
  ]) {
    it(`a branch that ${when} is pushed to the fork`, async () => {
      const { folder, run } = await fork();
      run(...commands);
      assert.deepEqual(
        [await pushRemote(folder, 'paging'), await routeOf(folder, 'paging')],
        [expected, { base: addressOf('team/pager'), branch: 'paging', forkOwner: 'me' }],
      );
    });
  }

  it('with no upstream, a pull request stays in the fork unless GH_REPO names another repository', async () => {
    const { folder, run } = await fork();
    run('remote remove upstream');
    assert.deepEqual(await routeOf(folder, 'paging'), {
      base: addressOf('me/pager'),
      branch: 'paging',
      forkOwner: null,
    });
    withVariables({ GH_REPO: 'team/pager' });
    assert.deepEqual(await routeOf(folder, 'paging'), {
      base: addressOf('team/pager'),
      branch: 'paging',
      forkOwner: 'me',
    });
  });

  it("a reminder goes to the upstream's pull request, as it was written", async () => {
    const { github, folder } = await fork();
    await leaveComment(folder, `${addressOf('team/pager')}/pull/7`, '@greptile review');
    assert.deepEqual(
      github.list('issues/7/comments').map(({ body }) => body),
      ['@greptile review'],
    );
  });
});
