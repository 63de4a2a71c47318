import assert from 'node:assert/strict';
import { git, temporaryFolder } from '../support/folders';
import { addReviewBot, startGitHub } from '../support/github';
import { issue, pager, projectIn, subjects, submitAudit, submitGrades, submitScore } from '../support/modes';
import { call, run } from '../support/scripts';

const off = ['--commands', 'off'];
const noChecks = { checks: {} };

describe('on the command line,', () => {
  for (const [mode, ending, keys, script] of [
    ['self', 'STALLED', {}, { grader: (request) => submitGrades(request, 5) }],
    ['self', 'CAP REACHED', { rounds: 1 }, {}],
    [
      'self',
      'BLOCKED',
      {},
      {
        builder: () => call('submit_iteration', { aim: 'Ask.', summary: 'Nothing.', blocked: 'Which size?' }),
      },
    ],
    ['polish', 'PLATEAU', {}, { critic: () => submitScore(80) }],
    ['polish', 'CAP REACHED', { rounds: 1 }, {}],
    ['polish', 'FAILED ROUNDS', { scope: 'docs' }, { critic: () => submitScore(80, issue()) }],
  ]) {
    it(`${mode} can end ${ending}`, async () => {
      const work = await projectIn(mode, { keys, script });
      const { code, json } = await work.cli('run', 'plan.md', '--json', ...off);
      assert.deepEqual([code, json().ending, json().outcome], [1, ending, 'not-met']);
    });
  }

  it("self ends DONE on quotations from the work and from a command's output, and not on invented ones", async () => {
    const quoting = (request, quotation, path) => {
      const { name, input } = submitGrades(request, 8);
      return call(name, { grades: input.grades.map((grade) => ({ ...grade, quotation, path })) });
    };
    const grader = (request) => {
      if (request.round === 1) return quoting(request, 'Math.round(items)', 'src/pager.js');
      return request.turn === 0
        ? run('node -p "21 * 2 + \' pages in all\'"')
        : quoting(request, '42 pages in all', null);
    };
    const work = await projectIn('self', { script: { grader } });
    const { code, stderr } = await work.cli('run', 'plan.md');
    assert.deepEqual(
      [code, stderr.match(/^Iteration \d: lowest C1 \d+/gm)],
      [0, ['Iteration 1: lowest C1 7', 'Iteration 2: lowest C1 8']],
    );
    await work.cli('apply');
    assert.equal(git(work.folder, 'status', '--short', '--untracked-files=no'), ' M src/pager.js\n');
  });

  it('self shows its grader the work as it was, and takes no quotation from that', async () => {
    const grader = (request) => {
      const { name, input } = submitGrades(request, 8);
      const old = { quotation: 'Math.floor(items / size)', path: '@run/logs/original/src/pager.js' };
      return (
        request.round === 1 && call(name, { grades: input.grades.map((grade) => ({ ...grade, ...old })) })
      );
    };
    const work = await projectIn('self', { script: { grader } });
    const { stderr } = await work.cli('run', 'plan.md');
    assert.match(stderr, /^Iteration 1: lowest C1 7/m);
    const shown = work.standIn.requests.find(({ role }) => role === 'grader');
    assert.ok(JSON.stringify(shown.body.messages).includes('Math.floor(items / size)'));
  });

  it('polish prints its exact line, ends PASSED, and keeps a commit for the round', async () => {
    const work = await projectIn('polish');
    const { code, stderr } = await work.cli('run', 'plan.md');
    assert.deepEqual([code, stderr.match(/^ROUND.*/gm).length], [0, 4]);
    assert.match(
      stderr,
      /^ROUND 1 \| avg=80.0 \| architecture=80 review=80 trend-scout=80 \| verdict=CONTINUE$/m,
    );
    await work.cli('apply');
    assert.deepEqual(subjects(work.folder, 'HEAD~1..'), ['Count a full last page once']);
    assert.match((await work.cli('report')).stdout, /▁███ architecture[^]*Parked.*\n\n- It has no types/);
  });

  it('polish applies edits in a folder without git', async () => {
    const work = await projectIn('polish', { folder: temporaryFolder({ 'src/pager.js': pager.buggy }) });
    await work.cli('run', 'plan.md', ...off);
    await work.cli('apply');
    assert.equal(work.read('src/pager.js'), pager.fixed);
  });

  for (const [medium, keys, files, expected] of [
    ['strings', {}, { 'src/ui.js': "alert('Your list is empty');" }, /Your list is empty/],
    [
      'requests',
      { serve: 'node src/api.js', requests: ['GET /pages', 'POST /pages {"size": 2}'] },
      {
        'src/api.js':
          "require('node:http').createServer((q, r) => { r.write('Answer to ' + q.method); q.pipe(r); }).listen(process.env.PORT);",
      },
      /Answer to GET[^]*Answer to POST\{"size": 2\}/,
    ],
  ]) {
    it(`polish shows its critics ${medium} [long]`, async () => {
      const work = await projectIn('polish', {
        keys: { medium, rounds: 1, ...keys, ...noChecks },
        files,
        script: { critic: () => submitScore(80) },
      });
      await work.cli('run', 'plan.md');
      assert.match(
        Object.entries(work.standIn.requests[0].files).find(([path]) => path.startsWith('@run/shots'))[1],
        expected,
      );
    });
  }

  it('agree ends AGREED, and from the default branch Apply makes a new one that starts with the contract', async () => {
    const work = await projectIn('agree');
    git(work.folder, 'branch', '--move', '--force', 'main');
    const { code, stdout } = await work.cli('run', 'plan.md');
    assert.equal(code, 0);
    assert.match(stdout, /AGREED[^]*checked, and not proven/);
    assert.match((await work.cli('apply')).stdout, /Added 3 commits to feat\/paging/);
    assert.deepEqual(subjects(work.folder, 'main..feat/paging'), [
      'Add the contract: Paging',
      'Build 1',
      'Build 2',
    ]);
    assert.match(git(work.folder, 'show', 'feat/paging:docs/contracts/paging.md'), /test: `npm test`/);
  });

  it('agree hands back, remembers a trade-off if asked to, and can end NOT AGREED [long]', async () => {
    const script = {
      auditor: (request) => request.round > 1 && submitAudit(request, [], { met: false }),
      verifier: () =>
        call('submit_verification', { reason: 'Seen.', ruling: 'CONFIRMED', question: 'Does it matter?' }),
    };
    const work = await projectIn('agree', { keys: noChecks, script });
    assert.equal((await work.cli('run', 'plan.md', ...off)).code, 3);
    await work.cli('decide', 'd1', 'accept-and-remember');
    assert.deepEqual(work.store.memory.tradeOffs, ['Accepted trade-off: forty items give three pages.']);
    assert.match((await work.cli('resume')).stdout, /Decision d2: No criterion is missing/);
    await work.cli('decide', 'd2', 'finish');
    const { code, json } = await work.cli('resume', '--json');
    assert.deepEqual([code, json().ending], [1, 'NOT AGREED']);
  });

  it('agree needs a repository', async () => {
    const { code, stderr } = await (
      await projectIn('agree', { folder: temporaryFolder() })
    ).cli('run', 'plan.md');
    assert.deepEqual([code, /git init/.test(stderr)], [2, true]);
  });

  for (const [origin, last, ending] of [
    ['me/pager', { score: 5 }, 'AGREED'],
    ['team/pager', { score: 3, remark: 'A size of zero divides', inDescription: true }, 'BOT NOT SATISFIED'],
  ]) {
    it(`agree pushes to ${origin} only on the user's word, fixes what its bot finds, and ends ${ending}`, async () => {
      const work = await projectIn('agree', {
        keys: { bot: { poll: 0.01 }, ...noChecks },
        script: { auditor: (request) => submitAudit(request) },
      });
      const github = await startGitHub();
      const remote = github.folderOf(origin);
      github.addRemote(work.folder, 'origin', origin);
      if (origin === 'me/pager') github.addRemote(work.folder, 'upstream', 'team/pager');
      github.pulls.push({ number: 6, title: 'Not ours', body: '', branch: 'paging', from: 'stranger/pager' });
      addReviewBot(github, origin, [
        { score: 3, remark: 'A size of zero divides', inDescription: true },
        last,
      ]);
      await work.cli('run', 'plan.md', ...off);
      assert.deepEqual([git(remote, 'for-each-ref'), github.requests], ['', []]);
      for (const decision of ['d1', 'd2']) {
        await work.cli('decide', decision, 'publish');
        await work.cli('resume');
      }
      assert.deepEqual(
        [work.board().ending, github.pulls.map(({ from }) => from)],
        [ending, ['stranger/pager', origin]],
      );
      assert.equal(
        git(remote, 'for-each-ref', '--format=%(refname:short) %(objectname)'),
        `paging ${git(work.folder, 'rev-parse', 'HEAD')}`,
      );
      assert.equal(work.read('src/pager.js'), pager.fixed);
    });
  }
});
