import assert from 'node:assert/strict';
import { project } from '../../support/project';
import { defect, planText, prefersReference, submitCritique } from '../../support/scripts';
import { assertSnapshots } from '../../support/snapshots';
import { Table } from './table';

describe('the prompts', () => {
  it('are as in their snapshots', async () => {
    const script = {
      critic: ({ step }) =>
        step === 'guide/1/critic' && submitCritique(defect('R2', 'docs/guide.md', '--json has no example.')),
      panelist: (request) => request.step === 'panel-1/1/panelist' && prefersReference(request),
    };
    const { run, standIn } = await project({
      script,
      plan: { keys: { audience: 'New users of a tool.' } },
      files: { 'AGENTS.md': 'Use British spelling.' },
    });
    await run();
    const requests = {
      builder: standIn.of('guide/3/builder')[0],
      critic: standIn.of('guide/3/critic')[0],
      integrator: standIn.of('integration/1/integrator')[0],
      'merge-critic': standIn.of('integration/1/critic')[0],
      panelist: standIn.requests.findLast(
        ({ lane, files }) => lane === 'panel-2' && files['A/document.md'].includes('quokka'),
      ),
    };
    assertSnapshots(__dirname, requests);
  });

  it("withhold the reference's name from the task, but not the same letters inside another word", () => {
    const text = planText({ keys: { reference: 'ms' } }).replace(
      'Rewrite the guide',
      'Parse items as ms does, and rewrite the guide',
    );
    assert.match(new Table({ text }).told('guide', 'builder'), /Parse items as \[withheld\] does/);
  });
});
