import assert from 'node:assert/strict';
import test from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { createCache } from './index.js';

test('evicts the least recently used', () => {
  const cache = createCache({ max: 2 });
  cache.set('a', 1);
  cache.set('b', 2);
  cache.get('a');
  cache.set('c', 3);
  assert.deepEqual([cache.get('a'), cache.get('b')], [1, undefined]);
});

test('shares one load', async () => {
  const cache = createCache();
  let calls = 0;
  const loader = async () => ++calls;
  assert.deepEqual(await Promise.all([cache.load('a', loader), cache.load('a', loader)]), [1, 1]);
});

test('serves stale while refreshing', async () => {
  let time = 0;
  const cache = createCache({ ttl: '1s', stale: '1m', now: () => time });
  cache.set('a', 'old');
  time = 1000;
  assert.equal(await cache.load('a', () => 'new'), 'old');
  await tick();
  assert.equal(cache.get('a'), 'new');
});

test('prunes', () => {
  let time = 0;
  const cache = createCache({ ttl: 10, now: () => time });
  cache.set('a', 1);
  time = 10;
  assert.deepEqual([cache.size, cache.prune(), cache.size], [1, 1, 0]);
});
