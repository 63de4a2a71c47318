import assert from 'node:assert/strict';
import { Memory } from '../../src/storage/memory';
import { temporaryFolder } from '../support/folders';

describe('what is kept between plans', () => {
  for (const damaged of ['', '["Cut sho', '{}']) {
    it(`starts anew from the damaged file ${JSON.stringify(damaged)}`, () => {
      const memory = new Memory(temporaryFolder({ 'trade-offs.json': damaged }));
      memory.addTradeOffs(['No retries.', 'No retries.']);
      assert.deepEqual(memory.tradeOffs, ['No retries.']);
    });
  }
});
