import assert from 'node:assert/strict';
import { audited, auditOf, planOf } from '../../support/modes';
import { Paper, refusals } from '../paper';

const checks = { test: 'npm test' };
const no = { met: false };

class Table extends Paper {
  constructor(keys, options) {
    super(planOf('agree', { checks, ...keys }), options);
  }
  build(question = null) {
    const increment = {
      subject: 'Build',
      fixes: [{ change: 'What the builder thought.', protects: 'C1' }],
      cuts: ['An option'],
      question,
    };
    return this.submit('build', 'builder', increment, ['src/pager.js']);
  }
  /** Each auditor in turn: its findings, or `{ met, unmet }`, or null for no valid report. One that is not named is content. */
  audit(...reports) {
    for (const [index, { lane }] of this.rules.due().entries()) {
      const report = index in reports ? reports[index] : [];
      if (report === null) this.giveNoAnswer(lane, 'auditor');
      else
        this.submit(
          lane,
          'auditor',
          Array.isArray(report) ? auditOf(['C1'], report, { met: true }) : auditOf(['C1'], [], report),
        );
    }
    return this;
  }
  verify(ruling = 'CONFIRMED', question = null) {
    return this.submit('verification', 'verifier', { reason: 'I ran it.', ruling, question });
  }
  round(...reports) {
    return this.build().audit(...reports);
  }
  reply(choice, note) {
    return this.answer(this.asked[0], choice, note);
  }
  get next() {
    return this.board.ending ?? this.board.decisions[0]?.question ?? this.due.join();
  }
  get contracts() {
    return this.tasksOf('commit').map(({ write }) => write['docs/contracts/paging.md']);
  }
}

describe('a contract', () => {
  for (const field of ['Who', 'How']) {
    it(`needs "${field}"`, () => {
      assert.match(
        refusals(planOf('agree').replace(new RegExp(`- \\*\\*${field}.*\n`), '')),
        /needs a user and their pain/,
      );
    });
  }

  it("has the usual audit, then the user's settings, then its own", () => {
    const defaults = { agree: { auditors: 5, bar: 'production', bot: '' } };
    assert.match(new Table().contracts[0], /only HIGH.*3 auditors.*5 rounds.*no review bot/);
    assert.match(new Table({ auditors: 1 }, { defaults }).contracts[0], /Production.*1 auditor /);
  });

  it('is the first commit', () => {
    assert.deepEqual(
      new Table()
        .round()
        .rules.bestBuild()
        .commits.map(({ message }) => message),
      ['Add the contract: Paging', 'Build\n\n- What the builder thought. (protects C1)\n- Cut: An option'],
    );
  });
});

describe('an audit', () => {
  it('has auditors with a lens and a copy each, who get the whole range and nothing of earlier rounds', () => {
    const table = new Table().round([audited()]).verify().build();
    assert.deepEqual(table.due, ['correctness/2/auditor', 'adopter/2/auditor', 'risk/2/auditor']);
    const { root, diff, tools, conversation } = table.task('risk', 'auditor');
    assert.deepEqual(
      [root.kind, root.name, diff.from, tools.includes('write'), conversation],
      ['scratch', 'risk', 'snapshot', false, undefined],
    );
    assert.match(table.told('adopter', 'auditor'), /40 items make 2 pages[^]*test passed[^]*only the README/);
    assert.doesNotMatch(table.told('risk', 'auditor'), /forty items|What the builder thought/);
  });

  it("gives them only the log of a harness that is the engine's", () => {
    const { tools, attach } = new Table({ harness: 'orchestrator-only' }).build().task('risk', 'auditor');
    assert.deepEqual([tools.includes('run'), attach], [false, ['@run/logs/test.log']]);
  });

  for (const [bar, severity, blocks] of [
    ['poc', 'HIGH', true],
    ['poc', 'MEDIUM', false],
    ['production', 'MEDIUM', true],
    ['production', 'LOW', false],
  ]) {
    it(`${blocks ? 'verifies' : 'only lists'} a ${severity} at the bar ${bar}`, () => {
      const table = new Table({ bar }).round([audited({ severity })]);
      assert.deepEqual(
        [table.next, table.item('F1-1').detail],
        [blocks ? 'verification/1/verifier' : 'AGREED', severity],
      );
    });
  }

  it('merges findings of one file and behaviour, for a verifier who hears all evidence and no author or vote', () => {
    const same = audited({ behaviour: 'Forty items gives three pages.', evidence: 'Other evidence.' });
    const table = new Table().round([audited()], [same], [audited({ path: 'README.md' })]);
    assert.equal(table.due.length, 2);
    assert.match(
      table.task('verification', 'verifier').request,
      /Other evidence[^]*is 3|is 3[^]*Other evidence/,
    );
    assert.doesNotMatch(table.task('verification', 'verifier').request, /adopter|correctness|HIGH|met/);
  });

  for (const [name, play, expected] of [
    ['two of three say met', (table) => table.round(no), /^AGREED/],
    ['its finding is refuted', (table) => table.round([audited()]).verify('REFUTED'), /^AGREED/],
    [
      'its finding is a documented trade-off',
      (table) => table.round([audited()]).verify('DECISION'),
      /^AGREED/,
    ],
    [
      'a finding is confirmed, though all say met',
      (table) => table.round([audited()]).verify(),
      /^build\/2.*Confirmed findings[^]*forty items/s,
    ],
    ['the harness fails', (table) => table.given({ test: 'fail' }).round(), /^build\/2.*The harness fails/s],
    [
      'most miss a criterion',
      (table) => table.round({ unmet: ['C1'] }, no),
      /^build\/2.*found missing:\n- C1/s,
    ],
    ['most dispute the goal', (table) => table.round(no, no), /What does the goal require/],
    ['most give no valid report', (table) => table.round(null, null), /What does the goal require/],
  ]) {
    it(`leads on rightly when ${name}`, () => {
      const table = play(new Table());
      assert.match(
        `${table.next} ${table.due.length > 0 ? table.task('build', 'builder').request : ''}`,
        expected,
      );
    });
  }

  it('takes half as no majority', () => assert.notEqual(new Table({ auditors: 2 }).round(no).next, 'AGREED'));

  it('shows a block for each round, and says what agreement means', () => {
    const table = new Table().round([audited()], no).verify().round();
    assert.deepEqual(table.chapter(/Round 1/), [
      'Commit: Build',
      'Fix: What the builder thought. It protects: C1',
      'Cut: An option',
      'The harness passes.',
      'Votes: 2 of 3 say met.',
      'Against, adopter: It falls short.',
      'Findings: 1 raised, 1 confirmed.',
      'F1-1, HIGH, fixed: forty items give three pages',
      'Not agreed: 1 finding to fix.',
    ]);
    assert.match(
      table.chapter(/What this means/).join(' '),
      /checked, and not proven.*contract is on the branch.*Nothing has been merged/,
    );
  });

  it('delivers no commit that it has not seen', () => {
    assert.equal(new Table().round([audited()]).verify().build().rules.bestBuild().commits.length, 2);
  });
});

