import assert from 'node:assert/strict';
import { modes } from '../../src/registry';
import { random } from '../support/random';
import { disturbed, undisturbed } from '../support/soak';

describe('a run with kills and API faults', () => {
  for (const [seed, { id }] of modes.entries()) {
    const mark = id === 'loop' ? '' : ' [long]';
    it(`ends like an undisturbed ${id}, asks for no stored reply twice, and leaves no process${mark}`, async () => {
      const { kills } = await disturbed(id, await undisturbed(id), random(seed + 1), 4);
      assert.ok(kills > 0);
    }).timeout(180_000);
  }
});
