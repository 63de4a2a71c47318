import assert from 'node:assert/strict';
import { shownRound } from '../../../src/core/view/board';
import { currentRun } from '../../../src/core/view/check-history';
import { describeRounds } from '../../../src/core/view/wording';
import { Table } from './table';

const finish = (table, lane) =>
  table.build(lane, { blocked: 'Help.', claims: [] }).answer(`${lane}/*`, 'finish');

describe('the board of a run that delivers an earlier build', () => {
  it('has the items, places and verdicts of that build', () => {
    const table = new Table().toPanel().vote('lose', 'clear', 'clear');
    const delivered = table.item('R1').locations;
    finish(table.toPanel([], { line: 30 }).vote('lose', 'lose', 'lose'), 'guide');
    assert.deepEqual(table.items, { R1: 'open', R2: 'closed', R3: 'closed' });
    assert.deepEqual(
      ['guide', 'integration'].map((id) => describeRounds(table.lane(id))),
      ['round 1 of 3', 'round 1 of 2'],
    );
    assert.deepEqual(
      [table.item('R1').locations, table.item('R1').defects[0].commit],
      [delivered, table.rules.bestBuild().parts[0].commit],
    );
    assert.deepEqual(
      [table.board.panel, table.lane('panel-2').detail, shownRound(table.lane('panel-2')).number],
      ['vote 1 · 2 of 3 slices clear', 'clearly prefers the build', 1],
    );
  });

  it('says what improved and what is known to be wrong, with places, though no panel was held', () => {
    const table = finish(
      new Table().rounds('guide', ['R1', 'R2'], ['R2'], ['R1', 'R2']).answer('guide/R2', 'keep-going'),
      'guide',
    );
    assert.match(
      table.chapter(/improved/).join(),
      /^R1: The first screen.*No longer found: It falls short\.$/,
    );
    assert.deepEqual(
      table.chapter(/falls short/).map((text) => text.slice(0, 18)),
      ['R2: It falls short', 'R3: Each common er'],
    );
    assert.deepEqual(
      table.board.account.map(({ claims }) => claims[0].links[0].label),
      ['docs/R1.md:10', 'docs/R2.md:2'],
    );
    assert.deepEqual([table.board.panel, table.lane('panel-1').rounds], ['not held', 0]);
  });

  it('has nothing stalled, and no failed check that only a later round had', () => {
    const table = new Table({ keys: { checks: '{test: a}' } })
      .rounds('guide', ['R1'])
      .given({ test: 'fail' });
    table.build('guide').build('guide').build('guide').answer('guide/check:test', 'finish');
    assert.deepEqual(
      [table.lane('guide').state, table.items, currentRun(table.board.checks[0]).status],
      ['stopped', { R1: 'open', R2: 'closed', R3: 'pending' }, 'pass'],
    );
  });
});

describe('the panel row', () => {
  it('names no vote that has not been cast', () => {
    const table = new Table().toPanel();
    assert.equal(table.board.panel, 'no verdict yet');
    assert.equal(table.vote('clear', 'clear', 'lose').toPanel().board.panel, 'vote 1 · 2 of 3 slices clear');
  });
});
