#!/usr/bin/env node
const HELP = `Summarise each column of a CSV file. The first row names the columns.

Usage: csvsum [options] < FILE

Options:
  --columns A,B     Only these columns, in this order (default: all)
  --delimiter CHAR  What separates fields; "tab" for tabs (default: ,)
  --json            Print JSON instead of a table
  -h, --help        Show this help

Examples:
  csvsum < orders.csv
  csvsum --columns price,region < orders.csv
  csvsum --delimiter ';' --json < export.csv

Blank, NA, N/A and null count as missing. A column is a number or a date
(YYYY-MM-DD) if at least 3 in 4 of its values are; the rest are reported and
left out. Codes with leading zeros are text. Warnings go to standard error.

Exit codes: 0 summarised, 1 unreadable input, 2 wrong options.`;

const FLAGS = ['--columns', '--delimiter', '--json', '--help'];

class Failure extends Error {
  constructor(code, ...lines) {
    super(lines.join('\n  '));
    this.code = code;
  }
}

const count = (n, noun) => `${n.toLocaleString('en-US')} ${noun}${n === 1 ? '' : 's'}`;
const tidy = (n) => (Number.isInteger(n) ? n : Number(n.toPrecision(14)));
const brief = (n) => String(Math.abs(n) >= 1 ? Number(n.toFixed(2)) : Number(n.toPrecision(3)));
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff01-\uff60\p{Emoji_Presentation}]/u;
const width = (text) => [...text].reduce((n, c) => n + (WIDE.test(c) ? 2 : /\p{M}/u.test(c) ? 0 : 1), 0);

function show(text, most = 20) {
  const chars = [...text.replace(/\r?\n/g, '\\n').replace(/\p{Cc}/gu, ' ')];
  return chars.length > most ? `${chars.slice(0, most - 1).join('')}…` : chars.join('');
}

function distance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] === b[j] ? 0 : 1)));
    row = next;
  }
  return row.at(-1);
}

function suggest(word, choices) {
  const far = (choice) => distance(word.toLowerCase(), choice.toLowerCase());
  const [best] = choices.toSorted((a, b) => far(a) - far(b));
  return far(best) <= 2 ? ` Did you mean "${best}"?` : '';
}

function readOptions(args) {
  const options = { delimiter: ',' };
  while (args.length) {
    const [flag, inline] = args.shift().split(/=(.*)/s);
    if (flag === '--help' || flag === '-h') return { help: true };
    if (!flag.startsWith('-'))
      throw new Failure(2, `data is read from standard input. Try: csvsum < ${flag}`);
    if (!FLAGS.includes(flag))
      throw new Failure(2, `unknown option "${flag}".${suggest(flag, FLAGS)}`, 'See csvsum --help.');
    const value = flag === '--json' || (inline ?? args.shift());
    if (!value) throw new Failure(2, `${flag} needs a value.`, 'See csvsum --help.');
    options[flag.slice(2)] = value;
  }
  if (['tab', '\\t'].includes(options.delimiter)) options.delimiter = '\t';
  if (!/^[^"\r\n]$/.test(options.delimiter))
    throw new Failure(2, "--delimiter takes one character, such as ';', or the word tab.");
  return options;
}

function readRows(text, delimiter) {
  const rows = [];
  let [line, field, opened] = [1, '', 0];
  let row = { line, fields: [] };
  for (let i = 0; i < text.length; i++) {
    const c = text[i];
    if (c === '\n') line++;
    if (opened) {
      if (c !== '"') field += c;
      else if (text[i + 1] === '"') field += text[i++];
      else opened = 0;
    } else if (c === '"' && !field.trim()) opened = line;
    else if (c === delimiter || c === '\n') {
      row.fields.push(field.trim());
      field = '';
      if (c === delimiter) continue;
      if (row.fields.length > 1 || text[i - 1] !== '\n' && i > 0) rows.push(row);
      row = { line, fields: [] };
    } else field += c;
  }
  if (opened)
    throw new Failure(
      1,
      `line ${opened} opens a quote that is never closed:`,
      `  ${show(text.split('\n')[opened - 1], 70)}`,
      'Add the closing ", or remove the opening one.',
    );
  return rows;
}

const isMissing = (value) => /^(|na|n\/a|null)$/i.test(value);
const isNumber = (value) => /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value) && Number.isFinite(+value);
const isDate = (value) => /^\d{4}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);

