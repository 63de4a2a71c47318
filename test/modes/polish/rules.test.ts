import assert from 'node:assert/strict';
import { issue, planOf } from '../../support/modes';
import { Paper, refusals } from '../paper';

class Table extends Paper {
  constructor(keys, options) {
    super(planOf('polish', keys), options);
  }
  get critics() {
    return this.due.map((step) => step.split('/')[0]);
  }
  /** `issues` has, for each critic, how many it raises. */
  score(scores, issues = []) {
    for (const [index, lane] of this.critics.entries()) {
      const own = Array.from({ length: issues[index] ?? 0 }, (_, number) =>
        issue(`Issue ${number} of ${lane}.`),
      );
      this.submit(lane, 'critic', {
        reasoning: `Reasoning of ${lane}.`,
        issues: own,
        score: scores[index] ?? scores,
      });
    }
    return this;
  }
  group(...groups) {
    return this.submit('grouping', 'grouper', {
      groups: groups.map((issues) => ({ title: `Group ${issues}`, issues })),
    });
  }
  /** A round in which two critics agree, and a fixer changes these files. */
  fixed(score, changed = ['src/pager.js']) {
    return this.score(score, [1, 1])
      .group(['I1', 'I2'])
      .submit('fix', 'fixer', { subject: 'Tidy', summary: 'Why.' }, changed);
  }
}

