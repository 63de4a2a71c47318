import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import './build.mjs';
import { installForTests, root, succeeds } from './setup.mjs';

/**
 * `npm test` runs every check, and every test but those with [long] in their title, which `--all` adds. With other
 * arguments, it only runs mocha with them.
 */

const bin = (path, ...args) => [join(root, 'node_modules', path), ...args];
const checks = {
  ESLint: bin('eslint/bin/eslint.js', '--max-warnings', '0', '.'),
  Prettier: bin('prettier/bin/prettier.cjs', '--check', '.'),
  TypeScript: bin('typescript/bin/tsc'),
};
const all = process.argv.includes('--all');
const selection = process.argv.slice(2).filter((argument) => argument !== '--all');

// The checks need only the packages, so they run while the other programs are installed.
const checking = Object.entries(selection.length === 0 ? checks : {}).map(([name, args]) => {
  console.log(`Running ${name}`);
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  return new Promise((resolve) => child.on('close', (code) => resolve(code === 0)));
});
const totals = join(root, '.cache', 'totals.json');
const env = { ...process.env, ...installForTests(), TEST_TOTALS: totals };
const checked = await Promise.all(checking);

const withoutLong = !all && selection.length === 0;
// An editor keeps two cores busy, so its tests run one at a time, after the others. Its own timers can take a click or a
// key away, so each has a second try, of which the reporter tells.
const batches = [
  ['--parallel', '--jobs', '3', 'test/**/*.test.ts', '--ignore', 'test/editor/*.test.ts'],
  ['--retries', '1', 'test/editor/*.test.ts'],
].map((batch) => (withoutLong ? [...batch, '--fgrep', '[long]', '--invert'] : batch));

let passed = checked.filter((ok) => ok).length;
let failed = checked.length - passed;
for (const batch of selection.length > 0 ? [selection] : batches) {
  const { passes, failures } = runMocha(batch);
  passed += passes;
  failed += failures;
}
if (withoutLong) console.log('The tests marked [long] were left out. `npm run test:all` runs them too.');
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
