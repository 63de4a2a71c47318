// larder 2.0.0
const fs = require('node:fs');

const HEADER = '#larder 2';

function check(key) {
  if (typeof key !== 'string') throw new TypeError(`larder: key must be a string, got ${typeof key}`);
}

exports.open = function open(file, { ttl = Infinity, maxEntries = 10000 } = {}) {
  const data = new Map();
  let pending = [];
  let timer;

  if (!fs.existsSync(file)) fs.writeFileSync(file, HEADER + '\n');
  const [head, ...lines] = fs.readFileSync(file, 'utf8').trimEnd().split('\n');
  if (head !== HEADER) throw new Error(`larder: ${file} is not a version 2 store`);
  for (const line of lines) apply(JSON.parse(line));

  function apply(row) {
    data.delete(row.k);
    if (!row.gone) data.set(row.k, row);
    if (data.size > maxEntries) data.delete(data.keys().next().value);
  }
  function flush() {
    clearTimeout(timer);
    timer = undefined;
    fs.appendFileSync(file, pending.join(''));
    pending = [];
  }
  function record(row) {
    apply(row);
    pending.push(JSON.stringify(row) + '\n');
    timer ??= setTimeout(flush, 250).unref();
  }

  return {
    get(key) {
      check(key);
      const row = data.get(key);
      return row && (row.e === null || row.e > Date.now()) ? row.v : undefined;
    },
    set(key, value, options = {}) {
      check(key);
      const life = options.ttl ?? ttl;
      record({ k: key, v: value, e: life === Infinity ? null : Date.now() + life });
    },
    delete(key) {
      check(key);
      record({ k: key, gone: true });
    },
    flush,
    close: flush,
  };
};
