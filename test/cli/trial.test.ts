import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readFile, temporaryFolder } from '../support/folders';
import { refusals } from '../modes/paper';
import { project, repositoryRoot } from '../support/project';
import { builder, call, planText, referenceText, stubbornCritic, usualScore } from '../support/scripts';

describe('npm run trial', () => {
  it('has a plan that can be read in each task', () => {
    const tasks = readdirSync(join(repositoryRoot, 'trials'));
    assert.deepEqual(
      tasks.map((task) => refusals(readFile(repositoryRoot, `trials/${task}/plan.md`))),
      Array(7).fill(''),
    );
  });

  it('judges each strategy against a plain pass, blind and without the rubric, and pays for nothing twice [long]', async () => {
    const script = {
      builder: (request) =>
        request.lane === 'plain' && builder({ ...request, turn: request.turn, lane: 'draft-1' }),
      critic: stubbornCritic,
      judge({ files }) {
        const [a, b] = ['A', 'B'].map((side) => usualScore(files[`${side}/files/docs/guide.md`]));
        return call('submit_preference', { reasoning: 'Scripted.', choice: a > b ? 'A' : 'B' });
      },
    };
    const { standIn, environment } = await project({ script });
    const tasks = temporaryFolder({
      'docs/plan.md': planText({ keys: { reference: '../reference/guide.md' } }),
      'docs/reference/guide.md': referenceText,
      'docs/workspace/docs/guide.md': 'Old.\n',
    });
    const args = ['--import', 'tsx', 'scripts/trial/main.ts', '--tasks', tasks, '--out', temporaryFolder()];
    const trial = () =>
      promisify(execFile)(process.execPath, args, { cwd: repositoryRoot, env: environment() });

    const { stdout } = await trial();
    assert.match(stdout, /^\| docs \| plain \| +\| +\| [\d,]+ \(1\.0×\) \| .* \| 2 \| 10 words \|/m);
    assert.match(
      stdout,
      /^\| docs \| classic \| classic, in both orders \|.*\| FINISHED, before any panel \|$/m,
    );
    assert.match(
      stdout,
      /^\| docs \| contest \| contest, in both orders \| contest, in both orders \|.*\| WON \|$/m,
    );
    const judged = standIn.requests.filter(({ role }) => role === 'judge');
    assert.deepEqual(
      judged.map(({ text }) => [/wombat/.test(text), /first screen|quokka|contest|classic/.test(text)]),
      Array(6).fill([true, false]),
    );

    const requests = standIn.requests.length;
    assert.deepEqual(
      [(await trial()).stdout, standIn.requests.length, standIn.faults],
      [stdout, requests, []],
    );
  }).timeout(120_000);
});
