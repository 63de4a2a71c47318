import assert from 'node:assert/strict';
import { finding, reviewOf } from '../../support/modes';
import { another, checks, important, Table } from './table';

const roomy = { depth: 'standard', rounds: 9, agent_calls: 40 };
const full = () => new Table({ depth: 'full' });

describe('a finding', () => {
  for (const field of ['path', 'trigger', 'expected', 'actual']) {
    it(`is dropped and counted without its ${field}`, () => {
      const table = new Table().review([important({ [field]: '' })]);
      assert.deepEqual([table.standings, table.ending], [{}, 'READY']);
      assert.match(table.chapter(/Round 1/).at(-1), /Dropped.*1 finding/);
    });
  }

  it('is one with another of the same file, ten lines and trigger, and keeps the highest severity', () => {
    const others = { impact: [important({ line: 1 })], security: [finding({ trigger: 'PageCount(40,20)' })] };
    const table = new Table(roomy).review(
      [finding({ severity: 'minor' }), important({ trigger: 'pageCount(0, 20)' })],
      { others },
    );
    assert.deepEqual(table.standings, { 'F1-1': 'Critical open', 'F1-2': 'Important open' });
  });

  it('still counts for its first critic when a later one raises it again', () => {
    const table = new Table(roomy)
      .review([finding()])
      .fix({ 'F1-1': 'untested' })
      .review([finding({ trigger: 'an empty list of pages', reopens: 'F1-1' })]);
    const verdicts = table.board.lanes
      .filter(({ title }) => title.startsWith('Critic'))
      .flatMap(({ history }) => history.map(({ verdict }) => verdict));
    assert.deepEqual(
      verdicts.filter((verdict) => verdict.startsWith('FAIL')),
      ['FAIL, 1 finding', 'FAIL, 1 finding'],
    );
    assert.deepEqual(Object.keys(table.standings), ['F1-1']);
  });

  it('is deferred if it is Minor', () => {
    const table = new Table().review([finding({ severity: 'minor' })]);
    assert.deepEqual([table.standings, table.ending], [{ 'F1-1': 'Minor deferred' }, 'READY']);
  });

  it('is a Critical if it breaks a criterion, whatever the critic called it', () => {
    const table = new Table().review([finding({ severity: 'minor', criterion: 'C1' })], { unmet: ['C1'] });
    assert.deepEqual(table.standings, { 'F1-1': 'Critical open' });
  });

  it('is made of a FAIL with nothing open', () => {
    const table = new Table().review([], { verdict: 'FAIL' });
    assert.deepEqual([table.standings, table.due], [{ 'F1-1': 'Critical open' }, ['fix/1/fixer']]);
  });
});

describe('a PASS', () => {
  for (const [name, more] of [
    ['a criterion left out', { criteria: [] }],
    ['a criterion without evidence', { criteria: [{ criterion: 'C1', met: true, evidence: ' ' }] }],
    ['an unmet criterion', { unmet: ['C1'], verdict: 'PASS' }],
  ]) {
    it(`is sent back with ${name}`, () =>
      assert.equal(new Table().problems('combined', 'critic', reviewOf(['C1'], [], more)).length, 1));
  }

  it("does not outweigh another critic's Critical", () => {
    assert.equal(
      new Table({ ...roomy, fix: false }).review([], { others: { impact: [finding()] } }).ending,
      'BLOCKED',
    );
  });

  it('is READY with an Important left open, and says so', () => {
    assert.match(
      new Table({ fix: false }).review([important()]).headline,
      /meets its bar. Still open: 1 Important/,
    );
  });
});

describe('the challenger', () => {
  it('comes only at full depth, and only in round 1', () => {
    assert.deepEqual(new Table(roomy).review([finding()]).due, ['fix/1/fixer']);
    assert.deepEqual(
      full()
        .review([finding()])
        .challenge({ 'F1-1': 'stands' })
        .fix()
        .review([another(1)]).due,
      ['fix/2/fixer'],
    );
  });

  it('must cite a place to refute', () => {
    const answers = [{ finding: 'F1-1', outcome: 'refuted', reason: 'No.', path: '', line: null }];
    assert.match(
      full()
        .review([finding()])
        .problems('challenge', 'challenger', { answers }, () => undefined)[0],
      /no file/,
    );
  });

  it('turns a FAIL into a PASS, with a ruling, if all that it rested on is refuted', () => {
    const table = full().review([finding()]).challenge({ 'F1-1': 'refuted' });
    assert.deepEqual([table.ending, table.standings], ['READY', { 'F1-1': 'Critical refuted' }]);
    assert.match(table.chapter(/Rulings/)[0], /FAIL became a PASS/);
  });

  it('leaves the FAIL if some of it stands, and a refuted finding stays closed when it returns', () => {
    const table = full()
      .review([finding(), another(1)])
      .challenge({ 'F1-1': 'refuted', 'F1-2': 'stands' });
    assert.match(table.chapter(/Round 1/)[0], /Verdict: FAIL\./);
    assert.equal(table.fix().review([important()]).standings['F1-1'], 'Critical refuted');
  });

  it('lets all stand if it gives no valid answer', () => {
    const table = full().review([finding()]).giveNoAnswer('challenge', 'challenger');
    assert.deepEqual([table.standings, table.due], [{ 'F1-1': 'Critical open' }, ['fix/1/fixer']]);
  });

  it('can lower an Important, with a ruling, but never a Critical', () => {
    const table = full()
      .review([finding(), another(1, { severity: 'important' })])
      .challenge({ 'F1-1': 'minor', 'F1-2': 'minor' });
    assert.deepEqual(table.standings, { 'F1-1': 'Critical open', 'F1-2': 'Minor deferred' });
    assert.deepEqual([table.chapter(/Lowered/).length, table.chapter(/Rulings/).length], [1, 2]);
  });

  it('can be overruled by the user after the end, which buys one more round', () => {
    const table = new Table({ depth: 'full', rounds: 1 })
      .review([finding()])
      .challenge({ 'F1-1': 'refuted' });
    assert.deepEqual([table.board.decisions, table.rules.offers().map(({ id }) => id)], [[], ['F1-1']]);
    table.conclude(() => table.rules.answer({ decision: 'F1-1', choice: 'fix', note: null }));
    assert.deepEqual(
      [table.ending, table.fix().review().ending, table.standings],
      [null, 'READY', { 'F1-1': 'Critical fixed' }],
    );
  });
});

