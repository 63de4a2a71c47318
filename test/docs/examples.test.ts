import assert from 'node:assert/strict';
import { join } from 'node:path';
import { modes } from '../../src/registry';
import { refusals } from '../modes/paper';
import { readFile, writeFiles } from '../support/folders';
import { projectIn } from '../support/modes';
import { project, repositoryRoot } from '../support/project';

const example = (mode) => readFile(join(repositoryRoot, 'docs', 'examples'), `${mode}.gauntlet.md`);

describe('the example plans', () => {
  for (const { id } of modes) it(`${id} has no mistake`, () => assert.equal(refusals(example(id)), ''));

  it('loop runs to a win', async () => {
    const work = await project({ files: { 'plan.md': example('loop') } });
    const { code, json } = await work.cli('run', 'plan.md', '--json');
    assert.deepEqual([code, json().ending], [0, 'WON']);
  });

  for (const [mode, ending] of Object.entries({
    review: 'READY',
    agree: 'AGREED',
    self: 'DONE',
    polish: 'PASSED',
  })) {
    it(`${mode} runs to ${ending} [long]`, async () => {
      const work = await projectIn(mode);
      writeFiles(work.folder, { 'plan.md': example(mode) });
      const { code, json } = await work.cli('run', 'plan.md', '--json');
      assert.deepEqual([code, json().ending], [0, ending]);
    });
  }
});