describe('a critic overkill', () => {
  for (const [kind, specialists] of Object.entries({
    interface: ['interaction', 'visuals'],
    api: ['architecture', 'developer-experience'],
    copy: ['voice', 'localisation'],
    code: ['architecture', 'review'],
    security: ['security', 'architecture'],
    mixed: ['generalist', 'visuals'],
  })) {
    it(`has ${specialists} and the scout for ${kind}`, () =>
      assert.deepEqual(new Table({ kind }).critics, [...specialists, 'trend-scout']));
  }

  it('has a scout who starts at 85', () =>
    assert.match(
      new Table().told('trend-scout', 'critic'),
      /Start at 85.*99 only to work that you would copy/,
    ));

  it('takes a role from a Markdown file', () => {
    const table = new Table(
      { critics: ['voice', 'review', 'roles/Lawyer.md'] },
      { start: { included: { 'roles/Lawyer.md': 'You read the small print.' } } },
    );
    assert.match(table.told('lawyer', 'critic'), /small print/);
  });

  for (const critics of [
    ['voice', 'review'],
    ['voice', 'voice', 'review'],
    ['voice', 'review', 'visuals', 'security'],
    ['voice', 'review', 'nobody'],
  ]) {
    it(`refuses the critics ${critics}`, () =>
      assert.match(refusals(planOf('polish', { critics })), /exactly three different/));
  }

  it('gives a critic, from round 2, the diff and its own last review, and nothing of the others', () => {
    assert.equal(new Table().task('review', 'critic').diff, undefined);
    const table = new Table().fixed([70, 71, 72]);
    assert.deepEqual(table.task('review', 'critic').diff, { from: 'snapshot', to: 'c1' });
    assert.match(table.told('review', 'critic'), /You gave 71[^]*Issue 0 of review/);
    assert.doesNotMatch(table.told('review', 'critic'), /of architecture/);
  });

  it('captures the work anew after each fix', () => {
    const table = new Table({ medium: 'page' }).fixed(70).fixed(80);
    assert.deepEqual(
      table.checked.map(({ commit, capture }) => [commit, capture]),
      [
        ['snapshot', true],
        ['c1', true],
        ['c2', true],
      ],
    );
    assert.deepEqual(table.task('review', 'critic').show, ['@run/shots/a-part01.jpg']);
  });

  it('fixes what two critics raise, and parks what one raises, however often', () => {
    const table = new Table().score(70, [3, 1]).group(['I1', 'I2'], ['I3', 'I4']);
    assert.match(table.task('fix', 'fixer').request, /Group I3,I4/);
    assert.doesNotMatch(table.task('fix', 'fixer').request, /Group I1,I2/);
    assert.deepEqual(table.chapter(/Parked/), ['Group I1,I2 (architecture, round 1)']);
  });

  it('has every issue grouped exactly once, by an agent who is not told whose it is', () => {
    const table = new Table().score(70, [1, 1]);
    assert.equal(
      table.problems('grouping', 'grouper', { groups: [{ title: 'A', issues: ['I1', 'I1'] }] }).length,
      2,
    );
    assert.match(table.task('grouping', 'grouper').request, /- I1 at src\/pager.js:3: Issue 0/);
  });

  for (const [name, changed, statuses, expected] of [
    ['changes nothing', [], {}, /No file was changed/],
    ['leaves the scope', ['src/pager.js', 'README.md'], {}, /README.md is outside the scope/],
    ['breaks a check', ['src/pager.js'], { test: 'fail' }, /`npm test` failed/],
  ]) {
    it(`throws away a round that ${name}, and stops after two in a row`, () => {
      const table = new Table({ checks: { test: 'npm test' } }).given(statuses).fixed(70, changed);
      assert.deepEqual(
        [table.board.ending, table.rules.bestBuild(), table.task('review', 'critic').root.commit],
        [null, null, 'snapshot'],
      );
      assert.match(table.chapter(/Failed/)[0], expected);
      assert.equal(table.fixed(70, changed).board.ending, 'FAILED ROUNDS');
    });
  }

  it('goes on after failed rounds that are not in a row, and keeps one commit for each good one', () => {
    const table = new Table().fixed(70, []).fixed(71).fixed(72, []).fixed(73);
    assert.deepEqual(
      [table.board.ending, table.rules.bestBuild().commits.map(({ message }) => message)],
      [null, ['Tidy\n\nWhy.', 'Tidy\n\nWhy.']],
    );
  });

  for (const [scores, keys, expected] of [
    [[99, 97, 93], {}, 'avg=96.3 | architecture=99 review=97 trend-scout=93 | verdict=NEAR'],
    [[99, 99, 99], {}, 'avg=99.0 | architecture=99 review=99 trend-scout=99 | verdict=PASS'],
    [[99, 99, 98], {}, 'avg=98.7 | architecture=99 review=99 trend-scout=98 | verdict=NEAR'],
    [[95, 95, 95], {}, 'avg=95.0 | architecture=95 review=95 trend-scout=95 | verdict=NEAR'],
    [[95, 95, 94], {}, 'avg=94.7 | architecture=95 review=95 trend-scout=94 | verdict=CONTINUE'],
    [[90, 90, 90], { target: 90 }, 'avg=90.0 | architecture=90 review=90 trend-scout=90 | verdict=PASS'],
  ]) {
    it(`prints ${expected}`, () =>
      assert.deepEqual(new Table(keys).score(scores).notices, [
        { lane: null, round: null, text: `ROUND 1 | ${expected}` },
      ]));
  }

  for (const [scores, expected] of [
    [[99, 99], null],
    [[99, 99, 99], 'PASSED'],
    [[90, 99, 98, 99, 99], null],
    [[80, 81, 81], 'PLATEAU'],
    [[80, 81, 82], null],
    [Array.from({ length: 12 }, (_, round) => 50 + 2 * round), 'CAP REACHED'],
  ]) {
    it(`is ${expected ?? 'not over'} after ${scores}`, () => {
      const { board } = scores.reduce((table, score) => table.score(score), new Table());
      assert.deepEqual([board.ending, board.outcome === 'met'], [expected, expected === 'PASSED']);
    });
  }

  it('lists an issue once if it took a second round to fix', () => {
    const { items } = new Table().fixed(70, []).fixed(71).lane('agreed');
    assert.deepEqual(
      items.map(({ id, state }) => [id, state]),
      [['G2-1', 'closed']],
    );
  });

  it('knows no plateau while issues are agreed', () =>
    assert.equal(new Table().fixed(80).fixed(80).fixed(80).board.ending, null));

  it('reports scores with a chart, commits, parked issues and files', () => {
    const { account, headline } = new Table({ rounds: 2 }).fixed(80).score(90, [1]).board;
    assert.deepEqual(
      account.map(({ title }) => title.split(',')[0]),
      ['Scores', 'Commits', 'Parked', 'Files'],
    );
    assert.deepEqual(account[0].chart.lines[0], { name: 'architecture', values: [80, 90] });
    assert.match(headline, /reached its cap.*90.0.*1 commit/);
  });
});
