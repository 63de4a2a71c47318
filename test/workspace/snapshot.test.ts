import assert from 'node:assert/strict';
import fs, { chmodSync, existsSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { discardRun } from '../../src/engine/runner/actions';
import { Repository } from '../../src/workspace/repository';
import { commitAll, everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { branchWithBug, projectIn } from '../support/modes';
import { project } from '../support/project';
import { builtText, call, sampleFiles } from '../support/scripts';

/** Every path that any commit of the run has. */
const everCommitted = ({ paths }) =>
  [
    ...new Set(
      git(paths().repository, 'log', '--all', '--name-only', '--format=').split('\n').filter(Boolean),
    ),
  ].sort();
const inCopy = ({ paths }, path) => join(paths().copies, 'guide', path);

describe("the user's folder", () => {
  const layouts = {
    'no git': () => temporaryFolder(sampleFiles()),
    'no commits yet': () => {
      const folder = temporaryFolder(sampleFiles());
      git(folder, 'init');
      return folder;
    },
    'spaces and accents in its path': () => commitAll(temporaryFolder(sampleFiles(), 'mon café')),
    'a repository above it': () => {
      const repository = commitAll(temporaryFolder({ 'other.md': 'x', 'sub/keep': '' }));
      writeFiles(join(repository, 'sub'), sampleFiles());
      return join(repository, 'sub');
    },
    'a repository above it that ignores it': () => {
      const repository = commitAll(temporaryFolder({ '.gitignore': 'sub\n' }));
      writeFiles(join(repository, 'sub'), sampleFiles());
      return join(repository, 'sub');
    },
    'a linked worktree': () => {
      const main = commitAll(temporaryFolder(sampleFiles()));
      git(main, 'worktree', 'add', '../linked');
      return join(main, '..', 'linked');
    },
  };
  for (const [name, make] of Object.entries(layouts)) {
    it(`can have ${name}`, async () => {
      const folder = make();
      writeFiles(folder, { 'src/naïve file.js': 'x' });
      const work = await project({ folder });
      const before = everythingIn(join(folder, '..'));
      await work.runToPanel();
      assert.ok(existsSync(inCopy(work, 'src/naïve file.js')));
      assert.equal((await work.resume()).outcome, 'met');
      assert.deepEqual(everythingIn(join(folder, '..')), before);
      await work.apply();
      assert.equal(work.read('docs/faq.md'), builtText('faq', 1));
    });
  }

  it('is taken as it is on disk, and keeps every byte, its index and its stash through a run and a Discard', async () => {
    const outside = temporaryFolder({ kept: 'x' });
    const work = await project({
      files: { 'a.txt': '1', 'b.txt': '1', 'gone.txt': '1', out: { link: outside } },
    });
    const folder = commitAll(work.folder);
    writeFiles(folder, { 'a.txt': 'stashed' });
    git(folder, 'stash');
    writeFiles(folder, { 'a.txt': 'staged' });
    git(folder, 'add', 'a.txt');
    git(folder, 'rm', '--quiet', 'gone.txt');
    writeFiles(folder, { 'a.txt': 'unstaged', 'new.txt': 'untracked' });
    const before = everythingIn(folder);

    await work.runToPanel();
    assert.deepEqual(
      ['a.txt', 'new.txt'].map((path) => readFileSync(inCopy(work, path), 'utf8')),
      ['unstaged', 'untracked'],
    );
    assert.ok(!existsSync(inCopy(work, 'gone.txt')));
    await work.resume();
    discardRun(work.paths());
    assert.deepEqual([everythingIn(folder), Object.keys(everythingIn(outside))], [before, ['kept']]);
  });

  it('is copied byte for byte, whatever attributes, filters, hooks and config say', async () => {
    const files = {
      'crlf.txt': 'a\r\nb\n',
      'id.c': '$Id: x $',
      'big.bin': '\0real',
      'wide.ps1': 'plain',
      'run.sh': '#!/bin/sh',
    };
    const work = await project({ files });
    const folder = commitAll(work.folder);
    const attributes =
      '* text=auto eol=crlf\n*.c ident\n*.bin filter=lfs\n*.ps1 working-tree-encoding=UTF-16\n*.md merge=ours\n';
    const config =
      '[filter "lfs"]\nrequired = true\nclean = missing-program\n[core]\nautocrlf = true\nfsmonitor = missing-program\n[commit]\ngpgSign = true\n';
    writeFiles(folder, { '.gitattributes': attributes, '.git/config': config });
    writeFiles(process.env.HOME, { '.gitconfig': 'this is not even valid' });
    afterThisTest(() => writeFiles(process.env.HOME, { '.gitconfig': '' }));
    chmodSync(join(folder, 'run.sh'), 0o755);

    await work.runToPanel();
    for (const path of Object.keys(files))
      assert.deepEqual(everythingIn(inCopy(work, ''), path), everythingIn(folder, path));
    assert.equal((await work.resume()).outcome, 'met');
  });

  it('brings the files of nested repositories and submodules, and none of their .git', async () => {
    const work = await project();
    git(
      commitAll(work.folder),
      'submodule',
      'add',
      commitAll(temporaryFolder({ 'lib.js': 'x' })),
      'vendor/lib',
    );
    writeFiles(work.folder, { 'nested/a.js': 'x', 'nested/.gitignore': 'out\n', 'nested/out': 'x' });
    commitAll(join(work.folder, 'nested'));
    await work.create();
    assert.deepEqual(
      everCommitted(work).filter((path) => /^(nested|vendor)/.test(path)),
      ['nested/.gitignore', 'nested/a.js', 'vendor/lib/lib.js'],
    );
  });

  it('leaves out what is ignored, secret or huge, names the last two, and keeps an ignored deliverable', async () => {
    const files = {
      '.gitignore': 'docs\nbuild\n',
      'build/x': '',
      'node_modules/a/b.js': '',
      '.env': 'TOKEN=1',
      '.env.example': '',
      'tls/server.key': '',
      'huge.iso': '',
    };
    const work = await project({ files });
    truncateSync(join(work.folder, 'huge.iso'), 500 * 2 ** 20);
    const { remarks } = await work.run();
    assert.deepEqual(everCommitted(work), ['.env.example', '.gitignore', 'docs/faq.md', 'docs/guide.md']);
    assert.deepEqual(remarks.at(-1).entries, [
      '.env (may hold secrets)',
      'huge.iso (larger than 50 MB)',
      'tls/server.key (may hold secrets)',
    ]);
    assert.deepEqual((await work.apply()).written, ['docs/faq.md', 'docs/guide.md']);
  });

  it('leaves out the same of a submodule when a run starts from commits', async () => {
    const folder = branchWithBug();
    git(
      folder,
      'submodule',
      'add',
      commitAll(temporaryFolder({ 'lib.js': 'x', 'huge.iso': '', '.env': '' })),
      'lib',
    );
    git(folder, 'commit', '--quiet', '--message', 'Add a library');
    truncateSync(join(folder, 'lib/huge.iso'), 500 * 2 ** 20);
    const work = await projectIn('polish', { folder, commands: 'off', keys: { rounds: 1 } });
    const { remarks } = await work.run();
    assert.deepEqual(
      everCommitted(work).filter((path) => path.startsWith('lib/')),
      ['lib/lib.js'],
    );
    assert.deepEqual(remarks.at(-1).entries, [
      'lib/.env (may hold secrets)',
      'lib/huge.iso (larger than 50 MB)',
    ]);
  });

  it('is not walked where it is ignored', async () => {
    const work = await project({
      files: { '.gitignore': 'build\n', 'build/deep/x': '', 'node_modules/a/b.js': '' },
    });
    const spies = ['lstatSync', 'readdirSync', 'readFileSync'].map((name) => mock.method(fs, name));
    afterThisTest(() => mock.restoreAll());
    await work.run();
    const touched = spies
      .flatMap((spy) => spy.mock.calls.map((each) => String(each.arguments[0])))
      .filter((path) => path.startsWith(work.folder));
    assert.ok(touched.some((path) => path.endsWith('guide.md')));
    assert.deepEqual(
      touched.filter((path) => /\/(build|node_modules)\//.test(path)),
      [],
    );
  });

  it('is copied whole when it is large enough for several processes to share the work', async () => {
    const many = Array.from({ length: 4100 }, (_, at) => [`src/${at % 7}/${at}.txt`, `${at}`]);
    const files = { ...Object.fromEntries(many), 'a.pem': 'secret', 'z.pem': 'secret' };
    const work = await project({ files });
    await work.runToPanel();
    assert.deepEqual(everythingIn(inCopy(work, ''), 'src'), everythingIn(work.folder, 'src'));
    assert.deepEqual(work.board().remarks.find(({ title }) => title.startsWith('Files')).entries, [
      'a.pem (may hold secrets)',
      'z.pem (may hold secrets)',
    ]);
  });

  it('is copied whatever its files are called', async () => {
    const files = {
      'a "b".txt': '1',
      'back\\slash': '2',
      'line\nbreak': 'done\n',
      empty: '',
      link: { link: 'a "b".txt' },
    };
    const work = await project({ files });
    await work.runToPanel();
    for (const path of Object.keys(files))
      assert.deepEqual(everythingIn(inCopy(work, ''), path), everythingIn(work.folder, path));
  });

  describe('with the reference in it', () => {
    const snoop = (path) => (request) =>
      request.body.messages.length === 1 && [
        call('read', { path }),
        call('read', { path: 'plan.md' }),
        call('search', { pattern: 'quok+a' }),
      ];
    const seenByWorkers = ({ standIn }) =>
      JSON.stringify(standIn.requests.filter(({ role }) => role !== 'panelist'));

    it('hides it and the plan from builders and critics, and from the repository', async () => {
      const script = { builder: snoop('refs/model-guide.md'), critic: snoop('alias.md') };
      const work = await project({
        script,
        files: { 'alias.md': { link: 'refs/model-guide.md' }, 'AGENTS.md': { link: 'refs/model-guide.md' } },
      });
      await work.run();
      assert.doesNotMatch(seenByWorkers(work), /quokka|gauntlet: 1/);
      assert.deepEqual(everCommitted(work), ['AGENTS.md', 'alias.md', 'docs/faq.md', 'docs/guide.md']);
    });

    it('lets them read it when it is shared', async () => {
      const work = await project({
        script: { critic: snoop('refs/model-guide.md') },
        plan: { keys: { share_reference: true } },
      });
      await work.run();
      assert.match(work.standIn.of('faq/1/critic')[1].results[0].content, /quokka/);
    });
  });

  it('gets no trace of a shared reference that lies outside it', async () => {
    const reference = join(temporaryFolder({ 'model.md': 'quokka' }), 'model.md');
    const work = await project({ plan: { keys: { share_reference: true, reference } } });
    await work.run();
    const snapshot = git(work.paths().repository, 'rev-parse', '_snapshot').trim();
    assert.equal(
      String(await new Repository(work.paths().repository).fileAt(snapshot, '.gauntlet-reference/model.md')),
      'quokka',
    );
    assert.match(
      work.standIn.of('faq/1/builder')[0].text,
      /You may read the reference, at \.gauntlet-reference/,
    );
    assert.deepEqual((await work.apply()).written, ['docs/faq.md', 'docs/guide.md']);
  });
});
