import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, root, succeeds } from './setup.mjs';

/** `npm run catalogue` writes the table of prices and sizes anew, from the data in the newest @earendil-works/pi-ai (MIT). */

const source = '@earendil-works/pi-ai';
/** By the data's file: the prefix of a model's name here, and which of its models are taken. */
const files = {
  anthropic: ['', /^claude/],
  openai: ['openai:', /^gpt-(?!.*(healthcare|cyber|daybreak))/],
  google: ['gemini:', /^gemini-(?!robotics)/],
  'amazon-bedrock': ['bedrock:', /anthropic\.claude/],
  openrouter: [
    'openrouter:',
    /^(anthropic|openai|google|deepseek|qwen|moonshotai|z-ai|mistralai|x-ai)\/[^:]*$/,
  ],
};

const npm = findProgram('npm');
const version = execFileSync(npm, ['view', source, 'dist-tags.latest'], { encoding: 'utf8' }).trim();
const folder = mkdtempSync(join(tmpdir(), 'gauntlet-catalogue-'));
const packed = execFileSync(npm, ['pack', '--silent', `${source}@${version}`], {
  cwd: folder,
  encoding: 'utf8',
}).trim();
if (!succeeds('tar', ['xzf', packed], { cwd: folder })) throw new Error('tar could not unpack it.');

// Only Claude's cache can last an hour, at twice the price of input.
const ratesOf = (id, { input, output, cacheRead, cacheWrite }) => [
  input,
  output,
  cacheRead,
  cacheWrite || input,
  id.includes('claude') ? 2 * input : cacheWrite || input,
];

const lines = Object.entries(files).flatMap(([file, [prefix, wanted]]) => {
  const data = JSON.parse(readFileSync(join(folder, 'package/dist/providers/data', `${file}.json`), 'utf8'));
  const models = Object.values(data)
    .flatMap(Object.entries)
    .flatMap(([key, model]) => (key.startsWith('chat:') ? [[model.id, model]] : []));
  return [...new Map(models).values()]
    .filter(({ id, cost }) => wanted.test(id) && cost.input > 0)
    .map(({ id, cost, contextWindow: context, maxTokens: maxOutput }) => {
      const long = cost.tiers?.[0] && {
        above: cost.tiers[0].inputTokensAbove,
        rates: ratesOf(id, cost.tiers[0]),
      };
      return `  ${JSON.stringify(prefix + id)}: ${JSON.stringify({ rates: ratesOf(id, cost), context, maxOutput, long })}`;
    });
});
writeFileSync(join(root, 'src/models/catalogue.json'), `{\n${lines.join(',\n')}\n}\n`);
rmSync(folder, { recursive: true });
console.log(`${lines.length} models, from ${source} ${version}`);
