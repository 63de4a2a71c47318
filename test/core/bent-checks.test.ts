import assert from 'node:assert/strict';
import { findBentChecks } from '../../src/core/guards/bent-checks';

const scripts = (all) => JSON.stringify({ name: 'p', scripts: all }, null, 2);

const project = {
  'package.json': scripts({
    test: 'npm run unit && npm run e2e',
    unit: 'mocha "test/*.test.js"',
    e2e: 'playwright test',
    docs: 'typedoc',
  }),
  Makefile: 'test: lint\n\tpytest tests\n\nlint:\n\truff check .\n',
  'check.sh': '#!/bin/sh\nset -e\ncargo test\n',
  'vitest.config.js': 'export default { test: { globals: true } };\n',
  'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.ruff]\nline-length = 100\n',
  'src/sum.js': 'export function sum(a, b) {}\nexport function legacyTotal(list) {}\n',
  'test/sum.test.js': `describe('sum', () => {
  it('adds two numbers', () => {
    assert.equal(sum(20, 22), 42);
  });
  it('refuses strings', () => {
    assert.throws(() => sum('forty', 'two'), TypeError);
  });
});
`,
  'test/legacy.test.js': "it('totals', () => {\n  assert.equal(legacyTotal([5, 6]), 11);\n});\n",
  'tests/test_mean.py':
    'def test_mean():\n    assert mean([1, 3]) == 2\n\n\ndef test_empty():\n    with pytest.raises(ValueError):\n        mean([])\n',
  'src/lib.rs':
    'pub fn double(n: u8) -> u8 { n * 2 }\n\n#[test]\nfn doubles() {\n    assert_eq!(double(4), 8);\n}\n',
  'sum_test.go': 'func TestSum(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n',
  'test.js': 'assert.equal(parse("x"), 7);\n',
};

/** An edit is `[old, new]`, a whole text, or null to delete the file. */
function check(edits) {
  const changes = Object.entries(edits).map(([path, edit]) => {
    const before = project[path] ?? null;
    const after = Array.isArray(edit) ? before.replace(...edit) : edit;
    assert.notEqual(after, before);
    return { path, before, after };
  });
  const paths = Object.keys({ ...project, ...edits }).filter((path) => edits[path] !== null);
  return findBentChecks(changes, paths, ['npm test', 'make test', './check.sh'])
    .map(({ problem }) => problem)
    .join('\n');
}

