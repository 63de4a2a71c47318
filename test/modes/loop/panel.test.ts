import assert from 'node:assert/strict';
import { Table } from './table';

const clear = ['clear', 'clear', 'clear'];
const atPanel = (plan) => new Table(plan).toPanel();
const sides = (table) => [1, 2, 3].map((slice) => table.buildSide(slice)).join('');

describe('the panel', () => {
  it('has a new panelist for each slice, who reads only the pair', () => {
    const table = atPanel();
    assert.deepEqual(table.due, ['panel-1/1/panelist', 'panel-2/1/panelist', 'panel-3/1/panelist']);
    const { conversation, tools, root } = table.task('panel-2', 'panelist');
    assert.deepEqual([conversation, tools, root.kind], [undefined, ['read'], 'pair']);
  });

  it('tells a panelist its slice and the audience, masked, and nothing of the task', () => {
    const told = atPanel({ keys: { audience: 'New users of Acme.', mask: '[acme, option]' } }).told(
      'panel-2',
      'panelist',
    );
    assert.match(told, /New users of \[NAME\]\.[^]*R2: Every \[NAME\] is shown/);
    assert.doesNotMatch(told, /R1|R3|wombat|docs|model-guide|User guide|reference|\bbuild/i);
  });

  it("draws each panelist's order, and swaps each for the confirming vote", () => {
    const table = new Table();
    table.coins = [false, false, true];
    assert.equal(sides(table.toPanel()), 'BBA');
    assert.equal(sides(table.vote(...clear)), 'AAB');
    assert.equal(table.due[0], 'panel-1/2/panelist');
  });

  describe('a verdict', () => {
    const gap = (side, rest) => ({
      side,
      item: 'R1',
      path: 'document.md',
      line: 1,
      problem: 'Thin.',
      ...rest,
    });
    const cases = [
      ['clearly_A', [gap('B')], undefined],
      ['CLEARLY_a', [gap('b', { path: 'B/document.md', item: 'r1' })], undefined],
      ['clearly_A', [gap('B', { path: 'B', line: null })], undefined],
      ['clearly_A', [gap('A')], /side B needs at least one gap/],
      ['A', [gap('B')], /side A needs at least one gap/],
      ['toss_up', [], /side A needs[^]*side B needs/],
      ['clearly_A', [gap('B', { item: 'R2' })], /not one of your items/],
      ['clearly_A', [gap('B', { path: 'other.md' })], /no file "B\/other\.md"/],
      ['clearly_A', [gap('B', { line: 9 })], /no line 9/],
      ['meets', [], /schema/],
    ];
    for (const [choice, gaps, complaint] of cases) {
      it(`${choice} with ${JSON.stringify(gaps.map((g) => `${g.side} ${g.item} ${g.path}:${g.line}`))} is ${complaint ? 'invalid' : 'valid'}`, () => {
        const textOf = (path) => (/^[AB]\/document\.md$/.test(path) ? 'one\n' : undefined);
        const problems = atPanel().problems(
          'panel-1',
          'panelist',
          { reasoning: 'So.', gaps, choice, recognised: null },
          textOf,
        );
        if (complaint) assert.match(problems.join(), complaint);
        else assert.deepEqual(problems, []);
      });
    }

    const ratings = {
      clear: 'clearly prefers the build',
      lean: 'only narrowly prefers the build',
      toss: 'toss-up',
      lose: 'prefers the reference',
      rout: 'prefers the reference',
    };
    for (const [word, rating] of Object.entries(ratings)) {
      it(`"${word}" reads "${rating}" in either order`, () => {
        const table = atPanel().vote(word, word);
        assert.deepEqual([table.lane('panel-1').detail, table.lane('panel-2').detail], [rating, rating]);
      });
    }
  });

  it('gives a win only after two clear votes on every slice', () => {
    const table = atPanel()
      .vote(...clear)
      .vote('clear', 'clear');
    assert.equal(table.board.outcome, null);
    table.cast(3, 'clear');
    assert.deepEqual([table.board.outcome, table.board.ending, table.due], ['met', 'WON', []]);
    assert.match(table.board.headline, /after 1 panel/);
  });

  it('holds no confirming vote after a mere preference', () => {
    assert.deepEqual(atPanel().vote('clear', 'lean', 'clear').due, ['guide/2/builder']);
  });

  it('gives a judge that always picks A no win, even when every coin suits it', () => {
    const table = new Table();
    table.coins = [true, true, true];
    table.toPanel().vote('clearly_A', 'clearly_A', 'clearly_A').vote('clearly_A', 'clearly_A', 'clearly_A');
    assert.deepEqual([table.board.outcome, table.lane('panel-1').detail], [null, 'prefers the reference']);
  });

  it("sends back only the build's gaps, from the slices that fell short, at their real places", () => {
    const table = atPanel()
      .vote(...clear)
      .vote('clear', 'clear', 'toss');
    assert.deepEqual(
      [table.due, table.items],
      [['faq/2/builder'], { R1: 'closed', R2: 'closed', R3: 'open' }],
    );
    const { request } = table.task('faq', 'builder');
    assert.match(request, /docs\/guide\.md:3: Ours is thin\./);
    assert.doesNotMatch(request, /Theirs/);
    assert.equal(table.toPanel().due[0], 'panel-1/3/panelist');
  });

  describe('a build that a panel has seen', () => {
    const again = () => atPanel().vote('clear', 'clear', 'lose').toPanel([], { path: 'notes.txt' });

    it("is not judged again: that panel's gaps stall", () => {
      const table = again();
      assert.deepEqual([table.due, table.asked], [[], ['faq/R3']]);
    });
    it('is judged again under a new revision of the rubric', () => {
      const table = again().answer('faq/R3', 'adjust-rubric', 'Easier.').toPanel([], { claims: [] });
      assert.match(table.told('panel-3', 'panelist'), /R3: Easier\./);
    });
    it('ends the run once those gaps are accepted', () => {
      assert.equal(again().answer('faq/R3', 'accept').toPanel().board.ending, 'ACCEPTED GAPS');
    });
  });

  it('stalls an item that three panels in a row send back', () => {
    const lose = (table, ...words) => table.toPanel().vote(...words);
    const twice = () => lose(lose(new Table(), 'clear', 'clear', 'lose'), 'clear', 'clear', 'lose');
    assert.deepEqual(lose(twice(), 'clear', 'clear', 'lose').asked, ['faq/R3']);
    assert.deepEqual(lose(lose(twice(), 'lose', 'clear', 'clear'), 'clear', 'clear', 'lose').asked, []);
    assert.deepEqual(twice().toPanel(['R3']).asked, []);
  });

  it('still judges accepted items, and ends without a win when only their gaps are left', () => {
    const accepted = () =>
      new Table({ keys: { rounds: 1 } }).rounds('faq', ['R3']).answer('faq/*', 'accept').toPanel();
    assert.match(accepted().told('panel-3', 'panelist'), /R3: Each common/);
    assert.deepEqual(accepted().vote('lose', 'clear', 'lose').due, ['guide/2/builder']);
    const { outcome, ending } = accepted().vote('clear', 'clear', 'lose').board;
    assert.deepEqual([outcome, ending], ['not-met', 'ACCEPTED GAPS']);
  });

  describe('by rubric alone', () => {
    const plan = { keys: { panel: 'rubric', rounds: 2 } };
    const meets = ['meets', 'meets', 'meets'];

    it('shows one side, needs every slice met twice, and claims no blind win', () => {
      const table = atPanel(plan).vote(...meets);
      assert.deepEqual(
        [table.board.outcome, table.task('panel-1', 'panelist').root.arrangement],
        [null, 'build-only'],
      );
      const { outcome, ending, headline } = table.vote(...meets).board;
      assert.deepEqual([outcome, ending], ['met', 'RUBRIC MET']);
      assert.doesNotMatch(headline, /blind|win|won/i);
    });
    it('needs a gap from a panelist who is not satisfied', () => {
      const ballot = { reasoning: 'So.', gaps: [], choice: 'does_not_meet', recognised: null };
      assert.match(atPanel(plan).problems('panel-1', 'panelist', ballot).join(), /side A needs/);
    });
    it('stalls the run after as many lost panels as the cap', () => {
      const table = atPanel(plan).vote('does_not_meet', 'meets', 'meets');
      assert.deepEqual(table.asked, []);
      assert.deepEqual(
        table
          .toPanel()
          .vote(...meets)
          .vote('meets', 'meets', 'does_not_meet').asked,
        ['run/*'],
      );
      assert.deepEqual(
        table.answer('run/*', 'keep-going').toPanel().vote('does_not_meet', 'meets', 'meets').asked,
        [],
      );
    });
  });
});
