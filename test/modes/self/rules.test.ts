import assert from 'node:assert/strict';
import { problemsWith } from '../../../src/core/run/steps';
import { criteriaForm } from '../../../src/modes/self/forms';
import { gradesOf, planOf } from '../../support/modes';
import { Paper, refusals } from '../paper';

class Table extends Paper {
  constructor(keys, { body, ...options } = {}) {
    super(planOf('self', keys, body), options);
  }
  build(blocked = null) {
    return this.submit('work', 'builder', { aim: 'An aim.', summary: 'What the builder thought.', blocked }, [
      'src/pager.js',
    ]);
  }
  grade(values, more) {
    return this.submit(
      'grading',
      'grader',
      gradesOf(Object.fromEntries(values.map((value, index) => [`C${index + 1}`, value])), more),
    );
  }
  iterate(...lists) {
    for (const values of lists) this.build().grade(values);
    return this;
  }
  get scores() {
    return this.lane('work').items.map(({ detail }) => detail);
  }
}

const decided = (check, test) =>
  new Table(
    { checks: { test: { run: 'npm test', ...check } } },
    {
      body: planOf.bodies.self.replace('The comment is true.', 'It passes (check: test)'),
      statuses: { test },
    },
  );

describe('a self-loop', () => {
  for (const amount of [2, 8]) {
    it(`refuses ${amount} criteria`, () => {
      assert.match(
        refusals(planOf('self', {}, `## Task\n\nDo.\n\n## Criteria\n\n${'- Holds.\n'.repeat(amount)}`)),
        /Write 3 to 7/,
      );
    });
  }

  it('sends back proposed criteria that ignore stored state', () => {
    const criteria = Array(3).fill({ text: 'Holds.', check: null, covers_state: false });
    assert.match(
      problemsWith(criteriaForm([]), { deliverable: ['a'], criteria, changes_stored_state: true })[0],
      /races, partial writes/,
    );
  });

  for (const [lists, keys, expected] of [
    [[[8, 8, 8]], {}, 'DONE'],
    [[[10, 10, 7]], {}, null],
    [
      [
        [5, 9, 9],
        [5, 9, 9],
      ],
      {},
      null,
    ],
    [
      [
        [5, 6, 6],
        [4, 9, 9],
        [5, 9, 9],
      ],
      {},
      'STALLED',
    ],
    [
      [
        [5, 9, 9],
        [5, 9, 9],
        [6, 9, 9],
      ],
      {},
      null,
    ],
    [[1, 2, 3, 4, 5].map((low) => [low, 9, 9]), {}, 'CAP REACHED'],
    [[[5, 9, 9]], { rounds: 1 }, 'CAP REACHED'],
  ]) {
    it(`is ${expected ?? 'not over'} after ${JSON.stringify(lists)}`, () => {
      const { board } = new Table(keys).iterate(...lists);
      assert.deepEqual(
        [board.ending, board.decisions, board.outcome === 'met'],
        [expected, [], expected === 'DONE'],
      );
    });
  }

  for (const [check, outcome, score, ending] of [
    [{}, 'pass', '10/10', 'DONE'],
    [{}, 'fail', '4/10', null],
    [{}, 'timeout', '4/10', null],
    [{}, 3, '4/10', null],
    [{}, 'could-not-run', 'unscored', 'BLOCKED'],
    [{ graded: true }, 1, '7/10', null],
    [{ graded: true }, 3, 'unscored', 'BLOCKED'],
  ]) {
    it(`scores ${score} for a ${check.graded ? 'graded ' : ''}check that gives ${outcome}, and asks no model`, () => {
      const table = decided(check, outcome).build();
      assert.doesNotMatch(table.task('grading', 'grader').request, /C3/);
      assert.deepEqual([table.grade([8, 8]).scores[2], table.board.ending], [score, ending]);
    });
  }

  for (const [name, play, expected] of [
    ['a hard stop', () => decided({ graded: true }, 2).build(), /hard stop/],
    [
      'a policy check that fails',
      () =>
        new Table({ checks: { lint: { run: 'x', policy: true } } }, { statuses: { lint: 'fail' } }).build(),
      /policy check lint failed/,
    ],
    [
      'a bent test',
      () =>
        decided({}, 'pass')
          .given({}, [{ guard: 'checks', path: 'a.test.js', line: 1, problem: 'Skipped.' }])
          .build(),
      /Skipped/,
    ],
    ['a missing decision', () => new Table().build('Which currency?'), /Which currency/],
  ]) {
    it(`is BLOCKED by ${name}, and says what would unblock it`, () => {
      const table = play();
      assert.equal(table.board.ending, 'BLOCKED');
      assert.match(`${table.board.headline} ${table.chapter(/For you/)[0].trim()}`, expected);
    });
  }

  it('delivers a graded iteration rather than a later one whose builder was blocked', () => {
    const table = new Table().iterate([5, 6, 7]).build('No access.');
    assert.equal(table.rules.bestBuild().description, 'iteration 1');
  });

  it('counts a high score as 7 without a quotation that is found', () => {
    const table = new Table().build().grade([10, 8, 5], { quotation: 'invented' });
    assert.deepEqual(table.scores, ['7/10', '7/10', '5/10']);
    assert.match(table.task('work', 'builder').request, /C1: Full pages.*\n\s*Score 7, local-fix/);
  });

  it('takes no grade without a weakness, and no low one without a ticket', () => {
    const problems = (more) =>
      new Table().build().problems('grading', 'grader', gradesOf({ C1: 9, C2: 9, C3: 7 }, more));
    assert.deepEqual(
      [problems({}).length, problems({ weakness: '' }).length, problems({ ticket: null }).length],
      [0, 1, 1],
    );
  });

  it("has a grader who cannot write, and hears nothing of the builder's", () => {
    const table = new Table().build();
    assert.ok(!table.task('grading', 'grader').tools.includes('write'));
    assert.doesNotMatch(table.told('grading', 'grader'), /What the builder thought/);
  });

  it("gives a new builder only this round's tickets, the lowest first, and what to preserve", () => {
    const table = new Table({}, { body: `${planOf.bodies.self}\n## Preserve\n\n- The name\n` }).iterate(
      [3, 9, 9],
      [9, 7, 5],
    );
    const { request, conversation } = table.task('work', 'builder');
    assert.deepEqual(
      [request.match(/Evidence on C\d/g), conversation],
      [['Evidence on C3', 'Evidence on C2'], undefined],
    );
    assert.match(request, /Preserve:\n- The name\n- C1/);
  });

  it('tightens once if all score 9 or 10 at first, and shows both wordings', () => {
    const table = new Table().iterate([9, 10, 9]);
    table.submit('tightening', 'grader', {
      criteria: ['C1', 'C2', 'C3'].map((id) => ({ id, text: `Stricter ${id}.` })),
    });
    assert.match(table.task('grading', 'grader').request, /Stricter C1/);
    assert.equal(table.grade([10, 10, 10]).board.ending, 'DONE');
    assert.match(
      table.chapter(/Tightened/)[0],
      /was "Full pages are counted right.", and became "Stricter C1."/,
    );
    assert.equal(new Table().iterate([7, 9, 9], [10, 10, 10]).board.ending, 'DONE');
  });

  it('says one line for each iteration', () => {
    assert.deepEqual(new Table().iterate([9, 5, 7], [8, 9, 9]).said, [
      'Iteration 1: lowest C2 5/10 (A weakness of C2.). Next: local-fix of C2.',
      'Iteration 2: lowest C1 8/10 (A weakness of C1.). Next: DONE.',
    ]);
  });

  it('reports, and delivers, its best iteration when it falls short', () => {
    const table = new Table().iterate([6, 9, 9], [4, 9, 9], [5, 9, 9]);
    const [decide, scores, tried, verify] = table.board.account;
    assert.equal(table.rules.bestBuild().description, 'iteration 1');
    assert.deepEqual(scores.table.rows[0], [
      'C1 Full pages are counted right.',
      '6/10',
      'a grader',
      '"exports.pageCount"',
      'A weakness of C1.',
    ]);
    assert.deepEqual(
      [decide, tried, verify].map(({ claims }) => claims.length),
      [1, 3, 1],
    );
  });
});
