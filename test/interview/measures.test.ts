import assert from 'node:assert/strict';
import { interviewing } from '../support/interview';
import { project } from '../support/project';
import { call } from '../support/scripts';

const parse = {
  name: 'parse',
  run: 'node bench.js',
  against: 'node bench.js',
  target: null,
  better: 'lower',
  by: '10%',
  value: 'time',
  build: null,
};

async function asking(request, measures = [parse], needs_panel = false) {
  const planner = ({ tools }) =>
    tools.includes('submit_measures') &&
    call('submit_measures', { title: 'A faster parser', deliverable: ['parse.js'], measures, needs_panel });
  const files = { 'parse.js': 'slow', 'bench.js': 'bench', 'bench.json': '{"quickest": 41}' };
  const user = interviewing('loop', await project({ files, script: { planner } }));
  await user.answer({ request });
  return user;
}

describe('The wizard, asked for something faster, smaller or cheaper,', () => {
  it('proposes measures, and writes a plan with no reference and no panel', async () => {
    const user = await asking('Make the parser faster');
    assert.equal(user.view().step, 'measures');
    const { step, error, steps } = await user.answer({}, 'proceed');
    assert.deepEqual([step, error], ['playback', null]);
    assert.deepEqual(
      steps.map(({ id }) => id),
      ['deliverable', 'measures', 'cap', 'launch', 'commands', 'playback'],
    );
    const { reference, deliverable, slices } = user.plan();
    assert.deepEqual(
      [reference, deliverable, slices.flatMap(({ items }) => items.map(({ measure }) => measure))],
      [null, ['parse.js'], ['parse']],
    );
    assert.match(
      JSON.stringify(user.view().page.parts),
      /parse: The time of `node bench.js` is at least 10% lower/,
    );
  });

  it('marks a measure that is not valid, and keeps one written by hand when asked again', async () => {
    const user = await asking('Make the parser faster');
    const { invalid, error } = await user.answer({ measures: 'size: {run: wc -c parse.js, target: 5}' });
    assert.deepEqual([invalid, /with its unit/.test(error)], ['measures', true]);
    assert.match((await user.answer({}, 'propose')).answers.values.measures, /^size:/);
  });

  it('adds the measures to a rubric, after its aspects, if a panel is wanted too', async () => {
    const user = await asking('A smaller docs/guide.md as good as refs/model-guide.md', [parse], true);
    assert.equal((await user.answer({}, 'proceed')).error, null);
    const { aspects, slices } = user.plan();
    assert.deepEqual(
      [slices.length, aspects.at(-1).items, aspects.at(-1).after],
      [4, ['M1'], ['guide', 'faq']],
    );
  });

  it('goes on to the reference if no number is meant', async () => {
    const user = await asking('Use a smaller font', []);
    assert.equal((await user.answer()).step, 'reference');
  });

  it('shows the planner a reference of figures', async () => {
    const user = await asking('A parser as good as bench.json');
    assert.match(user.standIn.requests[0].files['.gauntlet-reference/bench.json'], /quickest/);
    await user.answer({}, 'proceed');
    assert.equal(user.plan().reference, 'bench.json');
  });
});