function summarise(name, all, warnings) {
  const cells = all.filter(({ value }) => !isMissing(value));
  const counts = new Map();
  for (const { value } of cells) counts.set(value, (counts.get(value) ?? 0) + 1);
  const base = (type) => ({ name, type, missing: all.length - cells.length, distinct: counts.size });
  if (!cells.length) return base('empty');

  function mostly(test, noun) {
    const strays = cells.filter(({ value }) => !test(value));
    if (strays.length > cells.length / 4) return null;
    for (const { line, value } of strays)
      warnings.push(`line ${line}: ${show(name)} "${show(value)}" is not a ${noun}; left out of the figures`);
    return cells.map(({ value }) => value).filter(test);
  }

  const coded = cells.some(({ value }) => /^0\d+$/.test(value));
  const numbers = !coded && mostly(isNumber, 'number')?.map(Number).sort((a, b) => a - b);
  if (numbers) {
    const n = numbers.length;
    const mean = tidy(numbers.reduce((a, b) => a + b) / n);
    const median = tidy((numbers[(n - 1) >> 1] + numbers[n >> 1]) / 2);
    return { ...base('number'), min: numbers[0], max: numbers.at(-1), mean, median };
  }
  const dates = mostly(isDate, 'date')?.sort();
  if (dates) return { ...base('date'), min: dates[0], max: dates.at(-1) };
  const top = [...counts].sort((a, b) => b[1] - a[1]).slice(0, 3);
  const boolean = cells.every(({ value }) => /^(true|false|yes|no)$/i.test(value));
  return { ...base(boolean ? 'boolean' : 'text'), top: top.map(([value, count]) => ({ value, count })) };
}

function describe({ type, min, max, mean, median, top, distinct }) {
  if (type === 'empty') return '';
  if (type === 'date') return `${min} to ${max}`;
  if (type === 'number') return `${min} to ${max}, median ${brief(median)}, mean ${brief(mean)}`;
  const values = top.map(({ value, count }) => `${/[,"]/.test(value) ? `'${show(value)}'` : show(value)} (${count})`);
  return values.join(', ') + (distinct > top.length ? `, ${distinct - top.length} more` : '');
}

function table(columns) {
  const rows = [
    ['column', 'type', 'missing', 'distinct', 'values'],
    ...columns.map((c) => [show(c.name), c.type, String(c.missing), String(c.distinct), describe(c)]),
  ];
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => width(row[i]))));
  const pad = (cell, i) => {
    const gap = ' '.repeat(widths[i] - width(cell));
    return i === 2 || i === 3 ? gap + cell : cell + gap;
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

async function main() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) return console.log(HELP);
  let text = '';
  if (!process.stdin.isTTY) for await (const chunk of process.stdin.setEncoding('utf8')) text += chunk;
  if (!text.trim()) throw new Failure(1, 'the input is empty.', 'Give it a CSV with a header row: csvsum < FILE');

  const [header, ...rows] = readRows(`${text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')}\n`, options.delimiter);
  const names = header.fields.map((name, i) => name || `(column ${i + 1})`);
  const warnings = [];
  const other = names.length === 1 && [...',;\t|'].find((c) => c !== options.delimiter && names[0].includes(c));
  if (other)
    warnings.push(`only one column was found. Try --delimiter ${other === '\t' ? 'tab' : `'${other}'`}`);
  for (const { line, fields } of rows) {
    if (fields.length === names.length) continue;
    const done = fields.length < names.length ? 'the rest count as missing' : 'the surplus is ignored';
    warnings.push(`line ${line}: ${count(fields.length, 'field')} instead of ${names.length}; ${done}`);
  }

  const picked = options.columns?.split(',').map((part) => {
    const name = part.trim();
    if (names.includes(name)) return names.indexOf(name);
    throw new Failure(2, `no column "${name}".${suggest(name, names)}`, `The columns are: ${names.join(', ')}`);
  });
  const columns = (picked ?? [...names.keys()]).map((i) =>
    summarise(names[i], rows.map(({ line, fields }) => ({ line, value: fields[i] ?? '' })), warnings),
  );

  if (options.json) return console.log(JSON.stringify({ rows: rows.length, columns, warnings }, null, 2));
  console.log(`${count(rows.length, 'row')}, ${count(names.length, 'column')}\n\n${table(columns)}`);
  if (warnings.length) console.error();
  for (const warning of warnings.slice(0, 10)) console.error(`warning: ${warning}`);
  if (warnings.length > 10) console.error(`and ${warnings.length - 10} more; --json lists them all`);
}

main().catch((error) => {
  if (!(error instanceof Failure)) throw error;
  console.error(`csvsum: ${error.message}`);
  process.exitCode = error.code;
});
