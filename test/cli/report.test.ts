import assert from 'node:assert/strict';
import { project } from '../support/project';
import { defect, prefersReference, submitCritique } from '../support/scripts';

describe('gauntlet report', () => {
  it('has the outcome, the grid, the verdicts with their reasons, and the cost', async () => {
    const names = { 'guide/1/critic': 'R1', 'guide/2/critic': 'R2' };
    const script = {
      critic: ({ step }) => names[step] && submitCritique(defect(names[step], 'docs/guide.md')),
      panelist: (request) => request.step === 'panel-3/1/panelist' && prefersReference(request),
    };
    const { run, cli } = await project({ script });
    await run();
    const { code, stdout } = await cli('report');
    assert.equal(code, 0);
    assert.match(stdout, /^# User guide\n\n\*\*WON\.\*\* A blind panel/);
    assert.match(
      stdout,
      /\| R2 Every option.* \| closed \| regressed \| closed \| closed \|\n\| Defects \| 1 \| 1 \| 0 \|/,
    );
    assert.match(
      stdout,
      /\*\*Vote 1: prefers the reference\.\*\* \(The build was side [AB]\.\) Scripted reasoning\.\n\n- R3 at docs\/guide\.md:1/,
    );
    assert.match(stdout, /\| panelist \| 9 \| \\\$0\.\d\d \|/);
  });
});