describe('a fix', () => {
  it('is for Criticals and Importants alone', () => {
    const table = new Table().review([
      finding(),
      another(1, { severity: 'important' }),
      another(2, { severity: 'minor' }),
    ]);
    assert.deepEqual(table.task('fix', 'fixer').request.match(/F1-\d/g), ['F1-1', 'F1-2']);
  });

  it('has its test run on the old code with only the test added, and then on the new', () => {
    const table = new Table().review([finding()]).fix();
    const runs = table.checked.filter((task) => task.checks[0]?.name === 'F1-1');
    assert.deepEqual(
      runs.map(({ commit }) => Object.keys(table.commits.get(commit))),
      [['test/new.js'], ['src/pager.js', 'test/new.js']],
    );
    assert.deepEqual([table.review().ending, table.rules.bestBuild().commits.length], ['READY', 1]);
  });

  for (const results of [['pass'], ['could-not-run'], ['timeout'], ['fail', 'fail']]) {
    it(`proves nothing if its test gives ${results}`, () => {
      const table = new Table()
        .review([finding()])
        .fix({ 'F1-1': results })
        .review([], { confirmed: ['F1-1'] });
      assert.deepEqual([table.standings, table.ending], [{ 'F1-1': 'Critical open' }, 'BLOCKED']);
    });
  }

  it("counts without a test only on a new critic's word", () => {
    const after = (confirmed) =>
      new Table().review([finding()]).fix({ 'F1-1': 'untested' }).review([], { confirmed }).ending;
    assert.deepEqual([after([]), after(['F1-1'])], ['BLOCKED', 'READY']);
  });

  it('leaves what it cannot reproduce to the user, security first', () => {
    const table = new Table()
      .review([finding(), another(1, { security: true })])
      .fix({ 'F1-1': 'unreproduced', 'F1-2': 'unreproduced' })
      .review();
    assert.deepEqual(Object.values(table.standings), ['Critical unreproduced', 'Critical unreproduced']);
    assert.match(table.chapter(/Not reproduced/)[0], /^F1-2 \(security\)/);
  });

  it('is a Critical if a check newly fails on it, or a test is bent', () => {
    const table = new Table({ checks }).review([finding()]);
    table
      .given({ test: 'fail' }, [{ guard: 'checks', path: 'test/a.js', line: 1, problem: 'Skipped.' }])
      .fix()
      .review();
    assert.match(table.headline, /check test fails.*gets round the review/);
  });

  it('goes to a new critic, who gets its diff, the files and only ids and titles', () => {
    const table = new Table().review([finding()]).fix();
    const told = table.told('recheck', 'critic');
    assert.equal(table.task('recheck', 'critic').diff.from, 'snapshot');
    assert.match(told, /- src\/pager.js[^]*only the latest round[^]*F1-1: A full last page/);
    assert.doesNotMatch(told, /pageCount\(40|What the fixer thought/);
    assert.equal(table.rules.bestBuild(), null);
  });

  it('stays fixed once proven, unless the critic has a new trigger', () => {
    const after = (trigger) =>
      new Table(roomy)
        .review([finding()])
        .fix()
        .review([important({ trigger, reopens: 'F1-1' })]).standings;
    assert.deepEqual(
      [after('pageCount(40, 20)'), after('a size of zero')],
      [{ 'F1-1': 'Critical fixed' }, { 'F1-1': 'Critical open' }],
    );
  });

  it('ends on a plateau after two rounds without one finding fewer', () => {
    const table = new Table(roomy)
      .review([finding(), another(1)])
      .fix()
      .review([another(2), another(3)]);
    table
      .fix()
      .review([another(4)])
      .fix()
      .review([another(5)]);
    assert.equal(table.ending, null);
    assert.match(table.fix().review([another(6)]).headline, /plateau/);
  });
});

describe("a review's report", () => {
  it('has its chapters in order, and every finding links to its place and transcript', () => {
    const findings = [finding(), another(1), another(2), another(3, { severity: 'important' })];
    const table = new Table({ depth: 'full', checks })
      .review(findings)
      .challenge({ 'F1-1': 'stands', 'F1-2': 'refuted', 'F1-3': 'stands', 'F1-4': 'minor' });
    const { account } = table.fix({ 'F1-3': 'unreproduced' }).review().board;
    assert.deepEqual(
      account.map(({ title }) => title.split(/[ :]/, 2).join(' ')),
      [
        'For you',
        'Not reproduced',
        'Refuted',
        'Lowered to',
        'Round 1',
        'Round 2',
        'Checks against',
        'Commits',
        'Rulings',
      ],
    );
    assert.deepEqual(
      account.flatMap(({ claims }) => claims).filter(({ links }) => links.length === 0),
      [],
    );
    assert.match(account[0].claims[0].text, /Recommended:/);
  });
});
