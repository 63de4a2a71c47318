const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function duration(value, name) {
  if (typeof value === 'number' && value >= 0) return value;
  const match = typeof value === 'string' && /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(value);
  if (!match) throw new TypeError(`${name} must be milliseconds or a string like "30s", got ${String(value)}`);
  return Number(match[1]) * UNITS[match[2]];
}

export function createCache({ max = 500, weigh = () => 1, ttl = Infinity, stale = 0, onDrop, now = Date.now } = {}) {
  if (!(max > 0)) throw new RangeError('max must be greater than 0');
  const defaultTtl = duration(ttl, 'ttl');
  const grace = duration(stale, 'stale');
  const entries = new Map(); // Least recently used first.
  const pending = new Map();
  let total = 0;

  function drop(key, reason) {
    const entry = entries.get(key);
    if (!entry) return false;
    entries.delete(key);
    total -= entry.weight;
    onDrop?.(key, entry.value, reason);
    return true;
  }

  function find(key) {
    const entry = entries.get(key);
    if (entry && now() >= entry.expires + grace) {
      drop(key, 'expired');
      return undefined;
    }
    return entry;
  }

  function touch(key, entry) {
    entries.delete(key);
    entries.set(key, entry);
    return entry.value;
  }

  const fresh = (entry) => entry !== undefined && now() < entry.expires;
  const lifetime = (options) => (options?.ttl === undefined ? defaultTtl : duration(options.ttl, 'ttl'));

  function store(key, value, life) {
    if (value === undefined) return false;
    const weight = weigh(value, key);
    if (!Number.isFinite(weight) || weight <= 0) throw new RangeError('weigh must return a positive number');
    drop(key, 'replaced');
    if (weight > max) return false;
    entries.set(key, { value, weight, expires: now() + life });
    total += weight;
    for (const oldest of entries.keys()) {
      if (total <= max) break;
      drop(oldest, 'evicted');
    }
    return true;
  }

  function start(key, loader, life) {
    if (pending.has(key)) return pending.get(key);
    const job = Promise.resolve()
      .then(() => loader(key))
      .then((value) => {
        // A set or delete in the meantime wins.
        if (pending.get(key) === job) store(key, value, life);
        return value;
      })
      .finally(() => {
        if (pending.get(key) === job) pending.delete(key);
      });
    pending.set(key, job);
    return job;
  }

  return {
    get(key) {
      const entry = find(key);
      return fresh(entry) ? touch(key, entry) : undefined;
    },

    set(key, value, options) {
      const life = lifetime(options);
      pending.delete(key);
      return store(key, value, life);
    },

    async load(key, loader, options) {
      const life = lifetime(options);
      const entry = find(key);
      if (!entry) return start(key, loader, life);
      if (!fresh(entry)) start(key, loader, life).catch(() => {});
      return touch(key, entry);
    },

    delete(key) {
      pending.delete(key);
      return drop(key, 'deleted');
    },

    prune() {
      let count = 0;
      for (const key of [...entries.keys()]) if (!find(key)) count++;
      return count;
    },

    get size() {
      return entries.size;
    },
  };
}
