import assert from 'node:assert/strict';
import { project } from '../../support/project';
import {
  call,
  contestPlan,
  defect,
  matchVerdict,
  planText,
  prefersReference,
  submitCritique,
  usualScore,
} from '../../support/scripts';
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

  it('of a contest are as in their snapshots', async () => {
    const withGaps = (request, score) => {
      const { input } = matchVerdict(request, score);
      const gap = (side) => ({
        ...input.gaps[0],
        side,
        problem: 'The other version has a table of options.',
      });
      return call('submit_verdict', { ...input, reasoning: 'On balance.', gaps: ['A', 'B'].map(gap) });
    };
    const panelist = (request) =>
      request.lane === 'match-1'
        ? withGaps(request, usualScore)
        : request.step === 'panel-1/1/panelist' && prefersReference(request);
    const { run, standIn } = await project({
      script: { panelist },
      plan: contestPlan({ more: '', keys: { audience: 'New users of a tool.' } }),
    });
    await run();
    assertSnapshots(__dirname, {
      'contest-planner': standIn.of('plan/1/planner')[0],
      'contest-draft': standIn.of('draft-2/1/builder')[0],
      'contest-match': standIn.requests.find(
        ({ lane, files }) => lane === 'match-1' && files['A/document.md'].includes('draft-1'),
      ),
      'contest-builder': standIn.of('guide/1/builder')[0],
      'contest-critic': standIn.of('integration/1/critic')[0],
    });
  });

  it("withhold the reference's name from the task, but not the same letters inside another word", () => {
    const text = planText({ keys: { reference: 'ms' } }).replace(
      'Rewrite the guide',
      'Parse items as ms does, and rewrite the guide',
    );
    assert.match(new Table({ text }).told('guide', 'builder'), /Parse items as \[withheld\] does/);
  });
});
