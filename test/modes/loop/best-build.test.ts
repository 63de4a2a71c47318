import assert from 'node:assert/strict';
import { Table } from './table';

const best = (table) => table.rules.bestBuild()?.description;

describe('the best build', () => {
  it('is none before a critic has seen a round', () => {
    assert.equal(best(new Table().build('guide').build('faq', { blocked: 'Help.' })), undefined);
  });

  it("is at first each aspect's critiqued round with the fewest open items, in priority order", () => {
    const table = new Table()
      .rounds('faq', ['R3'], ['R3'])
      .rounds('guide', ['R1'], ['R1', 'R2'])
      .build('guide');
    assert.equal(best(table), 'round 1 of guide with round 2 of faq');
    assert.equal(table.commits.get(table.rules.bestBuild().parts[0].commit)['docs/R1.md'], 1);
  });

  it('is then the latest merge, but never one that may still hold conflict markers', () => {
    const table = new Table().finishAspects();
    assert.match(best(table), /^round 1 of guide/);
    table.integrate().critique('integration', ['R1']).finishAspects();
    assert.match(best(table), /^merge 1/);
    assert.match(best(table.integrate()), /^merge 2/);
  });

  const cases = [
    ['the best worst slice', ['lean lean toss', 'clear clear lose'], 1],
    ['then the most clear slices', ['clear clear toss', 'clear lean toss'], 1],
    ['never one that another is ahead of on every slice', ['lose lean lean', 'lose lose lose'], 1],
    ['then the latest', ['clear lean toss', 'toss clear lean'], 2],
  ];
  for (const [name, panels, winner] of cases) {
    it(`is, among those that a panel judged, ${name}`, () => {
      const table = new Table();
      for (const words of panels) table.toPanel().vote(...words.split(' '));
      assert.equal(best(table.toPanel().vote('clear')), `merge ${winner}`);
    });
  }

  it('comes with its verdicts and where it falls short', () => {
    const table = new Table().toPanel().vote('clear', 'clear', 'toss').build('faq', { blocked: 'Help.' });
    table.answer('faq/*', 'finish');
    assert.equal(table.remark(/Verdicts/).at(-1), 'Troubleshooting: toss-up');
    assert.deepEqual(table.chapter(/falls short/), ['R3: Ours is thin.']);
    assert.match(table.board.headline, /^No win: you ended the run \(after 1 panel\)/);
  });
});
