import assert from 'node:assert/strict';
import { Table } from './table';

const chained = '- **guide** (R1): a\n- **faq** (R3; after intro, guide): c\n- **intro** (R2): b';

describe("an aspect's loop", () => {
  describe('order', () => {
    it('starts all aspects at once, and lets none wait for another', () => {
      const table = new Table();
      assert.deepEqual(table.due, ['guide/1/builder', 'faq/1/builder']);
      assert.deepEqual(table.rounds('guide', ['R1']).build('guide').due, ['guide/2/critic', 'faq/1/builder']);
    });

    it('starts an aspect with `after` when all its predecessors are done, from their work', () => {
      const table = new Table({ method: chained }).rounds('intro', []);
      assert.deepEqual([table.due, table.lane('faq').state], [['guide/1/builder'], 'pending']);
      table.rounds('guide', []);
      const start = table.commits.get(table.task('faq', 'builder').root.commit);
      assert.deepEqual(start, { 'docs/R1.md': 1, 'docs/R2.md': 1 });
    });

    it('settles conflicts between predecessors by rubric priority, and tells the builder', () => {
      const table = new Table({ method: chained }).rounds('intro', []);
      table.conflicts = [{ path: 'docs/shared.md', part: 'intro', lookalikes: 0 }];
      table.rounds('guide', []);
      const [{ parts, onConflict }] = table.merges;
      assert.deepEqual([parts.map(({ name }) => name), onConflict], [['guide', 'intro'], 'first-wins']);
      assert.match(table.told('faq', 'builder'), /docs\/shared\.md: some changes of intro were dropped/);
    });
  });

  describe('who knows what', () => {
    it('keeps one builder across rounds and re-entries', () => {
      const table = new Table();
      const { conversation } = table.task('faq', 'builder');
      assert.equal(table.rounds('faq', ['R3']).task('faq', 'builder').conversation, conversation);
      assert.equal(table.toPanel(['R3']).task('faq', 'builder').conversation, conversation);
    });

    it("gives the builder the project's instructions, and tells it to mark missing facts", () => {
      const told = new Table({ start: { instructions: 'Use British spelling.' } }).told('faq', 'builder');
      assert.match(told, /Use British spelling\./);
      assert.match(told, /\[PLACEHOLDER: what is needed\]/);
    });

    it('tells every role never to deploy, publish, send or buy', () => {
      const table = new Table();
      const told = [
        table.told('faq', 'builder'),
        table.build('faq').told('faq', 'critic'),
        table.critique('faq').finishAspects().told('integration', 'integrator'),
        table.integrate().told('integration', 'critic'),
        table.critique('integration').told('panel-1', 'panelist'),
      ];
      for (const text of told) assert.match(text, /Never deploy, publish, send or buy/);
    });

    it('gives each round a new critic who cannot write, and hears no builder and no earlier critic', () => {
      const table = new Table().build('guide').critique('guide', ['R1'], 'An earlier complaint.');
      table.build('guide', { summary: 'A boast.' });
      const { conversation, tools } = table.task('guide', 'critic');
      assert.deepEqual([conversation, tools], [undefined, ['read']]);
      const told = table.told('guide', 'critic');
      assert.match(told, /Assume that the work is flawed[^]*wombat[^]*R1: The first[^]*R2: Every option/);
      assert.doesNotMatch(told, /earlier complaint|A boast|R3/);
    });

    it('hands a note to the builder in its next round, once', () => {
      const table = new Table();
      table.conclude(() => table.rules.note('faq', 'Mention E42.'));
      assert.doesNotMatch(table.task('faq', 'builder').request, /E42/);
      assert.match(table.rounds('faq', ['R3']).task('faq', 'builder').request, /Mention E42\./);
      assert.doesNotMatch(table.rounds('faq', ['R3']).task('faq', 'builder').request, /E42/);
    });
  });

  describe('a verdict', () => {
    const files = { 'docs/guide.md': 'one\ntwo\n', 'README.md': 'one\n' };
    const cases = [
      ['a place that exists', { item: 'R1', path: 'README.md', line: 1 }, undefined],
      ['an id in other letter case', { item: 'r1', path: './docs/guide.md', line: null }, undefined],
      ['a deliverable that should exist', { item: 'R1', path: 'docs/new.md', line: 4 }, undefined],
      ["another aspect's item", { item: 'R3', path: 'docs/guide.md', line: 1 }, /not one of your items/],
      ['an invented item', { item: 'style', path: 'docs/guide.md', line: 1 }, /not one of your items/],
      ['a missing file', { item: 'R1', path: 'gone.md', line: null }, /no file "gone\.md"/],
      ['a path that climbs out', { item: 'R1', path: 'docs/../../x', line: null }, /no file/],
      ['a line past the end', { item: 'R1', path: 'docs/guide.md', line: 3 }, /has 2 lines/],
      ['line 0', { item: 'R1', path: 'docs/guide.md', line: 0 }, /no line 0/],
      ['no problem', { item: 'R1', path: 'docs/guide.md', line: 1, problem: ' ' }, /schema/],
    ];
    for (const [name, defect, complaint] of cases) {
      it(`${complaint ? 'goes back to the critic with' : 'may name'} ${name}`, () => {
        const answer = { defects: [{ problem: 'Wrong.', ...defect }] };
        const problems = new Table()
          .build('guide')
          .problems('guide', 'critic', answer, (path) => files[path]);
        if (complaint) assert.match(problems.join(), complaint);
        else assert.deepEqual(problems, []);
      });
    }

    it('is not asked about an accepted item, and blocks nothing by naming it', () => {
      const table = new Table().rounds('guide', ['R1'], ['R1'], ['R1', 'R2']).answer('guide/R1', 'accept');
      assert.doesNotMatch(table.build('guide').told('guide', 'critic'), /R1/);
      table.critique('guide', ['R1']);
      assert.deepEqual([table.items.R1, table.lane('guide').state], ['accepted', 'done']);
    });
  });

  describe('the ledger', () => {
    it('starts items pending, opens those named, and closes the rest without evidence', () => {
      const table = new Table();
      assert.deepEqual(table.items, { R1: 'pending', R2: 'pending', R3: 'pending' });
      table.build('guide', { claims: [] }).critique('guide', ['R1']);
      assert.deepEqual(table.items, { R1: 'open', R2: 'closed', R3: 'pending' });
    });

    const closing = [
      ['closes when omitted, with evidence', { claims: ['R3'] }, [], 'closed'],
      ['stays open when named, despite evidence', { claims: ['R3'] }, ['R3'], 'open'],
      ['stays open when omitted, without evidence', { claims: [], changes: ['R3'] }, [], 'open'],
      [
        'stays open when its evidence changed only before it was raised',
        { claims: ['R3'], changes: [] },
        [],
        'open',
      ],
      ['stays open when another file changed', { claims: ['R3'], changes: ['R1'] }, [], 'open'],
    ];
    for (const [name, build, names, state] of closing) {
      it(`an open item ${name}`, () => {
        const table = new Table().rounds('faq', ['R3']).build('faq', build).critique('faq', names);
        assert.deepEqual(
          [table.items.R3, table.lane('faq').state],
          [state, state === 'open' ? 'running' : 'done'],
        );
      });
    }

    it("needs this round's evidence, though the change may be an earlier round's", () => {
      const table = new Table()
        .rounds('faq', ['R3'])
        .build('faq', { claims: [], changes: ['R3'] })
        .critique('faq');
      assert.match(table.told('faq', 'builder'), /Still open, unconfirmed by builder evidence/);
      table.build('faq', { claims: ['R3'], changes: [] });
      assert.match(table.told('faq', 'critic'), /still open, unconfirmed by builder evidence/);
      assert.equal(table.critique('faq').items.R3, 'closed');
    });

    it("refuses evidence for another aspect's item", () => {
      const answer = { summary: '', evidence: [{ item: 'R1', path: 'a', line: 1 }], blocked: null };
      assert.match(new Table().problems('faq', 'builder', answer).join(), /not one of your items/);
    });

    for (const [claimed, shown] of [
      [1, 10],
      [11, 11],
      [18, 12],
      [25, 30],
      [900, 30],
    ]) {
      it(`shows evidence claimed at line ${claimed} at the nearest changed line, ${shown}`, () => {
        const [{ path, line }] = new Table().build('faq', { line: claimed }).item('R3').locations;
        assert.deepEqual([path, line], ['docs/R3.md', shown]);
      });
    }

    it('marks a closed item that is named again as a regression, and tells the builder', () => {
      const table = new Table().rounds('guide', ['R1'], ['R2']);
      assert.deepEqual(
        [table.item('R2').state, table.item('R2').regressed, table.item('R1').regressed],
        ['open', true, false],
      );
      assert.match(table.task('guide', 'builder').request, /R2: .*\n +Open again\. This is a regression/);
    });
  });

  it('reports each round with its number, defects and stall status', () => {
    assert.deepEqual(new Table().rounds('faq', ['R3', 'R3'], ['R3'], ['R3']).notices, [
      { lane: 'faq', round: 1, text: '2 defects; R3 open; not stalled' },
      { lane: 'faq', round: 2, text: '1 defect; R3 open; not stalled' },
      { lane: 'faq', round: 3, text: '1 defect; R3 open; stalled' },
    ]);
  });
});
