import assert from 'node:assert/strict';
import { Table } from './table';

describe('integration', () => {
  it('merges in priority order when every aspect is done, for a new integrator', () => {
    const table = new Table({ method: '- **faq** (R3): b\n- **guide** (R2, R1): a' }).rounds('faq', []);
    assert.deepEqual(table.merges, []);
    assert.deepEqual(table.rounds('guide', []).due, ['integration/1/integrator']);
    assert.deepEqual(
      table.merges[0].parts.map(({ name }) => name),
      ['guide', 'faq'],
    );
    assert.equal(table.task('integration', 'integrator').conversation, undefined);
  });

  it('goes straight to the panel with one aspect', () => {
    const table = new Table({ method: '- **all** (R1, R2, R3)' }).finishAspects();
    assert.deepEqual(table.due, ['panel-1/1/panelist', 'panel-2/1/panelist', 'panel-3/1/panelist']);
  });

  describe("the integrator's answer", () => {
    function problems(text, conflicts = [], lookalikes = 0) {
      const table = new Table();
      table.conflicts = [{ path: 'docs/a.md', part: 'faq', lookalikes }];
      return table
        .finishAspects()
        .problems('integration', 'integrator', { summary: '', conflicts }, () => text)
        .join();
    }
    const lost = { loser: 'faq', item: 'R3', path: 'docs/a.md', problem: 'Dropped.' };

    it('is refused while any marker survives', () => {
      assert.match(problems('a\n<<<<<<< x\nb\n=======\nc\n>>>>>>> faq\n'), /conflict marker near line 2/);
      assert.match(problems('b\r\n=======\r\nc\r\n'), /conflict marker near line 2/);
    });
    it("may keep a line of the file's own that looks like one", () => {
      assert.equal(problems('Heading\n=======\n', [], 1), '');
    });
    it('must name an aspect, and an item of that aspect', () => {
      assert.equal(problems('', [lost]), '');
      assert.match(problems('', [{ ...lost, loser: 'intro' }]), /not an aspect/);
      assert.match(problems('', [{ ...lost, item: 'R1' }]), /not an item of faq/);
    });
  });

  it("sends a conflict's loser back before the merge is judged", () => {
    const table = new Table().finishAspects().integrate({ faq: 'R3' });
    assert.deepEqual(table.due, ['faq/2/builder']);
    assert.match(table.task('faq', 'builder').request, /It lost\./);
  });

  it('has one new critic judge the merge by the whole rubric', () => {
    const table = new Table().finishAspects().integrate();
    assert.deepEqual(table.due, ['integration/1/critic']);
    assert.match(table.told('integration', 'critic'), /R1: [^]*R2: [^]*R3: [^]*"cross-cutting"/);
  });

  it("sends a defect to its item's aspect alone, open and no regression", () => {
    const table = new Table().toPanel(['R2']);
    assert.deepEqual(table.due, ['guide/2/builder']);
    assert.deepEqual(
      [table.items, table.item('R2').regressed],
      [{ R1: 'closed', R2: 'open', R3: 'closed' }, false],
    );
  });

  it('re-enters from the merged build, whatever the `after`', () => {
    const table = new Table({ method: '- **guide** (R1, R2): a\n- **faq** (R3; after guide): b' }).toPanel([
      'R1',
      'R3',
    ]);
    assert.deepEqual(table.due, ['guide/2/builder', 'faq/2/builder']);
    assert.ok('docs/R3.md' in table.commits.get(table.task('guide', 'builder').root.commit));
  });

  it("shows what sent an item back to its builder and to each of that entry's critics", () => {
    const table = new Table().toPanel(['R3']);
    for (const names of [['R3'], []]) {
      assert.match(table.task('faq', 'builder').request, /The merge shows a flaw\./);
      assert.match(table.build('faq').told('faq', 'critic'), /R3: Each common[^]*The merge shows a flaw\./);
      table.critique('faq', names);
    }
    assert.doesNotMatch(table.integrate().told('integration', 'critic'), /shows a flaw/);
  });

  it("does not take other aspects' changes, or those before the merge, as evidence", () => {
    const table = new Table()
      .toPanel(['R3'])
      .build('faq', { claims: ['R3'], changes: [] })
      .critique('faq');
    assert.equal(table.items.R3, 'open');
  });

  it('creates the cross-cutting aspect once, with the same loop', () => {
    const table = new Table()
      .toPanel(['cross-cutting'])
      .rounds('cross-cutting', ['cross-cutting'])
      .toPanel(['cross-cutting']);
    assert.deepEqual(table.due, ['cross-cutting/3/builder']);
    assert.equal(table.board.lanes.filter(({ id }) => id === 'cross-cutting').length, 1);
  });

  it('lets nothing raised on an accepted item block the merge', () => {
    const table = new Table({ keys: { rounds: 1 } })
      .rounds('faq', ['R3'])
      .answer('faq/*', 'accept')
      .finishAspects();
    assert.doesNotMatch(table.integrate({ faq: 'R3' }).told('integration', 'critic'), /R3/);
    assert.equal(table.critique('integration', ['R3']).due[0], 'panel-1/1/panelist');
  });

  describe('an item that keeps coming back', () => {
    const thrice = (last) => new Table().toPanel(['R1']).toPanel(['R1']).toPanel(last);

    it('stalls the third time in a row, in place of another entry', () => {
      const table = thrice(['R1']);
      assert.deepEqual([table.asked, table.due], [['guide/R1'], []]);
    });

    it('does not stall when an integration in between did not name it', () => {
      assert.deepEqual(thrice(['R3']).toPanel(['R1']).asked, []);
    });

    it('lets its aspect work on other open items, and then wait', () => {
      const table = thrice(['R1', 'R2']);
      assert.doesNotMatch(table.build('guide').told('guide', 'critic'), /R1/);
      table.critique('guide', ['R1']);
      assert.deepEqual([table.items.R1, table.items.R2, table.due], ['stalled', 'closed', []]);
    });

    it('is never closed by a critic who was not shown it', () => {
      const table = thrice(['R1', 'R2']).build('guide').answer('guide/R1', 'adjust-rubric', 'New text.');
      assert.deepEqual(table.asked, []);
      table.critique('guide');
      assert.deepEqual([table.items.R1, table.due], ['pending', ['guide/5/builder']]);
    });

    it('gets three more returns after keep-going', () => {
      assert.deepEqual(
        thrice(['R1']).answer('guide/R1', 'keep-going').toPanel(['R1']).toPanel(['R1']).asked,
        [],
      );
    });
  });

  describe('five merges sent back', () => {
    const four = () =>
      new Table().toPanel(['R1']).toPanel(['R3']).toPanel().vote('lose', 'clear', 'clear').toPanel(['R3']);

    it('by integration or a panel hold the whole run for a decision', () => {
      assert.deepEqual(four().asked, []);
      const table = four().toPanel(['R2']);
      assert.deepEqual([table.asked, table.due], [['run/*'], []]);
      assert.deepEqual(table.board.decisions[0].choices, ['keep-going', 'finish']);
      assert.deepEqual(table.answer('run/*', 'keep-going').toPanel(['R1']).asked, []);
    });

    it('count from when the user last decided anything', () => {
      const table = four().build('faq', { blocked: 'Help.' }).answer('faq/*', 'keep-going');
      assert.deepEqual(table.toPanel(['R2']).asked, []);
    });
  });
});
