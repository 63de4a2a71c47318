import { parse } from './parse.js';

// Prints the milliseconds that parsing takes, on a new export of made-up orders for each pass.

const words = ['blue enamel mug', 'linen apron', 'Zürich', 'cast iron pan, 28 cm', 'the "big" whisk', 'gift\nwrap'];
const quoted = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
const row = (id) => [id, '2031-04-17T09:30:00Z', words[id % 6], `customer-${id * 7}@example.com`, id % 97, words[id % 3]];

let total = 0;
for (let pass = 0; pass < 30; pass++) {
  const rows = Array.from({ length: 2000 }, (_, index) => row(pass * 2000 + index).map(String));
  const text = rows.map((fields) => fields.map(quoted).join(',')).join('\n');
  const start = performance.now();
  const parsed = JSON.stringify(parse(text).filter((_, index) => index % 100 === pass));
  total += performance.now() - start;
  if (parsed !== JSON.stringify(rows.filter((_, index) => index % 100 === pass))) throw new Error('A wrong result.');
}
console.log(total.toFixed(2));
