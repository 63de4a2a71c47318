import assert from 'node:assert/strict';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { builds } from '../../src/demo/drafts';
import { copySample } from '../../src/demo/sample';
import { readFile, temporaryFolder } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { repositoryRoot } from '../support/project';
import { blocksIn, example, followTutorial } from '../support/tutorial';

function demoProject() {
  const folder = copySample();
  afterThisTest(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('the tutorial', function () {
  this.timeout(180_000);

  it('prints what it shows, and changes the folder only between Apply and Undo', async () => {
    const programs = temporaryFolder({
      gauntlet: '#!/bin/sh\nexec node "$(dirname "$0")/cli.js" "$@"\n',
      'cli.js': { link: join(repositoryRoot, 'dist', 'cli.js') },
    });
    chmodSync(join(programs, 'gauntlet'), 0o755);
    await followTutorial(programs, repositoryRoot);
  });

  it("has the demo's project, with a budget", () => {
    const demo = demoProject();
    for (const path of ['README.md', 'tally.js', 'reference/README.md', 'plan.gauntlet.md']) {
      const own = readFile(join(repositoryRoot, example), path);
      assert.equal(own.replace('budget_usd: 5\n', ''), readFile(demo, path), path);
    }
  });
});

describe("the README's before and after", () => {
  it("are the demo's README, and the start of its last build", () => {
    const [before, after] = blocksIn('README.md').filter(({ lang }) => lang === 'markdown');
    assert.equal(`${before.value}\n`, readFile(demoProject(), 'README.md'));
    assert.equal(builds.readme.at(-1).files['README.md'].slice(0, after.value.length), after.value);
  });
});

describe('the plan in docs/plan-file.md', () => {
  it('is the example that it links to', () => {
    const [{ value }] = blocksIn('docs/plan-file.md');
    assert.equal(`${value}\n`, readFile(repositoryRoot, 'docs/examples/loop.gauntlet.md'));
  });
});
