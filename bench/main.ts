import { cleanUp, cleanUpAll } from '../test/support/hooks';
import { activation } from './activation';
import { cache } from './cache';
import { criticalPath } from './critical-path';
import { falseWins } from './false-wins';
import { journal } from './journal';
import { largeRepository } from './large-repository';
import { measures } from './measures';
import { memory } from './memory';
import { prompts } from './prompts';
import { scale } from './scale';
import { turn } from './turn';

/** `npm run bench [NAME…]` prints each benchmark as a Markdown table. */

const benchmarks = {
  prompts,
  cache,
  'critical-path': criticalPath,
  turn,
  'large-repository': largeRepository,
  scale,
  memory,
  journal,
  activation,
  'false-wins': falseWins,
  measures,
};

async function main(names) {
  const unknown = names.find((name) => !(name in benchmarks));
  if (unknown)
    throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(benchmarks).join(', ')}.`);
  for (const name of names.length > 0 ? names : Object.keys(benchmarks)) {
    const { title, head, rows } = await benchmarks[name]().finally(cleanUp);
    const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
    console.log(`${title}\n\n${lines.join('\n')}\n`);
  }
  await cleanUpAll();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
