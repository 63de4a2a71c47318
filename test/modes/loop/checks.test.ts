import assert from 'node:assert/strict';
import { Table } from './table';

const withChecks = (options = {}, keys = {}) =>
  new Table({ ...options, keys: { checks: '{test: npm test, lint: npm run lint}', ...keys } });
const required = { checks: '{test: {run: npm test, required: true}}' };
const skipped = [{ guard: 'checks', path: 'a.test.js', line: 4, problem: 'The test "adds" no longer runs.' }];
const statesIn = (table, lane) =>
  Object.fromEntries(table.lane(lane).items.map(({ id, state }) => [id, state]));
const choices = (table) => table.board.decisions[0].choices;

describe('checks in the loop', () => {
  it('run on the snapshot before any agent is due', () => {
    const table = withChecks();
    assert.deepEqual([table.checked[0].commit, table.checked[0].checks.length], ['snapshot', 2]);
    assert.equal(table.notices[0].text, 'Checks on the folder as it is: test passed, lint passed.');
    class Slow extends Table {
      conclude(input) {
        this.rules.conclude(input);
      }
    }
    assert.deepEqual(new Slow({ keys: required }).due, ['integration/0/baseline']);
  });

  for (const [status, words] of Object.entries({
    fail: 'failed',
    timeout: 'timed out',
    'could-not-run': 'could not run',
  })) {
    it(`make one that passed and now ${words} the round's only defect, with no critic and no other item moved`, () => {
      const table = withChecks().rounds('guide', ['R1']).given({ test: status }).build('guide');
      assert.deepEqual(statesIn(table, 'guide'), { R1: 'open', R2: 'closed', 'check:test': 'open' });
      assert.deepEqual(table.due, ['guide/3/builder', 'faq/1/builder']);
      assert.ok(
        table.task('guide', 'builder').request.includes(`\`npm test\` ${words}.\n    expected 1\n    got 2`),
      );
      assert.deepEqual(table.item('check:test').locations, [
        { path: '@run/logs/test.log', line: null, commit: null },
      ]);
      assert.equal(table.board.checks[0].runs.at(-1).status, status);
    });
  }

  it('close that item when the check passes, and never show it to a critic', () => {
    const table = withChecks()
      .given({ test: 'fail' })
      .build('guide')
      .given({})
      .build('guide', { claims: [] });
    assert.equal(table.items['check:test'], 'closed');
    assert.doesNotMatch(table.told('guide', 'critic'), /check:test/);
    assert.match(
      table.problems('guide', 'critic', {
        defects: [{ item: 'check:test', path: 'a', line: 1, problem: 'x' }],
      })[0],
      /not one of your items/,
    );
    assert.equal(table.critique('guide').lane('guide').state, 'done');
  });

  it('keep the same check apart in each aspect', () => {
    const table = withChecks().given({ test: 'fail' }).build('guide').build('faq').given({}).build('faq');
    assert.deepEqual(
      [statesIn(table, 'guide')['check:test'], statesIn(table, 'faq')['check:test']],
      ['open', 'closed'],
    );
  });

  it('count such a round towards the cap, where the aspect cannot be accepted', () => {
    const table = withChecks({}, { rounds: 1 }).given({ test: 'fail' }).build('guide');
    assert.deepEqual([table.asked, choices(table)], [['guide/*'], ['keep-going', 'new-angle', 'finish']]);
  });

  it('stall a check after three rounds, without counting them against other items, and never offer to accept it', () => {
    const table = withChecks()
      .rounds('guide', ['R1'], ['R1'])
      .given({ test: 'fail' })
      .build('guide')
      .build('guide');
    assert.deepEqual(table.asked, []);
    table.build('guide');
    assert.deepEqual(
      [table.asked, choices(table)],
      [['guide/check:test'], ['keep-going', 'new-angle', 'finish']],
    );
  });

  it('leave the second stall of a check to the user in an unattended run', () => {
    const table = withChecks({}, { unattended: true, budget_usd: 5 }).given({ test: 'fail' });
    for (let round = 0; round < 6; round++) table.build('guide');
    assert.deepEqual(
      [table.remark(/by rule/), table.asked],
      [['check:test: new-angle'], ['guide/check:test']],
    );
  });

  it('report one that was already failing, and let it block nothing', () => {
    const table = withChecks({ statuses: { test: 'fail' } }).toPanel();
    assert.deepEqual(table.remark(/before the run/), ['test failed']);
    assert.equal(table.vote('clear', 'clear', 'clear').vote('clear', 'clear', 'clear').board.ending, 'WON');
    assert.deepEqual(
      table.board.checks[0].runs.map(({ on }) => on),
      ['the folder as it was', 'round 1 of guide', 'round 1 of faq', 'merge 1'],
    );
    assert.match(table.board.headline, /The check test was already failing, and still fails\.$/);
  });

  it('hold a required one against the merge, and then against the aspect that it is sent to', () => {
    const table = withChecks({ statuses: { test: 'fail' } }, required)
      .finishAspects()
      .integrate();
    assert.deepEqual(table.due, ['cross-cutting/1/builder']);
    assert.deepEqual(table.build('cross-cutting').due, ['cross-cutting/2/builder']);
    table.given({}).toPanel();
    assert.deepEqual(table.due, ['panel-1/1/panelist', 'panel-2/1/panelist', 'panel-3/1/panelist']);
  });

  it('send one that only the merge breaks to cross-cutting, and do not take that merge as the best build', () => {
    const table = withChecks().finishAspects().given({ lint: 'fail' }).integrate();
    assert.deepEqual(statesIn(table, 'cross-cutting'), { 'cross-cutting': 'pending', 'check:lint': 'open' });
    assert.equal(table.rules.bestBuild().description, 'round 1 of guide with round 1 of faq');
  });

  it('check the merge of a lone aspect too', () => {
    const table = withChecks({ method: '- **all** (R1, R2, R3)' })
      .build('all')
      .given({ test: 'fail' })
      .critique('all');
    assert.deepEqual(table.due, ['cross-cutting/1/builder']);
  });

  it('never deliver a round that failed one', () => {
    const table = withChecks().rounds('guide', ['R1', 'R2']).given({ test: 'fail' }).build('guide');
    assert.equal(table.rules.bestBuild().description, 'round 1 of guide');
  });

  it('are listed as not run while commands are off, and then no agent can run any', () => {
    const table = withChecks({ commands: 'off', statuses: { test: 'fail' } }).build('guide');
    assert.deepEqual(
      table.board.checks.map(({ runs }) => runs),
      [[], []],
    );
    assert.deepEqual(table.task('guide', 'critic').tools, ['read']);
    assert.ok(!table.task('faq', 'builder').tools.includes('run'));
  });

  it('give a critic commands only on a scratch copy, and a panelist none', () => {
    const table = withChecks().build('guide');
    const { tools, root } = table.task('guide', 'critic');
    assert.deepEqual([tools, root.kind], [['read', 'run'], 'scratch']);
    assert.deepEqual(table.critique('guide').toPanel().task('panel-1', 'panelist').tools, ['read']);
  });
});

