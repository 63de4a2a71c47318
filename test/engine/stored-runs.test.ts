import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { modes } from '../../src/registry';
import { eventfulProject } from '../support/eventful';
import { temporaryFolder } from '../support/folders';
import { publicPart, storedRuns, unpack } from '../support/stored-runs';

/** These files are what users have on disk. If one fails, mend the code or migrate the run, and never the file. */
describe('a run that an earlier version stored', () => {
  const names = readdirSync(storedRuns);
  const modeOf = (name) => /(\w+)\.zip$/.exec(name)[1];

  it('exists for each mode', () => {
    assert.deepEqual(
      modes.filter(({ id }) => !names.map(modeOf).includes(id)),
      [],
    );
  });

  for (const name of names) {
    it(`opens whole, resumes without asking anything twice, and applies: ${name}`, async () => {
      const work = await eventfulProject(modeOf(name), { folder: temporaryFolder() });
      rmSync(join(work.folder, 'plan.md'), { force: true });
      const { paused, ending, requests, files } = await unpack(name, work);
      assert.deepEqual(publicPart(work.board()), paused);

      const board = await work.resume({ budget: { requests: 999 } });
      assert.deepEqual(
        [board.ending, paused.cost.requests + work.standIn.requests.length],
        [ending, requests],
      );
      await work.apply();
      for (const [path, text] of Object.entries(files)) assert.equal(work.read(path), text);
    });
  }
});
