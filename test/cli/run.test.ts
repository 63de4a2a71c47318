import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { commitAll, everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import { itemStates, never, project, until } from '../support/project';
import { builtText, defect, stubbornCritic, submitCritique } from '../support/scripts';

describe('the command line', () => {
  it('runs a plan to a win, leaves the folder alone, and applies without staging', async () => {
    const { folder, home, cli, read } = await project();
    commitAll(folder);
    const before = everythingIn(folder);

    const run = await cli('run', 'plan.md');
    assert.equal(run.code, 0, run.stderr);
    assert.match(run.stdout, /^User guide: WON\n\nA blind panel clearly preferred the build/);
    assert.match(run.stdout, /12 agent calls, 14 requests, \$0\.\d\d/);
    assert.match(
      run.stderr,
      /^guide round 1: 0 defects; nothing open; not stalled \(\$0\.\d\d; run \$0\.\d\d\)$/m,
    );
    assert.deepEqual(everythingIn(folder), before);
    assert.equal(statSync(home).mode & 0o777, 0o700);

    assert.equal((await cli('apply')).code, 0);
    assert.equal(read('docs/guide.md'), builtText('guide', 1));
    assert.equal(git(folder, 'status', '--short'), ' M docs/faq.md\n M docs/guide.md\n');
  });

  it('exits with 3 at a decision, records an answer once, and resumes', async () => {
    const { cli } = await project({ script: { critic: stubbornCritic } });
    const run = await cli('run', 'plan.md', '--json');
    assert.equal(run.code, 3);
    const board = run.json();
    assert.deepEqual(
      [board.mode, board.state, board.outcome, board.ending, board.pauseReason],
      ['loop', 'waiting', null, null, null],
    );
    const faq = board.lanes.find(({ id }) => id === 'faq');
    assert.deepEqual(
      [faq.state, faq.rounds, faq.items[0].state, faq.items[0].regressed],
      ['stalled', 3, 'stalled', false],
    );
    assert.deepEqual(
      faq.items[0].locations.map(({ path, line }) => [path, line]),
      [['docs/faq.md', 3]],
    );
    const [{ id, lane, item, choices }] = board.decisions;
    assert.deepEqual([lane, item], ['faq', 'R3']);
    assert.deepEqual(choices, ['keep-going', 'new-angle', 'adjust-rubric', 'accept', 'finish']);
    assert.deepEqual([board.cost.agentCalls, board.cost.requests], [8, 12]);

    assert.equal((await cli('status', '--json')).json().state, 'paused');
    assert.match((await cli('status')).stdout, new RegExp(`gauntlet decide ${id} adjust-rubric --note TEXT`));
    for (const bad of [
      ['d9', 'accept'],
      [id, 'shrug'],
      [id, 'adjust-rubric'],
      [id, 'adjust-rubric', '--note', ' '],
    ]) {
      assert.equal((await cli('decide', ...bad)).code, 2, bad.join(' '));
    }
    assert.equal((await cli('decide', id, 'keep-going')).code, 0);
    const second = await cli('decide', id, 'finish');
    assert.deepEqual([second.code, second.stderr], [2, `The decision ${id} has already been answered.\n`]);
    assert.deepEqual((await cli('status', '--json')).json().decisions, []);

    const resumed = await cli('resume', '--json', '--run', board.run);
    assert.deepEqual([resumed.code, resumed.json().outcome], [0, 'met']);
  });

  it('exits with 1 without a win, and needs no key to finish, report or apply', async () => {
    const { cli, spawn, read } = await project({ script: { critic: stubbornCritic } });
    await cli('run', 'plan.md');
    const keyless = (...args) => spawn(args, { ANTHROPIC_API_KEY: '' }).finished;
    assert.equal((await keyless('decide', 'd1', 'finish')).code, 0);
    const ended = await keyless('resume');
    assert.equal(ended.code, 1);
    assert.match(
      ended.stdout,
      /FINISHED[^]*falls short:\n- R3: No fix is given for E42\. \(docs\/faq\.md:1\)/,
    );
    assert.equal((await keyless('apply')).code, 0);
    assert.equal(read('docs/faq.md'), builtText('faq', 3));
  });

  it('pauses at a budget, and goes on when it is raised', async () => {
    const { cli, standIn } = await project({ plan: { keys: { budget_requests: 5 } } });
    const paused = await cli('run', 'plan.md', '--json');
    assert.deepEqual([paused.code, paused.json().state, standIn.requests.length], [3, 'paused', 5]);
    assert.match(paused.json().pauseReason, /budget of 5 requests/);
    assert.deepEqual([(await cli('resume')).code, standIn.requests.length], [3, 5]);
    assert.deepEqual(
      [(await cli('resume', '--budget-requests', '14')).code, standIn.requests.length],
      [0, 14],
    );
  });

  it('exits with 130 on an interrupt, and reports rounds, plan and run', async () => {
    const { spawn, standIn, board, cli } = await project({
      script: { critic: ({ lane }) => lane === 'faq' && never() },
    });
    const { child, finished } = spawn(['run', 'plan.md']);
    await until(() => standIn.steps().includes('faq/1/critic') && itemStates(board()).R1 === 'closed');
    assert.equal((await cli('status', '--json')).json().state, 'running');
    for (const command of ['resume', 'apply', 'discard']) {
      assert.match((await cli(command)).stderr, new RegExp(`in use by process ${child.pid}`));
    }

    child.kill('SIGINT');
    const { code, stdout } = await finished;
    assert.equal(code, 130);
    assert.match(
      stdout,
      /PAUSED\n\nYou stopped the run\.[^]*guide: done, 1 round, 0 defects[^]*Plan: .*plan\.md\nRun: +\d+/,
    );
  });

  it('exits with 1 on a conflict, having written nothing', async () => {
    const { cli, folder } = await project();
    await cli('run', 'plan.md');
    writeFiles(folder, { 'docs/guide.md': '# Guide\n\nMy own words.\n' });
    const before = everythingIn(folder);
    const { code, stderr } = await cli('apply');
    assert.equal(code, 1);
    assert.match(stderr, /Nothing was written[^]*- docs\/guide\.md/);
    assert.deepEqual(everythingIn(folder), before);
  });

  it('settles a conflict as --on-conflict says, and undoes each', async () => {
    const { cli, folder, read } = await project();
    await cli('run', 'plan.md');
    const mine = '# Guide\n\nMy own words.\n';
    writeFiles(folder, { 'docs/guide.md': mine });
    const results = {
      markers: [
        /^<{7}[^]*My own words[^]*Built in round 1[^]*^>{7}/m,
        /Resolve the conflicts in docs\/guide\.md/,
      ],
      mine: [/My own words\.\n$/, /Your own version stays/],
      build: [/^# guide\n\nBuilt in round 1\.\n$/, /2 files changed/],
    };
    for (const [choice, [text, said]] of Object.entries(results)) {
      const { code, stdout } = await cli('apply', '--on-conflict', choice);
      assert.equal(code, 0);
      assert.match(read('docs/guide.md'), text);
      assert.match(stdout, said);
      await cli('undo');
      assert.equal(read('docs/guide.md'), mine);
    }
    assert.match((await cli('apply', '--on-conflict', 'theirs')).stderr, /Give one of: markers, mine, build/);
    assert.match((await cli('resume', '--budget', '4')).stderr, /Did you mean `--budget-usd`/);
  });

  it('discards the newest run, or the one named', async () => {
    const { cli, create, store } = await project();
    const [first, second, third] = [await create(), await create(), await create()];
    assert.equal((await cli('discard')).code, 0);
    assert.equal((await cli('discard', '--run', first.id)).code, 0);
    assert.deepEqual(readdirSync(store.runsFolder), [second.id]);
    assert.equal((await cli('status', '--run', third.id)).code, 2);
  });

  it("shows a model's terminal escapes as text", async () => {
    const problem = 'Bad \u001b[2J\u001b]0;title\u0007 \u009b31m \u202e';
    const critic = ({ lane }) => lane === 'faq' && submitCritique(defect('R3', 'docs/faq.md', problem));
    const { cli } = await project({ script: { critic } });
    const [text, json] = [await cli('run', 'plan.md'), await cli('status', '--json')];
    assert.match(text.stdout, /Bad .\[2J/);
    assert.doesNotMatch(text.stdout + text.stderr + json.stdout, /[^\P{Cc}\n]|\u202e/u);
    assert.equal(json.json().lanes[1].items[0].defects[0].problem, problem);
  });

  describe('refuses with one message, and changes and spends nothing', () => {
    const run = ['run', 'plan.md'];
    const cases = {
      'a bad plan': { plan: { rounds: '3x' }, says: /^plan\.md, line 7: `rounds` cannot be "3x"\. Write/ },
      'a missing plan': {
        args: ['run', 'nope.md'],
        says: /Cannot read the plan "nope\.md": there is no such file/,
      },
      'a missing reference': {
        plan: { reference: 'gone.md' },
        says: /line 4: The reference "gone\.md" does not exist/,
      },
      'a binary reference': {
        plan: { reference: 'a.png' },
        says: /the reference is an image.*panel: rubric/,
      },
      'the folder as reference': { plan: { reference: '.' }, says: /holds the whole workspace folder/ },
      'the reference as deliverable': {
        plan: { deliverable: 'refs/model-guide.md' },
        says: /it is the reference/,
      },
      'a missing key': { env: () => ({ ANTHROPIC_API_KEY: '' }), says: /no API key.*Set ANTHROPIC_API_KEY/ },
      'a bad base URL': {
        env: () => ({ ANTHROPIC_BASE_URL: 'gateway' }),
        says: /not an http or https address/,
      },
      'a missing git': {
        env: () => ({ PATH: temporaryFolder() }),
        says: /needs git, and it was not found\. Install/,
      },
      'a required check with commands off': {
        plan: { checks: '{ test: { run: npm test, required: true } }' },
        args: [...run, '--commands', 'off'],
        says: /"test" is required, but commands are off/,
      },
      'an unknown command': { args: ['fly'], says: /no command "fly"/ },
      'an unknown flag': { args: [...run, '--fast'], says: /--fast/ },
      "another command's flag": { args: ['apply', '--json'], says: /apply has no option --json/ },
      'a bad command mode': { args: [...run, '--commands', 'all'], says: /--commands cannot be "all"/ },
      'a bad budget': { args: ['resume', '--budget-usd', '0'], says: /--budget-usd cannot be "0"/ },
      'no run': { args: ['status'], says: /This folder has no run/ },
    };
    for (const [name, { plan, args = run, env, says }] of Object.entries(cases)) {
      it(name, async () => {
        const { spawn, folder, home, standIn } = await project({
          plan: { keys: plan },
          files: { 'a.png': '\0' },
        });
        const before = everythingIn(folder);
        const { code, stdout, stderr } = await spawn(args, env?.()).finished;
        assert.match(stderr, says);
        assert.deepEqual([code, stdout, stderr.trim().split('\n').length], [2, '', 1]);
        assert.deepEqual([everythingIn(folder), existsSync(home), standIn.requests], [before, false, []]);
      });
    }
  });
});
