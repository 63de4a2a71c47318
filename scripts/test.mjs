import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import './build.mjs';
import { installForTests, root, succeeds } from './setup.mjs';

/**
 * `npm test` runs the linters and every test that lacks [long] in its title. `--long` runs only the others, and `--all`
 * both. Other arguments go to mocha, and then nothing else runs.
 */

const bin = (path, ...args) => [join(root, 'node_modules', path), ...args];
const checks = {
  ESLint: bin('eslint/bin/eslint.js', '--max-warnings', '0', '.'),
  Prettier: bin('prettier/bin/prettier.cjs', '--check', '.'),
  TypeScript: bin('typescript/bin/tsc'),
};
const filters = { '': ['--fgrep', '[long]', '--invert'], '--long': ['--fgrep', '[long]'], '--all': [] };
const given = process.argv.slice(2);
const filter = filters[given.join(' ')];
const withChecks = filter && !given.includes('--long');

// The checks need only the packages, so they run while the other programs are installed.
const checking = Object.entries(withChecks ? checks : {}).map(([name, args]) => {
  console.log(`Running ${name}`);
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  return new Promise((resolve) => child.on('close', (code) => resolve(code === 0)));
});
const totals = join(root, '.cache', 'totals.json');
const env = { ...process.env, ...installForTests(), TEST_TOTALS: totals };
const checked = await Promise.all(checking);

// An editor keeps more than a core busy, so its tests run two at a time, after the others.
const batches = filter
  ? [
      ['--parallel', '--jobs', '3', 'test/**/*.test.ts', '--ignore', 'test/editor/*.test.ts', ...filter],
      ['--parallel', '--jobs', '2', 'test/editor/*.test.ts', ...filter],
    ]
  : [given];

let passed = checked.filter((ok) => ok).length;
let failed = checked.length - passed;
for (const batch of batches) {
  const { passes, failures } = runMocha(batch);
  passed += passes;
  failed += failures;
}
if (given.length === 0) console.log('The tests marked [long] were left out. `npm run test:long` runs them.');
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

function runMocha(args) {
  mkdirSync(join(root, '.cache'), { recursive: true });
  rmSync(totals, { force: true });
  const mocha = bin('mocha/bin/mocha.js', '--reporter', 'test/support/reporter.cjs', ...args);
  const clean = succeeds(process.execPath, mocha, { env });
  if (!existsSync(totals)) return { passes: 0, failures: 1 };
  const { passes, failures } = JSON.parse(readFileSync(totals, 'utf8'));
  // Mocha's own `--fail-zero` would, in parallel, fail each file that has only long tests.
  return { passes, failures: clean && passes > 0 ? failures : Math.max(failures, 1) };
}
