import assert from 'node:assert/strict';
import { project } from '../support/project';
import { call, defect, submitBuild, submitCritique, submitIntegration, write } from '../support/scripts';

const original = 'top\n1\n2\n3\nmiddle\n4\n5\n6\nbottom\n';
const edit = (old, replacement) => call('edit', { path: 'docs/guide.md', old, new: replacement });

/** Each builder makes its calls in its first round. */
function editing(byLane, script = {}, plan = {}) {
  const builder = ({ lane, round }) => round === 1 && [...(byLane[lane] ?? []), submitBuild()];
  return project({
    plan,
    files: { 'docs/guide.md': original, 'old.txt': 'old\n' },
    script: { builder, ...script },
  });
}

describe('merging with git', () => {
  it('joins edits to one file, new files and deletions', async () => {
    const work = await editing({
      guide: [edit('top', 'TOP'), call('delete', { path: 'old.txt' })],
      faq: [edit('bottom', 'BOTTOM'), write('a/new.txt', 'x')],
    });
    await work.run();
    assert.deepEqual((await work.apply()).written.sort(), ['a/new.txt', 'docs/guide.md', 'old.txt']);
    assert.equal(work.read('docs/guide.md'), original.replace('top', 'TOP').replace('bottom', 'BOTTOM'));
  });

  it('shows a conflict to the integrator, lets no marker survive, and sends the loser back from the merge', async () => {
    const resolved = [
      write('docs/guide.md', 'resolved\n'),
      submitIntegration({
        loser: 'faq',
        item: 'R3',
        path: 'docs/guide.md',
        problem: 'Your line was dropped.',
      }),
    ];
    const integrator = ({ round, turn }) => round === 1 && (turn === 0 ? submitIntegration() : resolved);
    const work = await editing(
      { guide: [edit('middle', 'by guide')], faq: [edit('middle', 'by faq')] },
      { integrator },
    );
    assert.equal((await work.run()).outcome, 'met');

    const [first, second] = work.standIn.of('integration/1/integrator');
    assert.match(
      first.files['docs/guide.md'],
      /<<<<<<< merged so far\nby guide\n\|{7} .*\nmiddle\n=======\nby faq\n>>>>>>> faq/,
    );
    assert.match(second.results[0].content, /still has a conflict marker near line 5/);
    assert.ok(!work.standIn.steps().includes('integration/1/critic'));
    assert.equal(work.standIn.of('faq/2/critic')[0].files['docs/guide.md'], 'resolved');
  });

  it("starts a later aspect from its predecessors' work, where priority wins each conflict", async () => {
    const method = '- **b** (R2)\n- **a** (R1)\n- **c** (R3; after b, a)';
    const byLane = {
      a: [edit('middle', 'by a'), call('delete', { path: 'old.txt' })],
      b: [edit('middle', 'by b'), edit('bottom', 'BOTTOM'), write('old.txt', 'changed\n')],
    };
    const work = await editing(byLane, {}, { method });
    await work.run();
    assert.match(
      work.standIn.of('c/1/builder')[0].text,
      /docs\/guide\.md: some changes of b were dropped\n- old\.txt: some/,
    );
    assert.equal(
      `${work.standIn.of('c/1/critic')[0].files['docs/guide.md']}\n`,
      original.replace('middle', 'by a').replace('bottom', 'BOTTOM'),
    );
  });

  it('does not meet a conflict again that a later aspect has already built on', async () => {
    const method = '- **a** (R1)\n- **b** (R2)\n- **c** (R3; after a, b)';
    const work = await editing(
      { a: [edit('middle', 'by a')], b: [edit('middle', 'by b')], c: [edit('by a', 'by c')] },
      {},
      { method },
    );
    assert.equal((await work.run()).outcome, 'met');
    await work.apply();
    assert.equal(work.read('docs/guide.md'), original.replace('middle', 'by c'));
  });

  it('leaves out and names an aspect that conflicts, when the run ends before any merge', async () => {
    const critic = ({ lane }) => lane === 'faq' && submitCritique(defect('R3', 'docs/guide.md'));
    const work = await editing(
      { guide: [edit('middle', 'by guide [PLACEHOLDER: the price]')], faq: [edit('middle', 'by faq')] },
      { critic },
      { keys: { rounds: 1 } },
    );
    await work.run();
    await work.decide('d1', 'finish');
    const remarks = Object.fromEntries(work.board().remarks.map(({ title, entries }) => [title, entries]));
    assert.deepEqual(remarks['Left out of the result because of a conflict'], ['faq (in docs/guide.md)']);
    assert.deepEqual(remarks['Placeholders for you to fill in'], ['docs/guide.md:5: the price']);
    await work.apply();
    assert.match(work.read('docs/guide.md'), /3\nby guide.*\n4/);
  });

  it('shows evidence at the lines that really changed', async () => {
    const builder = ({ lane }) =>
      lane === 'guide' && [
        edit('middle', 'one\ntwo'),
        write('a "b".md', 'x\n'),
        submitBuild([
          { item: 'R1', path: 'docs/guide.md', line: 99 },
          { item: 'R2', path: 'docs/faq.md', line: 1 },
        ]),
      ];
    const { lanes } = await (await editing({}, { builder })).run();
    assert.deepEqual(
      lanes[0].items.map(({ locations }) => locations.map(({ line }) => line)),
      [[6], []],
    );
  });
});
