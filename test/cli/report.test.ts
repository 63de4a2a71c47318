import assert from 'node:assert/strict';
import { project } from '../support/project';
import { builtText, defect, prefersReference, submitBuild, submitCritique, write } from '../support/scripts';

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
    assert.match(stdout, /\| R3 Each common.* \| closed \| sent back, then closed \| closed \|/);
  });

  it('points at lines of the delivered build, where a later round has moved them', async () => {
    const script = {
      builder: ({ step, turn }) =>
        step === 'guide/2/builder' &&
        [
          write('docs/guide.md', `New.\nLines.\n${builtText('guide', 1)}`),
          submitBuild([{ item: 'R2', path: 'docs/guide.md', line: 1 }]),
        ][turn],
      critic: ({ step }) => step === 'guide/1/critic' && submitCritique(defect('R2', 'docs/guide.md')),
    };
    const { run, cli } = await project({ script });
    await run();
    assert.match((await cli('report')).stdout, /^- R1: .*\[docs\/guide\.md:5\]\(<docs\/guide\.md#L5>\)$/m);
  });
});
