import assert from 'node:assert/strict';
import { isSameFinding } from '../../src/modes/shared/duplicates';
import { audited, auditOf, finding, gradesOf, issue, planOf } from '../support/modes';
import { Paper } from './paper';
import { Table as Review } from './review/table';

const different = [
  ['Wrong count when a < b', 'Wrong count when a <= b'],
  ['Wrong count when a < b', 'Wrong count when b < a'],
  ['An empty name crashes the export command', 'An empty name crashes the import command'],
  ['An empty name crashes the export command', 'The import command crashes on an empty name'],
  ['The cache is cleared on save', 'The cache is not cleared on save'],
  ['A size of 0 gives NaN', 'A size of -1 gives NaN'],
  ['GET /users crashes on an empty name', 'POST /users crashes on an empty name'],
  ['Converting miles to km is wrong', 'Converting km to miles is wrong'],
  ['--force is ignored', '--dry-run is ignored'],
];
const reworded = [
  ['A full last page is followed by an empty one', 'An empty page follows a full last page.'],
  ['Wrong count when a<b', 'The count is incorrect if a < b.'],
  ['Forty items give three pages', 'forty items result in three pages'],
];

const findingsOn = (table) => table.board.lanes.flatMap(({ items }) => items).filter((item) => item.finding);
const words = (table) => findingsOn(table).map((item) => item.finding.word);

class Agree extends Paper {
  constructor() {
    super(planOf('agree'));
  }
  build(...changed) {
    return this.submit(
      'build',
      'builder',
      { subject: 'Build', fixes: [], cuts: [], question: null },
      changed,
    );
  }
  audit(...reports) {
    for (const [index, { lane }] of this.rules.due().entries())
      this.submit(lane, 'auditor', auditOf(['C1'], reports[index] ?? [], { met: true }));
    while (this.due[0]?.endsWith('verifier'))
      this.submit('verification', 'verifier', { reason: 'Seen.', ruling: 'CONFIRMED', question: null });
    return this;
  }
}

class Polish extends Paper {
  constructor() {
    super(planOf('polish'));
  }
  /** The first critics raise one issue each. */
  score(score, ...issues) {
    for (const [index, { lane }] of this.rules.due().entries())
      this.submit(lane, 'critic', { reasoning: 'Read.', issues: issues.slice(index, index + 1), score });
    return this;
  }
  agreeAndFix(changed) {
    return this.score(80, issue(), issue())
      .submit('grouping', 'grouper', { groups: [{ title: 'An empty last page', issues: ['I1', 'I2'] }] })
      .submit('fix', 'fixer', { subject: 'Tidy', summary: 'Why.' }, [changed]);
  }
}

/** Each mode, with two judges who each raise one of two statements. */
const raising = {
  review: (a, b) =>
    new Review({ depth: 'standard' }).review([finding({ title: a, trigger: a })], {
      others: { impact: [finding({ title: b, trigger: b })] },
    }),
  agree: (a, b) => new Agree().build('a').audit([audited({ behaviour: a })], [audited({ behaviour: b })]),
  polish: (a, b) => new Polish().score(80, issue(a)).score(85, issue(b)),
};

describe('two findings', () => {
  for (const [mode, raise] of Object.entries(raising)) {
    for (const pair of different)
      it(`stay two in ${mode}: ${pair.join(' / ')}`, () =>
        assert.equal(findingsOn(raise(...pair)).length, 2));
    for (const pair of reworded)
      it(`are one in ${mode}: ${pair.join(' / ')}`, () => assert.equal(findingsOn(raise(...pair)).length, 1));
  }

  it('stay two if one says more than the other', () => {
    const [short, long] = ['A size of 0 crashes', 'A size of 0 crashes and leaks the token'];
    assert.equal(findingsOn(raising.agree(short, long)).length, 2);
  });

  it('stay two with the same trigger, if they go wrong in different ways', () => {
    const [first, second] = different[2].map((title) => finding({ title }));
    const leak = finding({ title: 'The key is logged', actual: 'The log holds it' });
    assert.deepEqual([isSameFinding(first, second), isSameFinding(first, leak)], [false, false]);
  });

  it('are one in a review when three critics word the same call and result in their own ways', () => {
    const others = {
      impact: [
        finding({ title: 'Off by one in the pager', trigger: 'Call pageCount with 40 items and size 20' }),
      ],
      security: [finding({ title: 'Too many pages', line: 2, actual: 'It returns 3' })],
    };
    assert.equal(findingsOn(new Review({ depth: 'standard' }).review([finding()], { others })).length, 1);
  });

  it('stay two when a critic says of both that they reopen the same one', () => {
    const again = ['an empty list', 'a negative size'].map((trigger) =>
      finding({ trigger, reopens: 'F1-1' }),
    );
    assert.equal(findingsOn(new Review().review([finding()]).fix().review(again)).length, 2);
  });

  it('are one in a polish when the critic says that it means its earlier one', () => {
    const table = new Polish().score(80, issue('It has no types.'));
    table
      .score(85, { ...issue('Nothing is annotated.'), repeats: 1 })
      .score(90, { ...issue('Add JSDoc.'), repeats: 1 });
    assert.deepEqual(
      findingsOn(table).map(({ text }) => text),
      ['Add JSDoc.'],
    );
  });
});

