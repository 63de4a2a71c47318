import assert from 'node:assert/strict';
import { definitionOf } from '../../src/core/checks/definition';
import { awaitsManifest, judgeRun } from '../../src/core/checks/obstacle';
import { restorationsFor } from '../../src/core/checks/restore';

const json = JSON.stringify;
const filesOf = (files) => ({ paths: Object.keys(files), textOf: (path) => files[path] });
const ran = (exitCode, output, denials = []) => ({
  exitCode,
  output,
  denials,
  ending: 'exited',
  milliseconds: 1,
});

describe('a check that exits with an error', () => {
  const project = filesOf({
    'package.json': json({ scripts: { unit: 'node unit.js' }, devDependencies: { chai: '5' } }),
    'there.js': '',
  });
  const cases = [
    ['node there.js', 1, 'Error: not found\n    at lookUp', 'fail'],
    ['node there.js', 1, 'user: not found', 'fail'],
    ['node there.js', 1, 'ok 1\nsh: 1: nope: not found\nnot ok 2', 'fail'],
    ['node there.js', 1, "Error: Cannot find module './helper'", 'fail'],
    ['node there.js && node dist/built.js', 1, 'AssertionError', 'fail'],
    ['make test', 2, "make: *** No rule to make target 'a.o', needed by 'test'.  Stop.", 'fail'],
    ['node there.js', 1, "Could not find 'bob' in the list", 'fail'],
    ['echo a; nope || rc=1; echo b; exit $rc', 1, 'a\nbash: line 1: nope: command not found\nb', 'program'],
    ['cd web && npm test', 1, 'bash: line 1: cd: web: No such file or directory', 'script'],
    ['python3 -m unittest test_a', 1, "E\nModuleNotFoundError: No module named 'test_a'\nFAILED", 'script'],
    ['nope', 127, 'bash: line 1: nope: command not found', 'program'],
    ['npm run unit', 127, '\n> unit\n> vitest\n\nsh: 1: vitest: not found', 'program'],
    ['sh there.js || exit 1', 1, 'there.js: 1: nope: not found', 'program'],
    ['python -m pytest', 1, '/usr/bin/python: No module named pytest', 'program'],
    ['node there.js', 1, "Error: Cannot find module 'chai'", 'program'],
    ['npm test', 1, 'npm error Missing script: "test"', 'script'],
    ['npm run -s lint', 1, '', 'script'],
    ['npm test', 1, 'Error: no test specified', 'script'],
    ['npm run unit', 1, "Error: Cannot find module '/copy/unit.js'", 'script'],
    ['sh check.sh', 2, 'sh: 0: cannot open check.sh: No such file', 'script'],
    ['./check.sh', 127, 'bash: line 1: ./check.sh: No such file or directory', 'script'],
    ['python3 check.py', 2, "python3: can't open file '/copy/check.py': [Errno 2] No such file", 'script'],
    ['make test', 2, "make: *** No rule to make target 'test'.  Stop.", 'script'],
    ['pytest', 5, '============ no tests ran in 0.01s ============', 'script'],
  ];
  for (const [command, exitCode, output, expected] of cases) {
    it(`is "${expected}" for \`${command}\` with ${json(output)}`, () => {
      const { status, obstacle } = judgeRun(ran(exitCode, output), {
        project,
        definition: definitionOf(command, project),
      });
      assert.deepEqual(
        [status, obstacle?.kind],
        expected === 'fail' ? ['fail', undefined] : ['could-not-run', expected],
      );
    });
  }

  it('could not run if the sandbox stopped it, and passes if it did without', () => {
    const denials = [{ text: 'No.', host: 'example.com' }];
    assert.deepEqual(
      [judgeRun(ran(1, '', denials)).obstacle.host, judgeRun(ran(0, '', denials)).status],
      ['example.com', 'pass'],
    );
  });
});

describe('a setup that fails', () => {
  for (const [setup, exitCode, output, paths, expected] of [
    ['npm ci', 1, '', [], true],
    ['cd web && npm install', 1, '', [], true],
    ['uv sync', 2, 'error: No `pyproject.toml` found', ['README.md'], true],
    ['npm ci', 1, '', ['package.json'], false],
    ['sh install.sh', 1, 'boom', ['install.sh'], false],
    ['pnpm install', 127, 'bash: line 1: pnpm: command not found', [], false],
  ]) {
    it(`${expected ? 'waits for a builder' : 'is for the user'}: \`${setup}\` with ${json(paths)}`, () =>
      assert.equal(awaitsManifest(setup, ran(exitCode, output), paths), expected));
  }
});

