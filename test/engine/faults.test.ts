import assert from 'node:assert/strict';
import { kindsOfRun } from '../support/eventful';
import { random } from '../support/random';
import { disturbed, undisturbed } from '../support/soak';

describe('a run with kills, power cuts and API faults', () => {
  for (const [seed, id] of kindsOfRun.entries()) {
    const mark = id === 'loop' ? '' : ' [long]';
    it(`ends like an undisturbed ${id}, asks for no stored reply twice, and leaves no process${mark}`, async () => {
      const { run } = await disturbed(id, await undisturbed(id), random(seed + 1), 3);
      assert.ok(run > 0);
    }).timeout(180_000);
  }
});
