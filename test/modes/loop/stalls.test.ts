import assert from 'node:assert/strict';
import { Table } from './table';

const stalled = (plan) => new Table(plan).rounds('faq', ['R3'], ['R3'], ['R3']);
const unattended = { keys: { unattended: true, budget_usd: 10 } };

describe('stalls', () => {
  const cases = [
    ['an item open for two rounds', [['R1'], ['R1']], []],
    ['an item open for three rounds in a row', [['R1'], ['R1'], ['R1']], ['guide/R1']],
    [
      'two such items',
      [
        ['R1', 'R2'],
        ['R1', 'R2'],
        ['R1', 'R2'],
      ],
      ['guide/R1', 'guide/R2'],
    ],
    ['different items', [['R1'], ['R1'], ['R2'], ['R2'], ['R1']], []],
    ['an item that reopens twice', [['R1'], ['R2'], ['R1'], ['R2'], ['R1']], []],
    ['an item that reopens three times', [['R1'], ['R2'], ['R1'], ['R2'], ['R1'], ['R2']], ['guide/R2']],
    ['the cap', [['R1'], ['R2']], ['guide/*'], 2],
    ['the cap, in a round that finishes', [['R1'], []], [], 2],
    ['the cap and a third open round together', [['R1'], ['R1'], ['R1']], ['guide/*'], 3],
  ];
  for (const [name, rounds, asked, cap = 'unbounded'] of cases) {
    it(`${name}: ${asked.join(' and ') || 'none'}`, () => {
      assert.deepEqual(new Table({ keys: { rounds: cap } }).rounds('guide', ...rounds).asked, asked);
    });
  }

  it('counts rounds in which the item was only unconfirmed', () => {
    const table = new Table().rounds('faq', ['R3']);
    table.build('faq', { claims: [] }).critique('faq').build('faq', { claims: [] }).critique('faq');
    assert.deepEqual(table.asked, ['faq/R3']);
  });

  it('stalls a blocked aspect at once, with the reason, and pays no critic', () => {
    const table = new Table().build('faq', { blocked: 'Which plans exist?' });
    assert.deepEqual([table.asked, table.due], [['faq/*'], ['guide/1/builder']]);
    assert.match(table.board.decisions[0].question, /Which plans exist\?/);
  });

  it("passes the user's reply to a blocked builder, and to critics, who would take its facts as invented", () => {
    const table = new Table().build('faq', { blocked: 'Which plans exist?' });
    assert.equal(table.board.decisions[0].options[0].note.required, false);
    assert.match(
      table.answer('faq/*', 'keep-going', 'Only a free one.').task('faq', 'builder').request,
      /Only a free one/,
    );
    assert.match(table.build('faq').told('faq', 'critic'), /Only a free one/);
  });

  it('takes a blank reason as not blocked', () => {
    assert.deepEqual(new Table().build('faq', { blocked: ' ' }).asked, []);
  });

  it('gives each re-entry the whole cap', () => {
    const table = new Table({ keys: { rounds: 2 } }).rounds('faq', ['R3']).toPanel(['R3']);
    assert.deepEqual(table.rounds('faq', ['R3']).asked, []);
    assert.deepEqual(table.rounds('faq', ['R3']).asked, ['faq/*']);
  });

  it('lets other aspects go on, but starts no integration', () => {
    const table = stalled();
    assert.deepEqual(
      [table.due, table.lane('faq').state, table.items.R3],
      [['guide/1/builder'], 'stalled', 'stalled'],
    );
    assert.deepEqual(table.finishAspects().due, []);
  });

  it("waits for all of an aspect's decisions", () => {
    const table = new Table().rounds('faq', []).rounds('guide', ['R1', 'R2'], ['R1', 'R2'], ['R1', 'R2']);
    assert.deepEqual(table.answer('guide/R1', 'keep-going').due, []);
    assert.deepEqual(table.answer('guide/R2', 'keep-going').due, ['guide/4/builder']);
  });

  it('says what failed and what was tried', () => {
    const [{ problems, attempts }] = stalled().board.decisions;
    assert.deepEqual([problems, attempts.length], [['R3 at docs/R3.md:2: It falls short.'], 3]);
  });

  describe('choices', () => {
    it('offers adjust-rubric only for a rubric item', () => {
      const choices = (table) => table.board.decisions[0].choices.join(' ');
      const crossCutting = new Table()
        .toPanel(['cross-cutting'])
        .rounds('cross-cutting', ...Array(3).fill(['cross-cutting']));
      assert.equal(choices(stalled()), 'keep-going new-angle adjust-rubric accept finish');
      assert.equal(choices(stalled({ keys: { rounds: 3 } })), 'keep-going new-angle accept finish');
      assert.equal(choices(crossCutting), 'keep-going new-angle accept finish');
    });

    it('keep-going opens the item for the same builder, and starts the count again', () => {
      const table = stalled().finishAspects().answer('faq/R3', 'keep-going');
      assert.deepEqual([table.items.R3, table.due], ['open', ['faq/4/builder']]);
      assert.equal(table.task('faq', 'builder').conversation, 'faq/builder-1');
      assert.deepEqual(table.rounds('faq', ['R3'], ['R3']).asked, []);
      assert.deepEqual(table.rounds('faq', ['R3']).asked, ['faq/R3']);
    });

    it('keep-going starts the cap again', () => {
      const table = new Table({ keys: { rounds: 2 } })
        .rounds('faq', ['R3'], ['R3'])
        .answer('faq/*', 'keep-going');
      assert.deepEqual(table.rounds('faq', ['R3']).asked, []);
      assert.deepEqual(table.rounds('faq', ['R3']).asked, ['faq/*']);
    });

    it('new-angle brings a new builder, who hears the note and what failed', () => {
      const table = stalled().answer('faq/R3', 'new-angle', 'Try a table.');
      assert.equal(table.task('faq', 'builder').conversation, 'faq/builder-2');
      assert.match(table.told('faq', 'builder'), /The critic on R3: It falls short\.[^]*Try a table\./);
      assert.deepEqual(table.rounds('faq', ['R3'], ['R3']).asked, []);
    });

    it('new-angle on two items loses neither note', () => {
      const table = new Table().rounds('guide', ...Array(3).fill(['R1', 'R2']));
      table.answer('guide/R1', 'new-angle', 'First note.').answer('guide/R2', 'new-angle', 'Second note.');
      assert.match(table.told('guide', 'builder'), /First note\.[^]*Second note\./);
    });

    it('adjust-rubric makes the item pending with its new text, in a new revision of the plan', () => {
      const table = stalled().answer('faq/R3', 'adjust-rubric', 'The three commonest\nerrors have a fix.');
      assert.deepEqual(
        [table.items.R3, table.item('R3').text],
        ['pending', 'The three commonest errors have a fix.'],
      );
      const [revision, ...more] = table.rules.planRevisions();
      assert.deepEqual(more, []);
      assert.match(
        revision,
        /- \*\*R2\*\* Every option[^]*- \*\*R3\*\* The three commonest errors have a fix\.\n$/,
      );
      assert.equal(table.build('faq', { claims: [] }).critique('faq').items.R3, 'closed');
    });

    it('accept ends work on the item, and the aspect if nothing is left, and the report says so', () => {
      const table = stalled().answer('faq/R3', 'accept');
      assert.deepEqual([table.items.R3, table.lane('faq').state], ['accepted', 'done']);
      assert.match(table.remark(/Accepted/).join(), /^R3/);
    });

    it('accept for an aspect takes all its unclosed items', () => {
      const table = new Table({ keys: { rounds: 1 } }).rounds('guide', ['R2']).answer('guide/*', 'accept');
      assert.deepEqual(
        [table.items.R1, table.items.R2, table.lane('guide').state],
        ['closed', 'accepted', 'done'],
      );
    });

    it('finish ends the run at once, while others are still at work', () => {
      const table = stalled().answer('faq/R3', 'finish');
      assert.deepEqual([table.board.outcome, table.due, table.asked], ['not-met', [], []]);
    });
  });

  describe('in an unattended run', () => {
    it("answers an item's first stall new-angle and its second accept, and lists both", () => {
      const table = stalled(unattended);
      assert.deepEqual([table.asked, table.task('faq', 'builder').conversation], [[], 'faq/builder-2']);
      assert.equal(table.rounds('faq', ['R3'], ['R3'], ['R3']).items.R3, 'accepted');
      assert.deepEqual(table.remark(/unattended/), ['R3: new-angle', 'R3: accept']);
    });

    it("leaves an aspect's decision to the user", () => {
      assert.deepEqual(new Table(unattended).build('faq', { blocked: 'No facts.' }).asked, ['faq/*']);
    });

    it('answers only the first run-wide stall', () => {
      const table = new Table(unattended);
      for (let merge = 1; merge <= 9; merge++) table.toPanel([merge % 2 ? 'R1' : 'R3']);
      assert.deepEqual([table.asked, table.remark(/unattended/)], [[], ['The whole run: keep-going']]);
      assert.deepEqual(table.toPanel(['R3']).asked, ['run/*']);
    });
  });
});
