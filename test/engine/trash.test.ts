import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventfulProject, kindsOfRun } from '../support/eventful';
import { temporaryFolder, writeFiles } from '../support/folders';
import { project } from '../support/project';
import { builtText, stubbornCritic } from '../support/scripts';

const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder).sort() : []);
const leftOver = ({ paths }) => [paths().copies, paths().homes, paths().trash].flatMap(namesIn);

describe('the copies that a run is done with', () => {
  for (const kind of kindsOfRun)
    it(`are gone when a ${kind} has ended, and its result can still be applied`, async () => {
      const work = await eventfulProject(kind);
      assert.equal((await work.cli('run', 'plan.md')).code, 0);
      assert.deepEqual(leftOver(work), []);
      assert.equal((await work.cli('apply')).code, 0);
    });

  it("include a contest's drafts once the knockout is over, and a draft can still be opened", async () => {
    const work = await eventfulProject('contest');
    const { script } = work.standIn;
    const seen = {};
    work.standIn.script = {
      ...script,
      panelist(request) {
        seen[request.lane] ??= [work.paths().copies, work.paths().homes].map(namesIn);
        return script.panelist(request);
      },
    };
    await work.run();
    const drafts = (lane) => seen[lane].flat().filter((name) => name.startsWith('draft-'));
    assert.ok(drafts('match-1').includes('draft-3.scratch'));
    assert.deepEqual(drafts('panel-1'), []);
    const opened = (await work.cli('open', 'draft-3')).stdout.trim();
    assert.ok(existsSync(join(opened, 'docs/guide.md')));
  });

  it('stay while a decision waits, and go when the answer ends the run', async () => {
    const work = await project({ script: { critic: stubbornCritic } });
    const { decisions } = await work.run();
    assert.deepEqual(leftOver(work), ['faq', 'guide']);
    await work.cli('decide', decisions[0].id, 'finish');
    assert.deepEqual(leftOver(work), []);
    await work.apply();
    assert.equal(work.read('docs/guide.md'), builtText('guide', 1));
  });

  it('go at the next chance if a kill left them in the trash, and no link in them is followed', async () => {
    const [work, outside] = [await project(), temporaryFolder({ 'inner/kept.txt': 'x' })];
    await work.cli('run', 'plan.md');
    writeFiles(work.paths().trash, {
      'left/a/b.txt': 'x',
      'left/link': { link: outside },
      link: { link: outside },
    });
    await work.cli('apply');
    assert.deepEqual([leftOver(work), namesIn(join(outside, 'inner'))], [[], ['kept.txt']]);
  });
});