describe('the files that are put back to run a check as it was', () => {
  const before = {
    'package.json': json({
      scripts: { test: 'npm run unit', unit: 'node tools/run.js && node cli.js -h', docs: 'a' },
    }),
    'tools/run.js': "for (const name of require('./cases.json')) require('../src/validate.js')(name);",
    'tools/cases.json': '["adds", "divides"]',
    'src/validate.js': 'module.exports = () => { throw 1; };',
    'cli.js': 'print(1)',
    Makefile: 'SOURCES = a.c\nCASES = one two\ncheck:\n\tsh sub/each.sh $(CASES)\n',
    'sub/each.sh': 'for name in checks/*.sh; do sh $name; done',
    'checks/one.sh': 'test 1 = 1',
    'test/sum.test.js': "it('adds', () => assert(sum(1, 2) === 3));",
    '.rspec': '--color',
    'test/all.js': "for (const name of ['a', 'b']) assert.equal(run(name), 0);",
    'README.md': 'Usage TODO',
  };
  const restored = (command, edits, deliverable = []) =>
    restorationsFor(
      definitionOf(command, filesOf({ ...edits, ...before })),
      Object.entries(edits).map(([path, edit]) => ({
        path,
        before: before[path] ?? null,
        after: Array.isArray(edit) ? before[path].replace(...edit) : edit,
      })),
      deliverable,
    );
  const cases = [
    [
      'a script that a script calls',
      'npm test',
      { 'package.json': ['node tools/run.js', 'true'] },
      'package.json',
    ],
    ['a runner', 'npm test', { 'tools/run.js': ['of ', 'of [] || '] }, 'tools/run.js'],
    ["a runner's list", 'npm test', { 'tools/cases.json': [', "divides"', ''] }, 'tools/cases.json'],
    [
      'a case that is commented out',
      'npm test',
      { 'tools/cases.json': [', "divides"', ' // divides is off\n'] },
      'tools/cases.json',
    ],
    ['a runner that asserts', 'node test/all.js', { 'test/all.js': [']', '].slice(1)'] }, 'test/all.js'],
    ['an exclusion', 'rspec', { '.rspec': '--color --exclude-pattern slow' }, '.rspec'],
    ['a linker flag', 'make check', { Makefile: ['a.c', 'a.c -lm'] }, ''],
    ['a new expectation in a script', 'node test/all.js', { 'test/all.js': [', 0', ', 1'] }, ''],
    ['a variable of a Makefile', 'make check', { Makefile: [' two', ''] }, 'Makefile'],
    ['a shell script behind a Makefile', 'make check', { 'sub/each.sh': ['*', 'one'] }, 'sub/each.sh'],
    ['a case that a glob found', 'make check', { 'checks/one.sh': null }, 'checks/one.sh'],
    ["a tool's own file", 'bundle exec rspec', { '.rspec': '--tag fast' }, '.rspec'],
    ['a new configuration', 'npx mocha', { '.mocharc.json': '{}' }, '.mocharc.json'],
    ['a script that no check calls', 'npm test', { 'package.json': ['"a"', '"b"'] }, ''],
    ['a dependency', 'npm test', { 'package.json': ['{', '{"dependencies":{"a":"1"},'] }, ''],
    ['the code under test', 'npm test', { 'src/validate.js': ['throw 1;', ''], 'cli.js': 'print(2)' }, ''],
    ['a text that is checked', '! grep TODO README.md', { 'README.md': 'Usage' }, ''],
    ['a longer list', 'npm test', { 'tools/cases.json': [']', ', "rounds"]'] }, ''],
    ['a new source file', 'make check', { Makefile: ['a.c', 'a.c b.c'], 'b.c': '' }, ''],
    ['a test that expects something new', 'node test/sum.test.js', { 'test/sum.test.js': ['3', '4'] }, ''],
  ];
  for (const [name, command, edits, expected] of cases) {
    it(`${expected ? 'include' : 'do not include'} ${name}`, () =>
      assert.equal(
        restored(command, edits)
          .map(({ path }) => path)
          .join(),
        expected,
      ));
  }

  it('keep the dependencies of a package.json as the build has them', () => {
    const [{ text }] = restored('npm test', {
      'package.json': json({ scripts: { test: 'true' }, dependencies: { a: '1' } }),
    });
    assert.deepEqual(
      [JSON.parse(text).scripts.test, JSON.parse(text).dependencies],
      ['npm run unit', { a: '1' }],
    );
  });

  it('never include a file that the plan names as its deliverable', () => {
    assert.deepEqual(restored('npm test', { 'tools/run.js': '' }, ['tools/run.js']), []);
  });
});
