import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import './build.mjs';
import { browser, codeServer, installPython, installSandbox, root, succeeds } from './setup.mjs';

/** `npm test` runs every check and every test. With arguments, it only runs mocha with them. */

const bin = (path, ...args) => [join(root, 'node_modules', path), ...args];
const checks = {
  ESLint: bin('eslint/bin/eslint.js', '--max-warnings', '0', '.'),
  Prettier: bin('prettier/bin/prettier.cjs', '--check', '.'),
  TypeScript: bin('typescript/bin/tsc'),
};
const selection = process.argv.slice(2);
let [passed, failed] = [0, 0];

for (const [name, args] of selection.length === 0 ? Object.entries(checks) : []) {
  console.log(`Running ${name}`);
  if (succeeds(process.execPath, args)) passed += 1;
  else failed += 1;
}

installSandbox();
installPython();
const server = codeServer();
const totals = join(root, '.cache', 'totals.json');
const env = {
  ...process.env,
  TEST_TOTALS: totals,
  ...(server && { TEST_CODE_SERVER: server, TEST_BROWSER: browser() }),
};
mkdirSync(join(root, '.cache'), { recursive: true });
rmSync(totals, { force: true });
const files = selection.length > 0 ? selection : ['--parallel', '--jobs', '2', 'test/**/*.test.ts'];
const clean = succeeds(
  process.execPath,
  bin('mocha/bin/mocha.js', '--reporter', 'test/support/reporter.cjs', ...files),
  { env },
);

const { passes, failures } = readTotals();
passed += passes;
failed += clean ? failures : Math.max(failures, 1);
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed === 0 ? 0 : 1;

function readTotals() {
  try {
    return JSON.parse(readFileSync(totals, 'utf8'));
  } catch {
    return { passes: 0, failures: 1 };
  }
}
