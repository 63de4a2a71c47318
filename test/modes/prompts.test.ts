import { join } from 'node:path';
import { projectIn } from '../support/modes';
import { assertSnapshots } from '../support/snapshots';

const steps = {
  review: { critic: 'combined/1/critic', fixer: 'fix/1/fixer', 'fix-critic': 'recheck/1/critic' },
  self: { builder: 'work/2/builder', grader: 'grading/1/grader' },
  polish: { critic: 'trend-scout/2/critic', grouper: 'grouping/1/grouper', fixer: 'fix/1/fixer' },
  agree: { builder: 'build/2/builder', auditor: 'adopter/1/auditor', verifier: 'verification/1/verifier' },
};

describe('the prompts of the mode', () => {
  for (const [mode, named] of Object.entries(steps)) {
    it(`${mode} are as in their snapshots`, async () => {
      const { run, standIn } = await projectIn(mode);
      await run();
      const requests = Object.entries(named).map(([name, step]) => [name, standIn.of(step)[0]]);
      assertSnapshots(join(__dirname, mode), Object.fromEntries(requests));
    });
  }
});
