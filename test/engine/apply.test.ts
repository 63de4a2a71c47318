import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { applyAsBranch } from '../../src/engine/delivery/apply';
import { original, undo, watch, won } from '../support/applying';
import { commitAll, everythingIn, git, temporaryFolder, writeFiles } from '../support/folders';
import { project } from '../support/project';
import { builtText, prefersReference, stubbornCritic } from '../support/scripts';

describe('Apply', () => {
  it("merges with the user's edits, keeps permissions, and does nothing the second time", async () => {
    const work = await won();
    writeFiles(work.folder, { 'notes.txt': original.replace('bottom', 'mine') });
    chmodSync(join(work.folder, 'notes.txt'), 0o600);
    await work.apply();
    assert.deepEqual([work.read('notes.txt'), work.read('new/added.txt')], ['TOP\n1\n2\n3\nmine\n', 'new\n']);
    assert.deepEqual(
      [statSync(join(work.folder, 'notes.txt')).mode & 0o777, existsSync(join(work.folder, 'old'))],
      [0o600, false],
    );
    assert.deepEqual((await work.apply()).written, []);
  });

  const conflicts = {
    'the same line': [
      (folder) => writeFiles(folder, { 'notes.txt': original.replace('top', 'mine') }),
      'notes.txt',
    ],
    'a file that the build edits was deleted': [(folder) => rmSync(join(folder, 'notes.txt')), 'notes.txt'],
    'a file that the build deletes was edited': [
      (folder) => writeFiles(folder, { 'old/gone.txt': 'mine' }),
      'old/gone.txt',
    ],
    'a file that the build adds exists': [
      (folder) => writeFiles(folder, { 'new/added.txt': 'mine\n' }),
      'new/added.txt',
    ],
    'a folder is where the build adds a file': [
      (folder) => writeFiles(folder, { 'new/added.txt/x': '' }),
      'new/added.txt',
    ],
    'a link is where the build needs a folder': [
      (folder) => writeFiles(folder, { new: { link: temporaryFolder() } }),
      'new/added.txt',
    ],
  };
  for (const [name, [change, path]] of Object.entries(conflicts)) {
    it(`writes nothing when ${name}, and with "mine" leaves that file alone`, async () => {
      const work = await won();
      change(work.folder);
      const before = everythingIn(work.folder);
      const outcome = await work.apply();
      assert.deepEqual(
        [outcome.kind, outcome.conflicts.map((conflict) => conflict.path)],
        ['conflict', [path]],
      );
      assert.deepEqual(everythingIn(work.folder), before);

      const { written, spared } = await work.apply({ resolution: 'mine' });
      assert.deepEqual([written.length, spared], [2, [path]]);
      await undo(work);
      assert.deepEqual(everythingIn(work.folder), before);
    });
  }

  it("settles a conflict with markers or the build's version, and can take either back", async () => {
    const work = await won();
    writeFiles(work.folder, { 'notes.txt': original.replace('top', 'mine') });
    await work.apply({ resolution: 'markers' });
    assert.match(work.read('notes.txt'), /^<<<<<<< yours\nmine\n=======\nTOP\n>>>>>>> build\n1/);
    await undo(work);
    await work.apply({ resolution: 'build' });
    assert.match(work.read('notes.txt'), /^TOP\n/);
    await undo(work);
    assert.deepEqual(
      [work.read('notes.txt'), work.board().applied],
      [original.replace('top', 'mine'), false],
    );
  });

  it('is undone around later edits, and spares a file where it cannot be', async () => {
    const work = await won();
    await work.apply();
    writeFiles(work.folder, { 'notes.txt': 'TOP\n1\n2\n3\nmine\n', 'new/added.txt': 'mine\n' });
    assert.deepEqual((await undo(work)).spared, ['new/added.txt']);
    assert.deepEqual(
      [work.read('notes.txt'), work.read('new/added.txt'), work.read('old/gone.txt')],
      ['top\n1\n2\n3\nmine\n', 'mine\n', 'x'],
    );
  });

  it('brings a later build over an earlier one of the same run', async () => {
    const work = await project({ script: { critic: stubbornCritic } });
    await work.run();
    await work.apply();
    assert.equal(work.read('docs/faq.md'), builtText('faq', 3));
    await work.decide('d1', 'keep-going');
    await work.resume();
    assert.deepEqual(
      [(await work.apply()).written, work.read('docs/faq.md')],
      [['docs/faq.md'], builtText('faq', 4)],
    );
  });

  it("takes an earlier panel's build on request", async () => {
    const work = await project({
      script: { panelist: (request) => request.step === 'panel-3/1/panelist' && prefersReference(request) },
    });
    const { builds } = await work.run();
    await work.apply({ commit: builds[0].commit });
    assert.equal(work.read('docs/faq.md'), builtText('faq', 1));
  });

  describe('as a new branch', () => {
    it("makes one commit of the user's on HEAD, without their uncommitted work, and touches no file", async () => {
      const repository = temporaryFolder({ 'sub/keep': '' });
      const work = await won(join(repository, 'sub'), (folder) => {
        commitAll(repository);
        git(repository, 'config', 'user.name', 'The User');
        git(repository, 'config', 'user.email', 'user@localhost');
        writeFiles(folder, { 'notes.txt': original.replace('bottom', 'uncommitted') });
      });
      const state = () => [
        everythingIn(work.folder),
        everythingIn(repository, '.git/index'),
        git(repository, 'symbolic-ref', 'HEAD'),
      ];
      const before = state();

      assert.equal(
        await applyAsBranch(work.store, watch(work), 'better'),
        'The build is on the branch better.',
      );
      assert.deepEqual(state(), before);
      const shown = git(repository, 'log', '--format=%an: %s', '--name-status', 'HEAD..better');
      assert.equal(
        shown,
        'The User: User guide\n\nA\tsub/new/added.txt\nM\tsub/notes.txt\nD\tsub/old/gone.txt\n',
      );
      assert.equal(git(repository, 'show', 'better:sub/notes.txt'), original.replace('top', 'TOP'));
      await assert.rejects(applyAsBranch(work.store, watch(work), 'better'), /exists\. Choose another name/);
      await assert.rejects(applyAsBranch(work.store, watch(work), 'a b'), /does not allow the name/);
    });

    it('says so when there is no repository', async () => {
      const work = await won();
      await assert.rejects(applyAsBranch(work.store, watch(work), 'better'), /needs a git repository/);
    });
  });
});
