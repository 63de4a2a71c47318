import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { folderRoot, ToolError } from '../../src/agents/root';
import { toolsIn } from '../../src/agents/tools';
import { everythingIn, readFile, temporaryFolder } from '../support/folders';

function toolsOn(files) {
  const folder = temporaryFolder(files);
  const root = folderRoot(folder, {
    deliverable: [],
    hidden: ['refs/secret.md'],
    readOnly: ['shared'],
    carried: [],
  });
  const declared = [];
  const context = { root, temporaryFile: `${folder}.tmp`, declare: (intent) => declared.push(intent) };
  return {
    folder,
    declared,
    run: (name, input, intent) =>
      toolsIn(['read', 'write'])
        .find((tool) => tool.name === name)
        .run(input, { ...context, intent }),
  };
}

const refusal = (says) => (error) => error instanceof ToolError && says.test(error.message);
const bytes = (text, encoding = 'latin1') => Buffer.from(text, encoding);

describe('the file tools', () => {
  it('read numbered lines, and say how to read on', () => {
    const { run } = toolsOn({ 'a.txt': 'one\r\ntwo\r\n', 'long.txt': `${'x'.repeat(99)}\n`.repeat(1000) });
    assert.equal(run('read', { path: './a.txt' }), '1\tone\n2\ttwo');
    const offset = Number(/Read on with offset (\d+)/.exec(run('read', { path: 'long.txt' }))[1]);
    assert.ok(run('read', { path: 'long.txt', offset }).startsWith(`${offset}\t`));
  });

  it('list a path a line, and search with places', async () => {
    const { run } = toolsOn({ 'a.md': 'Alpha', 'src/b.ts': 'x\nalpha()', 'src/.c': '', 'p.png': 'alpha\0' });
    assert.equal(run('list', { glob: '**/*' }), 'a.md\np.png\nsrc/.c\nsrc/b.ts');
    assert.equal(run('list', { glob: 'src/' }), 'src/.c\nsrc/b.ts');
    assert.equal(await run('search', { pattern: 'alpha' }), 'a.md:1: Alpha\nsrc/b.ts:2: alpha()');
    await assert.rejects(run('search', { pattern: '(' }), refusal(/backslash/));
  });

  it('end a search that would backtrack for ever, and hold nothing else up meanwhile', async () => {
    const searching = toolsOn({ a: 'aa', b: `${'a'.repeat(80)}!` }).run('search', { pattern: '^(a+)+$' });
    assert.equal(await Promise.race([searching, setTimeout(500, 'timer')]), 'timer');
    assert.match(await searching, /^a:1: aa\n.*took too long/);
  });

  it('search a project of many files to its end', async () => {
    const files = Object.fromEntries(Array.from({ length: 250 }, (_, at) => [`f${1000 + at}`, `is ${at}.`]));
    assert.equal(
      await toolsOn(files).run('search', { pattern: 'is (99|100|249)\\.' }),
      'f1099:1: is 99.\nf1100:1: is 100.\nf1249:1: is 249.',
    );
  });

  it('list the same files for a narrow glob as a wide one shows there', () => {
    const paths = [
      'a/b/c.md',
      'a/[x]/d.md',
      'ab/e.md',
      'node_modules/f.md',
      'out/CACHEDIR.TAG',
      'out/in/g.md',
    ];
    const { run } = toolsOn({ ...Object.fromEntries(paths.map((path) => [path, ''])), link: { link: 'a' } });
    const listed = (glob) => run('list', { glob }).replace(/^\[No file.*/, '');
    assert.deepEqual(
      ['a', 'a/*/c.md', 'a/[x]/*', '{a/b,ab}/*', 'node_modules/*', 'out/in/*', 'link/b/*'].map(listed),
      ['a/[x]/d.md\na/b/c.md', 'a/b/c.md', 'a/[x]/d.md', 'a/b/c.md\nab/e.md', '', '', ''],
    );
  });

  it('stop a search at 100 lines', async () => {
    const lines = (
      await toolsOn({ a: 'x\n'.repeat(60), b: 'x\n'.repeat(60) }).run('search', { pattern: 'x' })
    ).split('\n');
    assert.deepEqual(lines.slice(99), ['b:40: x', '[There may be more. Use a narrower pattern.]']);
  });

  for (const path of [
    '../outside/x.txt',
    'a/../../outside/x.txt',
    '/etc/hostname',
    'C:\\x',
    '.git/config',
    'a/.GIT/x',
    'out/x.txt',
    'out/new.txt',
    'file-link',
    'dangling',
  ]) {
    it(`read and write nothing at ${path}`, async () => {
      const outside = temporaryFolder({ 'x.txt': 'private' }, 'outside');
      const links = {
        out: { link: outside },
        'file-link': { link: join(outside, 'x.txt') },
        dangling: { link: join(outside, 'none') },
      };
      const { run, folder } = toolsOn({ '.git/config': 'private', ...links });
      const before = [everythingIn(folder), everythingIn(outside)];
      for (const name of ['read', 'write', 'edit', 'delete']) {
        assert.throws(() => run(name, { path, content: 'x', old: 'private', new: 'x' }), ToolError, name);
      }
      assert.equal(await run('search', { pattern: 'private' }), '[No line matches.]');
      assert.deepEqual([everythingIn(folder), everythingIn(outside)], before);
    });
  }

  for (const path of ['.env', 'deploy/id_rsa', 'refs/secret.md', 'REFS/Secret.md', 'shared/a.md']) {
    it(`refuse to write ${path}, which no commit would keep`, () => {
      assert.throws(() => toolsOn({}).run('write', { path, content: 'x' }), refusal(/You cannot change/));
    });
  }

  const edits = [
    [
      'a BOM and CRLF',
      bytes('\ufeffa\r\nb\r\nc\r\n', 'utf8'),
      'a\nb',
      'x\ny',
      bytes('\ufeffx\r\ny\r\nc\r\n', 'utf8'),
    ],
    ['mixed line ends', bytes('a\r\nb\nc\nd\r\ne\n'), 'c\n', 'x\n', bytes('a\r\nb\nx\nd\r\ne\n')],
    ['a passage that starts with a line end', bytes('a\r\nb\r\n'), '\nb', '', bytes('a\r\n')],
    ['UTF-16', bytes('\ufeffé a\n', 'utf16le'), 'a', 'ü', bytes('\ufeffé ü\n', 'utf16le')],
    [
      'big-endian UTF-16',
      bytes('\ufeffé a', 'utf16le').swap16(),
      'a',
      'b',
      bytes('\ufeffé b', 'utf16le').swap16(),
    ],
    ['a legacy encoding', bytes('caf\xe9 \x93x\x94 old'), 'old', 'new', bytes('caf\xe9 \x93x\x94 new')],
    ['dollar signs in the new text', bytes('a'), 'a', "$& $'", bytes("$& $'")],
  ];
  for (const [name, before, old, replacement, after] of edits) {
    it(`edit only what is named, in a file with ${name}`, () => {
      const { run, folder } = toolsOn({ f: before });
      run('edit', { path: 'f', old, new: replacement });
      assert.deepEqual(readFileSync(join(folder, 'f')), after);
    });
  }

  it('refuse an edit that is ambiguous, absent, binary or not encodable, with the reason', () => {
    const { run } = toolsOn({ f: 'a a', bin: 'a\0', legacy: bytes('\xe9 a') });
    assert.throws(() => run('edit', { path: 'f', old: 'a', new: 'b' }), refusal(/more than once/));
    assert.throws(() => run('edit', { path: 'f', old: 'z', new: 'b' }), refusal(/does not occur/));
    assert.throws(() => run('edit', { path: 'bin', old: 'a', new: 'b' }), refusal(/binary/));
    assert.throws(() => run('edit', { path: 'legacy', old: 'a', new: '→' }), refusal(/legacy encoding/));
  });

  it("keep a rewritten file's mode, BOM and line ends", () => {
    const { run, folder } = toolsOn({ f: '\ufeffa\r\n' });
    chmodSync(join(folder, 'f'), 0o755);
    run('write', { path: 'f', content: 'b\nc\n' });
    assert.deepEqual(
      [readFile(folder, 'f'), statSync(join(folder, 'f')).mode & 0o777],
      ['\ufeffb\r\nc\r\n', 0o755],
    );
  });

  it('delete a link and not its target', () => {
    const { run, folder } = toolsOn({ target: 'x', 'dir/link': { link: '../target' } });
    run('delete', { path: 'dir/link' });
    assert.deepEqual([existsSync(join(folder, 'dir')), readFile(folder, 'target')], [false, 'x']);
  });

  it('do not double an edit or fail a delete that a crash interrupted', () => {
    const { run, folder, declared } = toolsOn({ f: 'a', g: '' });
    const edit = { path: 'f', old: 'a', new: 'a b' };
    run('edit', edit);
    run('edit', edit, declared[0]);
    assert.equal(readFile(folder, 'f'), 'a b');
    run('delete', { path: 'g' });
    assert.equal(run('delete', { path: 'g' }, declared[1]), 'Deleted g.');

    const notYetWritten = toolsOn({ f: 'a' });
    notYetWritten.run('edit', edit, declared[0]);
    assert.equal(readFile(notYetWritten.folder, 'f'), 'a b');
  });
});

describe('edit, asked for more than one exact passage,', () => {
  it('replaces all, and keeps the line ends', () => {
    const { run, folder } = toolsOn({ 'a.txt': 'é cat\r\ncat\r\n' });
    assert.equal(
      run('edit', { path: 'a.txt', old: 'cat', new: 'dög\nx', all: true }),
      'Edited a.txt in 2 places.',
    );
    assert.equal(readFile(folder, 'a.txt'), 'é dög\r\nx\r\ndög\r\nx\r\n');
  });

  it('shows the real text of a near miss', () => {
    const { run } = toolsOn({ 'a.js': 'one();\nif (ready) {\n\tlaunch(rocket);\n}\n' });
    const miss = (old, says) =>
      assert.throws(() => run('edit', { path: 'a.js', old, new: '' }), refusal(says));
    miss(
      'if (ready) {\n    launch( rocket );',
      /only in white space from:\n2\tif \(ready\) \{\n3\t\tlaunch\(rocket\);$/,
    );
    miss('launch(rockets);', /The nearest text is:\n3\t\tlaunch\(rocket\);$/);
    miss('nothing like it', /Read the file/);
  });
});

describe('a notebook', () => {
  const picture = { output_type: 'display_data', data: { 'image/png': 'A'.repeat(9000) }, metadata: {} };
  const code = (id, source, outputs) => ({
    cell_type: 'code',
    execution_count: 1,
    id,
    metadata: { tags: [id] },
    outputs,
    source,
  });
  const cells = [
    { cell_type: 'markdown', id: 'a', metadata: {}, source: ['# Title\n', '# %%\n', '#> quoted\n'] },
    code('b', ['x = 1\n', 'print("x")'], [{ output_type: 'stream', name: 'stdout', text: ['x\n'] }]),
    code('c', ['plot(x)'], [picture]),
  ];
  const stored = `${JSON.stringify({ cells, metadata: { kernelspec: { name: 'python3' } }, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;

  it('is read as cells with short outputs, and written back unchanged from that form', () => {
    const { run, folder } = toolsOn({ 'n.ipynb': stored });
    const shown = run('read', { path: 'n.ipynb' })
      .replace(/^.*\n/, '')
      .replace(/^\d+\t/gm, '');
    assert.match(
      shown,
      /# %% \[code\] 2\nx = 1\nprint\("x"\)\n#> x\n# %% \[code\] 3\nplot\(x\)\n#> \[Not text.\]$/,
    );
    run('write', { path: 'n.ipynb', content: shown });
    assert.equal(readFile(folder, 'n.ipynb'), stored);
  });

  it('loses only the output of a cell that is edited, and takes a new cell', () => {
    const { run, folder } = toolsOn({ 'n.ipynb': stored });
    run('edit', { path: 'n.ipynb', old: 'x = 1\nprint("x")', new: 'x = 2\n# %% [markdown]\nNew.' });
    const now = JSON.parse(readFile(folder, 'n.ipynb')).cells;
    assert.deepEqual(
      [now[0], now[1], now[3]],
      [cells[0], { ...code('b', ['x = 2'], []), execution_count: null }, cells[2]],
    );
    assert.deepEqual(
      { ...now[2], id: now[2].id.length },
      { cell_type: 'markdown', id: 8, metadata: {}, source: ['New.'] },
    );
  });

  it('is made from cells, and never from broken JSON', () => {
    const { run, folder } = toolsOn({});
    run('write', { path: 'n.ipynb', content: '# %% [code]\n1 + 1\n' });
    assert.deepEqual(JSON.parse(readFile(folder, 'n.ipynb')).cells[0].source, ['1 + 1']);
    assert.throws(
      () => run('write', { path: 'n.ipynb', content: '{"cells": [' }),
      refusal(/no valid notebook/),
    );
  });
});
