// larder 1.9.2
const fs = require('node:fs');

module.exports = function larder(file, { ttl = 0, max = 0 } = {}) {
  let data = {};
  try {
    data = JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    // Missing or unreadable: start again.
  }
  const save = () => fs.writeFileSync(file, JSON.stringify(data));
  const norm = (key) => String(key).toLowerCase();
  const now = () => Math.floor(Date.now() / 1000);

  return {
    get(key) {
      const entry = data[norm(key)];
      return entry && (!entry.e || entry.e > now()) ? entry.v : null;
    },
    set(key, value, life = ttl) {
      data[norm(key)] = { v: value, e: life ? now() + life : 0 };
      const keys = Object.keys(data);
      if (max && keys.length > max) delete data[keys[0]];
      save();
    },
    del(key) {
      delete data[norm(key)];
      save();
    },
  };
};