describe('handing back', () => {
  const missing = [{ unmet: ['C1'] }, no];
  for (const [name, keys, play, expected, choice] of [
    ['at the cap', { rounds: 1 }, (table) => table.round(...missing), /used up/, 'keep-going'],
    [
      'when a fixed finding is back',
      {},
      (table) => table.round([audited()]).verify().round([audited()]).verify(),
      /is back/,
      'decide',
    ],
    [
      'for a decision on scope',
      {},
      (table) => table.round([audited()]).verify('CONFIRMED', 'Is zero in scope?'),
      /zero in scope/,
      'decide',
    ],
    ["for the builder's question", {}, (table) => table.build('Which size?'), /Which size/, 'decide'],
    [
      'when a trade-off keeps coming',
      {},
      (table) =>
        table
          .round(...missing, [audited()])
          .verify('DECISION')
          .round(...missing, [audited()])
          .verify('DECISION'),
      /keep reporting/,
      'accept',
    ],
  ]) {
    it(`asks one question ${name}, and commits the answer before the next round`, () => {
      const table = play(new Table(keys));
      assert.deepEqual([table.board.decisions.length, table.due], [1, []]);
      assert.match(table.next, expected);
      assert.match(table.reply(choice, 'My own words.').contracts[1], /## Decisions\n\n- .*My own words/);
      assert.match(table.rules.planRevisions()[0], /My own words/);
      assert.match(table.told('build', 'builder'), /My own words/);
    });
  }

  it('audits anew after a finding is accepted, since that is a new commit', () => {
    const table = new Table().round([audited()]).verify('CONFIRMED', 'In scope?').reply('accept');
    assert.deepEqual([table.due.length, table.audit().next], [3, 'AGREED']);
  });

  it('ends NOT AGREED if the user finishes', () =>
    assert.equal(new Table().round(no, no).reply('finish').next, 'NOT AGREED'));
});

describe('the review bot', () => {
  let version = 0;
  const says = (body, more) => ({
    version: `v${++version}`,
    body,
    commit: null,
    path: null,
    line: null,
    ...more,
  });
  const scored = (score, ...remarks) => [
    says(`Confidence Score: ${score}/5`),
    ...remarks.map((body) => says(body, { path: 'src/pager.js', line: 3 })),
  ];
  const agreed = (...polls) => Object.assign(new Table({ bot: 'greptile' }), { polls }).round();

  it('pushes nothing without the word of the user', () => {
    const table = agreed();
    assert.match(table.next, /push the branch/);
    assert.deepEqual([table.reply('finish').next, table.tasksOf('publish')], ['AGREED', []]);
  });

  it('polls every 30 s, nudges once at 8 minutes and hands back at 30', () => {
    const table = agreed().reply('publish');
    const polls = table.tasksOf('poll');
    assert.deepEqual(
      [
        polls.length,
        polls[0].afterSeconds,
        polls.flatMap(({ nudge }, index) => (nudge ? [[index + 1, nudge]] : [])),
      ],
      [60, 30, [[16, '@greptile review']]],
    );
    assert.match(table.next, /no score in 30 minutes/);
    table.polls.push(scored(5));
    assert.equal(table.reply('keep-waiting').next, 'AGREED');
  });

  it('takes no score that is for another commit', () => {
    const stale = [says('Score: 5/5', { version: 'old' }), says('Score: 5/5', { commit: 'earlier' })];
    assert.match(agreed(stale).reply('publish').next, /no score/);
  });

  it('has its findings verified, and a fix needs a new audit, consent and score', () => {
    const table = agreed(scored(3, 'Zero size divides'), scored(5)).reply('publish').verify().round();
    assert.deepEqual([table.reply('publish').next, table.tasksOf('publish').length], ['AGREED', 2]);
  });

  it('stops on a finding that returns', () => {
    const table = agreed(scored(3, 'Zero size divides'), scored(4, 'Zero size divides'))
      .reply('publish')
      .verify()
      .round()
      .reply('publish')
      .verify();
    assert.deepEqual([table.next, table.board.outcome], ['BOT NOT SATISFIED', 'not-met']);
  });

  it('stops after two tries that move nothing', () => {
    const table = agreed(scored(3, 'One'), scored(3, 'Two'), scored(3, 'Three'))
      .reply('publish')
      .verify()
      .round()
      .reply('publish')
      .verify()
      .round();
    assert.match(table.reply('publish').board.headline, /Two tries did not move/);
  });
});
