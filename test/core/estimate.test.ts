import assert from 'node:assert/strict';
import { estimate } from '../../src/core/run/estimate';

const calls = [
  { role: 'builder', builds: true, few: 2, many: 6 },
  { role: 'critic', builds: false, few: 2, many: 6 },
];

describe('an estimate', () => {
  for (const [name, costOf, usd] of [
    ['leaves room above the most calls', () => 1, { low: 4, high: 18 }],
    ['is never a budget of nothing', () => 0, { low: 1, high: 1 }],
    ['has no dollars if one price is unknown', (role) => (role === 'critic' ? null : 1), null],
  ]) {
    it(name, () => assert.deepEqual(estimate(calls, 4000, costOf), { usd, requests: { low: 20, high: 60 } }));
  }
});
