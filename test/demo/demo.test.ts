import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { demoSettings, scriptedProvider } from '../../src/demo/provider';
import { copySample, samplePlanPath } from '../../src/demo/sample';
import { createRun } from '../../src/engine/launch/create';
import { preflight } from '../../src/engine/launch/preflight';
import { afterThisTest } from '../support/hooks';
import { project } from '../support/project';

describe('the demo', () => {
  const endings = {
    'keep-going': 'WON',
    'new-angle': 'WON',
    'adjust-rubric': 'WON',
    accept: 'ACCEPTED GAPS',
    finish: 'FINISHED',
  };
  for (const [choice, ending] of Object.entries(endings)) {
    it(`stalls once, and after ${choice} ends as ${ending}`, async () => {
      const folder = copySample();
      afterThisTest(() => rmSync(folder, { recursive: true }));
      const work = await project({ folder });
      await createRun(
        work.store,
        await preflight(work.store, { folder, planPath: samplePlanPath, settings: demoSettings }),
      );
      const options = { provider: scriptedProvider(0) };
      const { decisions, pauseReason } = await work.resume(options);
      assert.deepEqual([pauseReason, decisions.map(({ item }) => item)], [null, ['R3']]);
      await work.decide('d1', choice, 'A note.');
      const board = await work.resume(options);
      assert.deepEqual(
        [board.ending, board.scripted, board.cost.usd, work.standIn.requests],
        [ending, true, 0, []],
      );
      if (ending !== 'WON') return;

      assert.deepEqual(
        board.builds.map(({ id }) => id),
        ['draft-1', 'draft-2', 'draft-3', 'merge-1'],
      );
      assert.equal(board.baseline.result, 'better');
      await work.apply();
      const examples = [...work.read('README.md').matchAll(/^\$ (.*)\n(.*)$/gm)];
      assert.equal(examples.length, 4);
      for (const [, command, output] of examples)
        assert.equal(execFileSync('sh', ['-c', command], { cwd: folder, encoding: 'utf8' }).trim(), output);
    });
  }
});
