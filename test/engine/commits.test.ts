import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { undoApply } from '../../src/engine/delivery/apply';
import { commitAll, everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import { commit, pager, projectIn, subjects } from '../support/modes';

async function polished(options) {
  const work = await projectIn('polish', { commands: 'off', keys: { rounds: 1 }, ...options });
  await work.run();
  return work;
}
const head = ({ folder }) => git(folder, 'rev-parse', 'HEAD');
const status = ({ folder }) => git(folder, 'status', '--short', '--untracked-files=no');

describe('applying commits', () => {
  it('keeps what is staged, runs no hook, does nothing twice, and can be undone', async () => {
    const work = await polished();
    writeFiles(work.folder, {
      'test/start.js': '// Staged.',
      '.git/hooks/reference-transaction': '#!/bin/sh\nexit 1',
    });
    git(work.folder, 'add', 'test/start.js');
    chmodSync(join(work.folder, '.git/hooks/reference-transaction'), 0o755);
    const before = head(work);
    assert.deepEqual([(await work.apply()).landed.commits, (await work.apply()).landed.commits], [1, 0]);
    assert.deepEqual([work.read('src/pager.js'), status(work)], [pager.fixed, 'M  test/start.js\n']);
    await undoApply(work.store, work.paths());
    assert.deepEqual(
      [head(work), work.read('src/pager.js'), status(work)],
      [before, pager.buggy, 'M  test/start.js\n'],
    );
  });

  it('can be undone if the files already held the build, so that only the branch moved', async () => {
    const work = await polished();
    const before = head(work);
    writeFiles(work.folder, { 'src/pager.js': pager.fixed });
    assert.deepEqual([(await work.apply()).written, status(work)], [[], '']);
    await undoApply(work.store, work.paths());
    assert.deepEqual([head(work), status(work)], [before, ' M src/pager.js\n']);
  });

  it('offers a new branch if its own has moved', async () => {
    const work = await polished();
    commit(work.folder, { 'notes.md': 'Later.' }, 'Add notes');
    const before = everythingIn(work.folder);
    const { kind, suggestion } = await work.apply();
    assert.deepEqual(
      [kind, suggestion, everythingIn(work.folder)],
      ['needs-branch', 'polish/paging', before],
    );
  });

  it('writes nothing on a conflict with an uncommitted edit, or over a staged one', async () => {
    const work = await polished();
    const before = head(work);
    writeFiles(work.folder, { 'src/pager.js': pager.buggy.replace('+ 1', '+ 2') });
    assert.equal((await work.apply()).kind, 'conflict');
    git(work.folder, 'add', 'src');
    await assert.rejects(work.apply(), /staged changes in src\/pager.js/);
    assert.deepEqual([head(work), work.read('src/pager.js').includes('+ 2')], [before, true]);
  });

  it('works in a subfolder with line ends that git converts, and keeps a committed key file from agents', async () => {
    const files = {
      'app/src/pager.js': pager.buggy,
      'app/src/.env': 'KEY=hunter2',
      'other.txt': 'Other.',
      '.gitattributes': '*.js eol=crlf',
    };
    const repository = commitAll(temporaryFolder(files));
    git(repository, 'config', 'user.name', 'The User');
    git(repository, 'config', 'user.email', 'user@localhost');
    git(repository, 'switch', '--quiet', '--create', 'tidy');
    writeFiles(repository, { 'app/src/pager.js': pager.buggy.replaceAll('\n', '\r\n') });
    const work = await polished({ folder: join(repository, 'app') });
    await work.apply();
    assert.doesNotMatch(JSON.stringify(work.standIn.requests), /hunter2/);
    assert.equal(git(repository, 'show', '--format=', '--name-status'), 'M\tapp/src/pager.js\n');
    assert.deepEqual(
      [work.read('src/pager.js'), subjects(repository, 'HEAD~1..').length],
      [pager.fixed.replaceAll('\n', '\r\n'), 1],
    );
  });
});