describe('a finding counts as fixed', () => {
  const confirmed = () => new Agree().build('src/pager.js').audit([audited()]);

  it('in agree not if the builder changes nothing, which goes to the user and pays no auditor', () => {
    const table = confirmed().build();
    assert.deepEqual([table.due, words(table), table.asked], [[], ['confirmed'], ['run/F1-1']]);
    assert.match(table.board.decisions[0].question, /changed nothing/);
  });

  it('in agree not if the builder changes another file and the auditors overlook it', () => {
    const table = confirmed().build('README.md').audit();
    assert.match(table.task('build', 'builder').request, /forty items[^]*left src\/pager\.js as it was/);
    assert.deepEqual(
      [table.build('README.md').audit([audited()]).asked, words(table)],
      [['run/F1-1'], ['confirmed']],
    );
    table.answer('run/F1-1', 'decide', 'Fix it there.').build('src/pager.js').audit();
    assert.deepEqual([table.board.ending, words(table)], ['AGREED', ['fixed']]);
  });

  it('in agree no longer once a later build has put its file back', () => {
    const table = confirmed()
      .build('src/pager.js')
      .audit([audited({ path: 'README.md' })]);
    // On paper a file is a count of its changes, so two less and then one more is where it was.
    table.commits.get(table.task('build', 'builder').root.commit)['src/pager.js'] -= 2;
    table.build('src/pager.js', 'README.md').audit();
    assert.deepEqual([table.board.ending, words(table)], [null, ['confirmed', 'fixed']]);
  });

  it('in agree no longer once it is confirmed again, and is then listed once', () => {
    const table = confirmed().build('src/pager.js').audit([audited()], [audited()]);
    assert.deepEqual([words(table), table.item('F2-1').regressed], [['confirmed'], true]);
    assert.equal(table.board.decisions[0].problems.filter((text) => text.includes('is 3')).length, 1);
  });

  it('in a polish only if the fixer changes its file', () => {
    assert.deepEqual(words(new Polish().agreeAndFix('src/pager.js')), ['fixed']);
    const table = new Polish().agreeAndFix('src/other.js').score(99).score(99).score(99);
    assert.deepEqual([words(table), table.chapter(/not fixed/).length], [['agreed'], 1]);
    assert.match(table.board.headline, /Not fixed: 1 agreed issue/);
  });

  it("in a review not on a critic's word, if no test shows it and its file is as it was", () => {
    const table = new Review().review([finding()]).fix({ 'F1-1': 'untested' }, ['README.md']);
    table.review([], { confirmed: ['F1-1'] });
    assert.deepEqual([table.ending, table.standings], ['BLOCKED', { 'F1-1': 'Critical open' }]);
  });

  it('in a review not because a new critic passes code that the fixer left alone', () => {
    const fixes = [{ finding: 'F1-1', outcome: 'fixed', explanation: 'It was fine.', test: null }];
    const table = new Review()
      .review([], { unmet: ['C1'] })
      .submit('fix', 'fixer', { subject: 'A', summary: 'B', fixes });
    assert.equal(table.review().ending, 'BLOCKED');
  });

  it('in a self-loop not by a new grade for the same files', () => {
    const build = (table, changed) =>
      table.submit('work', 'builder', { aim: 'A', summary: 'B', blocked: null }, changed);
    const table = build(new Paper(planOf('self')), ['src/pager.js']).submit(
      'grading',
      'grader',
      gradesOf({ C1: 6, C2: 8, C3: 8 }),
    );
    assert.equal(build(build(table, []), []).board.ending, 'STALLED');
  });
});

describe('a self-loop that delivers an earlier iteration', () => {
  it('says so, and names what that one lacks', () => {
    const table = new Paper(planOf('self'));
    for (const [C1, C2, C3] of [
      [9, 7, 8],
      [4, 8, 5],
      [4, 8, 5],
    ]) {
      table.submit('work', 'builder', { aim: 'A', summary: 'B', blocked: null }, ['src/pager.js']);
      table.submit('grading', 'grader', gradesOf({ C1, C2, C3 }));
    }
    assert.match(
      `${table.board.headline} ${table.chapter(/decide/)}`,
      /delivers iteration 1\. Decide whether C2 can/,
    );
  });
});

describe('a security Critical that could not be reproduced', () => {
  it("is in the review's headline", () => {
    const table = new Review().review([finding({ security: true, title: 'The token is logged' })]);
    assert.match(
      table.fix({ 'F1-1': 'unreproduced' }).review().headline,
      /security Critical F1-1 could not be reproduced, and is not ruled out \(The token is logged\)/,
    );
  });
});