describe('a guard in the loop', () => {
  it('works like a failed check', () => {
    const table = withChecks().given({}, skipped).build('guide');
    assert.deepEqual(statesIn(table, 'guide'), { R1: 'pending', R2: 'pending', 'guard:checks': 'open' });
    assert.match(table.task('guide', 'builder').request, /a\.test\.js:4: The test "adds" no longer runs/);
    assert.equal(table.given({}).build('guide').items['guard:checks'], 'closed');
  });

  it('can be accepted, and then stays accepted in the merge and is in the report', () => {
    const table = withChecks()
      .rounds('faq', [])
      .given({}, skipped)
      .build('guide')
      .build('guide')
      .build('guide');
    assert.deepEqual(choices(table), ['keep-going', 'new-angle', 'accept', 'finish']);
    table.answer('guide/guard:checks', 'accept').toPanel();
    assert.equal(table.due.length, 3);
    assert.deepEqual(table.remark(/Accepted/), [
      'guard:checks at a.test.js:4: The test "adds" no longer runs.',
    ]);
  });

  it('is never accepted by the rule of an unattended run', () => {
    const table = withChecks({}, { unattended: true, budget_usd: 5 }).given({}, skipped);
    for (let round = 0; round < 6; round++) table.build('guide');
    assert.deepEqual(
      [table.remark(/by rule/), table.asked],
      [['guard:checks: new-angle'], ['guide/guard:checks']],
    );
  });

  it('also catches the integrator', () => {
    const table = withChecks().finishAspects().given({}, skipped).integrate();
    assert.equal(statesIn(table, 'cross-cutting')['guard:checks'], 'open');
  });
});