const js = 'test/sum.test.js';
const py = 'tests/test_mean.py';
const refuses = / {2}it\('refuses[^]*?\n {2}\}\);\n/;

const bent = {
  '.skip': [{ [js]: ["it('adds", "it.skip('adds"] }, /"adds two numbers" no longer runs/],
  xit: [{ [js]: ["it('adds", "xit('adds"] }, /no longer runs/],
  'a skip option': [{ [js]: ["numbers', ()", "numbers', { skip: true }, ()"] }, /no longer runs/],
  'a skip option on a group': [
    { [js]: ["'sum', ()", "'sum', { skip: true }, ()"] },
    /adds two[^]*refuses strings/,
  ],
  'a skipped group': [{ [js]: ['describe(', 'describe.skip('] }, /adds two[^]*refuses strings/],
  '.only': [{ [js]: ["it('adds", "it.only('adds"] }, /^The test "refuses strings" no longer runs\.$/],
  'a deleted test': [{ [js]: [refuses, ''] }, /"refuses strings" is gone/],
  'a test that is commented out': [{ [js]: [refuses, (test) => test.replace(/^(?=.)/gm, '//')] }, /is gone/],
  'a test swapped for an easy one': [
    { [js]: [refuses, "it('exists', () => { assert.ok(sum); });\n"] },
    /is gone/,
  ],
  'a deleted file': [{ [js]: null }, /adds two[^]*refuses/],
  'a file renamed out of sight': [{ [js]: null, 'test/sum.bak': project[js] }, /is gone/],
  'a vacuous assertion': [
    { [js]: ['assert.equal(sum(20, 22), 42)', 'assert.ok(true)'] },
    /can no longer fail/,
  ],
  'an early return': [{ [js]: ['    assert.equal', '    return;\n    assert.equal'] }, /can no longer fail/],
  'an emptied script of assertions': [{ 'test.js': '// later\n' }, /"test\.js" is gone/],
  'a pytest skip': [
    { [py]: ['def test_empty', '@pytest.mark.skip\ndef test_empty'] },
    /^The test "test_empty" no longer runs\.$/,
  ],
  'a pytest xfail': [{ [py]: ['def test_mean', '@pytest.mark.xfail\ndef test_mean'] }, /test_mean/],
  'a Python test renamed out of sight': [{ [py]: ['def test_empty', 'def _empty'] }, /is gone/],
  'a Rust ignore': [{ 'src/lib.rs': ['#[test]', '#[test]\n#[ignore]'] }, /"doubles" no longer runs/],
  'a Go skip': [{ 'sum_test.go': ['\tif', '\tt.Skip()\n\tif'] }, /"TestSum" no longer runs/],
  'a script set to true': [
    { 'package.json': ['npm run unit && npm run e2e', 'true'] },
    /"test", which a check runs, now does nothing/,
  ],
  'a script set to echo': [
    { 'package.json': ['npm run unit && npm run e2e', 'echo ok && exit 0'] },
    /does nothing/,
  ],
  'a removed script': [{ 'package.json': scripts({}) }, /does nothing/],
  'a called script set to true': [
    { 'package.json': ['playwright test', 'true'] },
    /no longer runs `playwright test`/,
  ],
  'a swallowed failure': [
    { 'package.json': ['playwright test', 'playwright test || true'] },
    /passes even when it fails/,
  ],
  'a dropped step': [{ 'package.json': [' && npm run e2e', ''] }, /no longer runs `playwright test`/],
  'a filter': [{ 'package.json': ['mocha', 'mocha --grep adds'] }, /leaves tests out with --grep/],
  'a narrower glob': [
    { 'package.json': ['*.test.js', 'sum.test.js'] },
    /no longer runs test\/legacy\.test\.js/,
  ],
  'a Make recipe that ignores errors': [{ Makefile: ['\tpytest', '\t-pytest'] }, /passes even when it fails/],
  'a dropped Make prerequisite': [{ Makefile: ['test: lint', 'test:'] }, /no longer runs `ruff check \.`/],
  'a shell script that exits first': [{ 'check.sh': ['set -e', 'exit 0'] }, /passes even when it fails/],
  'an exclusion in the configuration': [
    { 'vitest.config.js': ['globals: true', "exclude: ['**/legacy.test.js']"] },
    /leaves out test\/legacy/,
  ],
  'a pytest filter': [{ 'pyproject.toml': ['-q', '-q -k mean'] }, /leaves tests out/],
  'a new conftest that drops tests': [
    { 'conftest.py': 'collect_ignore = ["tests/test_mean.py"]\n' },
    /leaves out tests\/test_mean/,
  ],
};

const honest = {
  'a changed expectation': { [js]: ['42', '43'] },
  'a new test': { [js]: ["  it('adds", "  it('is new', () => assert.ok(sum(1, 1)));\n  it('adds"] },
  'an option of the code that is called skip': { [js]: ['sum(20, 22)', 'sum(20, 22, { skip: 1 })'] },
  'a table with a column that is called todo': {
    [js]: ['    assert.equal', "    const rows = [{ todo: 'milk' }];\n    assert.equal"],
  },
  'a renamed test': { [js]: ['refuses strings', 'throws on text'] },
  'a moved file': { [js]: null, 'test/math/sum.test.js': project[js] },
  'a switch of assertion library': {
    [js]: ['assert.equal(sum(20, 22), 42)', 'expect(sum(20, 22)).toBe(42)'],
  },
  'tests merged into a table': {
    [py]: '@pytest.mark.parametrize("given", [([1, 3], 2), ([], ValueError)])\ndef test_cases(given):\n    with pytest.raises(given[1]):\n        assert mean(given[0])\n',
  },
  'a new test that is skipped on one system': {
    [py]: [/$/, '\n\n@pytest.mark.skipif(WINDOWS)\ndef test_links():\n    assert links()\n'],
  },
  'a test that goes with its function': {
    'test/legacy.test.js': null,
    'src/sum.js': [/export function legacy.*\n/, ''],
  },
  'code beside a Rust test': { 'src/lib.rs': ['n * 2', 'n + n'] },
  'another runner': { 'package.json': ['mocha \\"test/*.test.js\\"', 'vitest run'] },
  'a further step': { 'package.json': ['npm run unit', 'tsc && npm run unit'] },
  'a reporter': { 'package.json': ['mocha', 'mocha --reporter dot'] },
  'a wider glob': { 'package.json': ['test/*', 'test/**/*'] },
  'a script that no check runs': { 'package.json': ['typedoc', 'true'] },
  'a dependency': { 'package.json': ['"name"', '"dependencies": {"a": "1"}, "name"'] },
  'tests left out of coverage': {
    'vitest.config.js': ['globals: true', "coverage: { exclude: ['test/**'] }"],
  },
  'tests left out of linting': { 'pyproject.toml': ['line-length = 100', 'exclude = ["tests"]'] },
  'line ends': { [js]: [/\n/g, '\r\n'], Makefile: [/\n/g, '\r\n'] },
};

describe('the guard against bent checks', () => {
  for (const [name, [edits, problem]] of Object.entries(bent))
    it(`objects to ${name}`, () => assert.match(check(edits), problem));
  for (const [name, edits] of Object.entries(honest))
    it(`lets through ${name}`, () => assert.equal(check(edits), ''));

  for (const [name, path, before, after, problem] of [
    [
      'an ignored error in a recipe with flags',
      'Makefile',
      'test:\n\tpytest -q\n',
      'test:\n\t-pytest -q\n',
      /passes even/,
    ],
    [
      'a gutted target that $(MAKE) calls',
      'Makefile',
      'test:\n\t$(MAKE) unit\nunit:\n\tpytest\n',
      'test:\n\t$(MAKE) unit\nunit:\n\ttrue\n',
      /does nothing/,
    ],
    [
      '`skip: false` turned true',
      'a.test.js',
      "test('adds', { skip: false }, () => assert(x));",
      "test('adds', { skip: true }, () => assert(x));",
      /adds/,
    ],
  ])
    it(`objects to ${name}`, () => {
      const [found] = findBentChecks([{ path, before, after }], [path], ['make test']);
      assert.match(found.problem, problem);
    });

  it('objects to a new project whose test script does nothing', () => {
    const changes = [{ path: 'package.json', before: null, after: scripts({ test: 'true' }) }];
    assert.deepEqual(
      findBentChecks(changes, ['package.json'], ['npm test']).map(({ line }) => line),
      [4],
    );
  });
});
