#!/usr/bin/env node
const { appendFileSync, existsSync, readFileSync } = require('node:fs');

const file = process.env.TALLY_FILE ?? 'tally.csv';
const [command, project, minutes] = process.argv.slice(2);

function fail(message) {
  console.error(`tally: ${message}`);
  process.exit(1);
}

if (command === 'add') {
  if (!/^\d+$/.test(minutes ?? '')) fail('minutes must be a whole number');
  appendFileSync(file, `${project},${minutes}\n`);
  console.log(`Added ${minutes} min to ${project}`);
} else if (command === 'report') {
  if (!existsSync(file)) fail('no entries yet');
  const totals = new Map();
  for (const row of readFileSync(file, 'utf8').trim().split('\n')) {
    const [name, spent] = row.split(',');
    totals.set(name, (totals.get(name) ?? 0) + Number(spent));
  }
  for (const [name, total] of totals) if (!project || name === project) console.log(`${name}: ${total} min`);
} else {
  fail('unknown command');
}
