import assert from 'node:assert/strict';
import { whyNoReset } from '../../../src/core/checks/proof';
import { finding, planOf } from '../../support/modes';
import { Table } from './table';

const body = `${planOf.bodies.review}\n## Visual Rubric\n\n${'- Looks.\n'.repeat(5)}`;
const graded = (keys, options) =>
  new Table({ reference: 'shot.png', fix: false, ...keys }, { body, ...options });
const all = (score) => Array(5).fill(score);

describe('the graded bar', () => {
  for (const [name, ours, theirs, keys, expected] of [
    ['within the margin', [4, 4, 4, 4, 3], all(4), {}, 'READY'],
    ['beyond the margin', [4, 4, 4, 3, 3], all(4), {}, 'BLOCKED'],
    ['within a wider margin', [4, 4, 4, 3, 3], all(4), { margin: 0.4 }, 'READY'],
    ['below the floor', [4, 4, 3, 3, 3], all(2), {}, 'BLOCKED'],
    ['with one score below the least', [5, 5, 5, 5, 2], all(2), {}, 'BLOCKED'],
  ]) {
    it(`is ${expected} ${name}`, () => {
      const table = graded(keys).review().score(ours, theirs);
      assert.equal((table.ending === null ? table.score(ours, theirs) : table).ending, expected);
    });
  }

  it('needs a second scorer, with the sides swapped', () => {
    const table = graded().review();
    const first = table.ourSide;
    assert.notEqual(table.score(all(5), all(4)).ourSide, first);
    assert.match(table.score(all(3), all(4)).headline, /graded bar is not met/);
  });

  it('adds 3 calls at lite depth, and otherwise 5', () => {
    const used = (depth) =>
      /of (\d+) agent/.exec(graded({ depth }).review().score(all(1), all(4)).headline)[1];
    assert.deepEqual([used('lite'), used('standard')], ['6', '15']);
  });

  it('makes our gaps Important findings, and takes a mean that is higher by 0.2 as progress', () => {
    const table = graded({ fix: true, rounds: 9, agent_calls: 40 }).review().score(all(2), all(5));
    assert.deepEqual(
      [table.standings, table.item('F1-1').text],
      [{ 'F1-1': 'Important open' }, 'V1: Ours is cramped.'],
    );
    const again = (ours) => table.fix({}, ['docs/page.html']).review().score(ours, all(5)).ending;
    assert.deepEqual(
      [again([3, 2, 2, 2, 2]), again([3, 3, 2, 2, 2]), again([3, 3, 2, 2, 2]), again([3, 3, 2, 2, 2])],
      [null, null, null, 'BLOCKED'],
    );
  });

  it('defers a gap that is still there once the bar is met', () => {
    const table = graded({ fix: true }).review().score(all(2), all(5));
    table
      .fix({ 'F1-1': 'untested' }, ['docs/page.html'])
      .review()
      .score(all(4), all(4))
      .score(all(4), all(4));
    assert.deepEqual([table.standings, table.ending], [{ 'F1-1': 'Minor deferred' }, 'READY']);
  });

  it('scores the same pictures after all, once a call is left for it', () => {
    const table = graded({ depth: 'full', fix: true, agent_calls: 6 })
      .review([finding()])
      .challenge({ 'F1-1': 'refuted' });
    assert.match(table.chapter(/Round 1/).join(' '), /No agent call was left/);
    table.conclude(() => table.rules.answer({ decision: 'F1-1', choice: 'fix', note: null }));
    assert.deepEqual(table.fix().review().due, ['visual/1/scorer']);
  });

  it('asks the user to check for copying after a tie on every criterion', () => {
    assert.match(
      graded()
        .review()
        .score(all(4), all(4))
        .score(all(4), all(4))
        .chapter(/For you/)[0],
      /not copied/,
    );
  });

  it('is BLOCKED, and not tried again, if it could not run', () => {
    const table = graded({ fix: true }, { statuses: { capture: 'The server died.' } })
      .review([finding()])
      .fix()
      .review();
    assert.match(table.headline, /graded bar could not run/);
    assert.equal(table.checked.filter(({ capture }) => capture).length, 1);
    assert.equal(graded({}, { start: { unseen: 'The site is down.' } }).review().ending, 'BLOCKED');
  });
});

describe('the proof', () => {
  const proving = (...proofs) => Object.assign(new Table({ prove: 'npm run e2e' }), { proofs });

  for (const [tries, expected] of [
    [['pass', 'pass'], /meets its bar/],
    [['pass', 'fail', 'pass', 'pass'], /meets its bar/],
    [['pass', 'fail', 'fail', 'pass'], /proof is flaky/],
    [['could-not-run'], /proof could not run/],
    [[{ refusal: 'it is remote' }], /proof could not run/],
  ]) {
    it(`ends with no change to the code after ${JSON.stringify(tries)}`, () => {
      const table = proving(...tries).review();
      assert.match(table.headline, expected);
      assert.deepEqual([table.tasksOf('prove').length, table.standings], [tries.length, {}]);
    });
  }

  it('is a Critical after two failures, and runs again after the fix', () => {
    const table = proving('fail', 'fail').review();
    assert.deepEqual(table.standings, { 'F1-1': 'Critical open' });
    assert.deepEqual([table.fix().review().ending, table.tasksOf('prove').length], ['READY', 4]);
  });

  it('waits for a PASS', () => assert.deepEqual(proving().review([finding()]).tasksOf('prove'), []));

  for (const [variables, expected, allowRemote = false] of [
    [{ DATABASE_URL: 'postgres://u:p@localhost:5432/shop_test' }, undefined],
    [{ DB_NAME: 'shop_test', DB_HOST: '127.0.0.1' }, undefined],
    [{ DATABASE_URL: 'postgres://localhost/shop' }, /"shop" does not match/],
    [{ A: 'postgres://localhost/shop_test', B: 'mysql://localhost/shop' }, /"shop" does not match/],
    [{ DATABASE_URL: 'postgres://db.example.com/shop_test' }, /is on db.example.com/],
    [{ DATABASE_URL: 'postgres://localhost/shop_test?host=db.example.com' }, /is on db.example.com/],
    [{ DATABASE_URL: 'postgres://db.example.com/shop_test' }, undefined, true],
    [{ PORT: '80' }, /names no database/],
  ]) {
    it(`${expected ? 'refuses' : 'allows'} a reset with ${JSON.stringify(variables)}`, () => {
      const why = whyNoReset(
        { prove: 'e2e', reset: 'wipe', envFile: '.env', database: '*_test', allowRemote },
        variables,
      );
      assert.match(why ?? '', expected ?? /^$/);
    });
  }
});
