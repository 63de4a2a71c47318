// Installed with 2.0.0 as `larder-migrate`.
const fs = require('node:fs');

const args = process.argv.slice(2);
const file = args.find((arg) => !arg.startsWith('--'));
function fail(message) {
  console.error(`larder-migrate: ${message}`);
  process.exit(1);
}

if (!file) fail('name a store file');
const text = fs.readFileSync(file, 'utf8');
if (text.startsWith('#larder 2')) fail(`${file} is already version 2`);

const all = Object.entries(JSON.parse(text));
const rows = all
  .map(([k, { v, e }]) => ({ k, v, e: e ? e * 1000 : null }))
  .filter((row) => row.e === null || row.e > Date.now());
console.log(`${all.length} entries: ${rows.length} kept, ${all.length - rows.length} expired`);

if (args.includes('--write')) {
  fs.copyFileSync(file, `${file}.v1`);
  fs.writeFileSync(file, ['#larder 2', ...rows.map((row) => JSON.stringify(row))].join('\n') + '\n');
  console.log(`converted ${file}; original saved as ${file}.v1`);
} else {
  console.log('nothing written');
}
