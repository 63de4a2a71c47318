import assert from 'node:assert/strict';
import { detectCommands } from '../../src/workspace/detect';
import { temporaryFolder } from '../support/folders';

const scripts = JSON.stringify({
  scripts: { test: 'vitest', typecheck: 'tsc', deploy: 'ship' },
  devDependencies: { vitest: '3' },
});
const lock = '{ "packages": { "a": { "resolved": "https://packages.example.com/a.tgz" } } }';

const projects = {
  'an empty folder': [{}, {}],
  'a broken manifest': [{ 'package.json': '{' }, {}],
  'a package with no dependencies': [
    { 'package.json': '{"scripts": {"test": "node --test"}}' },
    { checks: { test: 'npm test' } },
  ],
  npm: [
    { 'package.json': scripts, 'package-lock.json': lock },
    {
      setup: 'npm install',
      hosts: ['packages.example.com'],
      checks: { test: 'npm test', typecheck: 'npm run typecheck' },
    },
  ],
  'pnpm, installed': [
    {
      'package.json': scripts,
      'pnpm-lock.yaml': '',
      'node_modules/a/node_modules/b': '',
      'packages/ui/node_modules/c': '',
    },
    {
      carry: ['node_modules', 'packages/ui/node_modules'],
      checks: { test: 'pnpm test', typecheck: 'pnpm run typecheck' },
    },
  ],
  yarn: [
    { 'package.json': '{"packageManager": "yarn@4.1.0", "scripts": {"lint": "x"}, "workspaces": []}' },
    { setup: 'yarn install', hosts: ['registry.npmjs.org'], checks: { lint: 'yarn run lint' } },
  ],
  'pytest, installed': [
    { 'pyproject.toml': '[tool.pytest]\n[tool.ruff]', '.venv/pyvenv.cfg': '' },
    { carry: ['.venv'], checks: { test: 'python -m pytest', lint: 'ruff check .' } },
  ],
  pytest: [
    { 'requirements.txt': 'flask', 'tests/test_a.py': '' },
    {
      setup: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest',
      hosts: ['pypi.org', 'files.pythonhosted.org'],
      checks: { test: 'python -m pytest' },
    },
  ],
  cargo: [
    { 'Cargo.toml': '' },
    {
      setup: 'cargo fetch',
      hosts: ['index.crates.io', 'static.crates.io'],
      checks: { test: 'cargo test', lint: 'cargo clippy' },
    },
  ],
  bun: [
    { 'package.json': '{"scripts": {"test": "vitest"}}', 'bun.lock': '' },
    { checks: { test: 'bun run test' } },
  ],
  'go, with a Makefile': [
    { 'go.mod': '', Makefile: 'test: build\n\tgo test' },
    {
      setup: 'go mod download',
      hosts: ['proxy.golang.org', 'sum.golang.org'],
      checks: { test: 'make test', lint: 'go vet ./...' },
    },
  ],
};

describe("detecting a project's commands", () => {
  for (const [name, [files, expected]] of Object.entries(projects)) {
    it(`knows ${name}`, async () =>
      assert.deepEqual(await detectCommands(temporaryFolder(files)), {
        setup: null,
        carry: [],
        hosts: [],
        checks: {},
        ...expected,
      }));
  }
});
