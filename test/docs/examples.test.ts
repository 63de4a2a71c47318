import assert from 'node:assert/strict';
import { join } from 'node:path';
import { readFile } from '../support/folders';
import { project, repositoryRoot } from '../support/project';

const example = (mode) => readFile(join(repositoryRoot, 'docs', 'examples'), `${mode}.gauntlet.md`);

describe('the example plans', () => {
  it('loop runs to a win', async () => {
    const work = await project({ files: { 'plan.md': example('loop') } });
    const { code, json } = await work.cli('run', 'plan.md', '--json');
    assert.deepEqual([code, json().ending], [0, 'WON']);
  });
});
