import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { planFolder, savePlan } from '../../src/workspace/plan-location';
import { readFile, temporaryFolder } from '../support/folders';

const fallback = '.claude/gauntlet-loop/plans';

describe('where a plan is saved', () => {
  const cases = [
    ['', fallback],
    ['Source is in `src/`, and docs in `docs/`.', fallback],
    ['Put all generated files in `ai-output/`.', 'ai-output'],
    ['Outputs go to `work/`: reports in `work/reports/`, plans in `work/plans/`.', 'work/plans'],
    ['## Output\n\nUse `.scratch/`.\n\n- `reports/`\n- `plans/`\n\n## Code\n\n`tools/`', '.scratch/plans'],
    ['Artifacts go in agent/:\n\n- `agent/research/`\n- `agent/misc/`', 'agent/misc'],
    ['Write outputs to `notes/`, never to `private/`.', 'notes'],
    ['Never write output to `private/`.', fallback],
    ['Build output is in `dist/`.', fallback],
    ['Save outputs in `src/generated/` or `./`.', fallback],
    ['Save outputs in `../elsewhere/` or `/tmp/out/`.', fallback],
  ];
  for (const [instructions, expected] of cases) {
    it(`${JSON.stringify(instructions)} leads to ${expected}`, () => {
      for (const name of ['CLAUDE.md', 'AGENTS.md']) {
        const folder = temporaryFolder({ [name]: instructions });
        assert.equal(relative(folder, planFolder(folder)), expected);
      }
    });
  }

  it('takes a plans subfolder that exists', () => {
    const folder = temporaryFolder({ 'CLAUDE.md': 'Outputs go to `work/`.', 'work/plans/a.md': '' });
    assert.equal(planFolder(folder), join(folder, 'work', 'plans'));
  });

  it('falls back to the home folder when the project has no room for it', () => {
    assert.equal(
      planFolder(temporaryFolder({ '.claude': 'a file' })),
      join(homedir(), '.claude', 'gauntlet-loop', 'runs'),
    );
  });

  it('is owner-only, and overwrites nothing', () => {
    const folder = temporaryFolder();
    const paths = ['one', 'two'].map((text) => savePlan(folder, '../A title?', text).path);
    assert.deepEqual(
      paths.map((path) => readFile('/', path)),
      ['one', 'two'],
    );
    assert.match(
      relative(folder, paths[1]),
      /^\.claude\/gauntlet-loop\/plans\/[\d-]+-a-title-2\.gauntlet\.md$/,
    );
    assert.equal(statSync(paths[0]).mode & 0o777, 0o600);
  });
});
