import assert from 'node:assert/strict';
import fs, { chmodSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import fc from 'fast-check';
import { appliedLabel } from '../../src/core/view/applied';
import { applyAsBranch, describeApplied } from '../../src/engine/delivery/apply';
import { freeName } from '../../src/workspace/commits';
import { withSavedPlan } from '../../src/workspace/plan-location';
import { original, undo, watch, won } from '../support/applying';
import { commitAll, everythingIn, git, readFile, temporaryFolder, writeFiles } from '../support/folders';
import { projectIn, subjects } from '../support/modes';
import { project } from '../support/project';
import { call, stubbornCritic, write } from '../support/scripts';

const lines = (...words) => words.map((word) => `${word}\n`).join('');
const long = lines('a', 1, 2, 3, 4, 'b', 5, 6, 7, 8, 'c');
const edited = (edits) =>
  Object.entries(edits).reduce((text, [old, given]) => text.replace(`${old}\n`, `${given}\n`), long);

/** Its build changes the lines a and b of long.txt. The user has since changed a and c. */
async function conflicting(before = () => undefined) {
  const folder = temporaryFolder({ 'long.txt': long });
  const work = await won(folder, before, [write('long.txt', edited({ a: 'built a', b: 'built b' }))]);
  writeFiles(folder, { 'long.txt': edited({ a: 'my a', c: 'my c' }) });
  return work;
}

function asRepository(folder) {
  commitAll(folder);
  git(folder, 'config', 'user.name', 'The User');
  git(folder, 'config', 'user.email', 'user@localhost');
}

/** Does `action` as if the process died at its file operation with this number: from there on, none has any effect. */
async function killedAt(number, action) {
  let operations = 0;
  const mocks = ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync', 'appendFileSync'].map((name) => {
    const real = fs[name];
    return mock.method(fs, name, (path, ...rest) => {
      if (!/\/(locks|git|copies)\//.test(path) && ++operations >= number) throw new Error('Killed.');
      return real(path, ...rest);
    });
  });
  await action().catch((error) => assert.ok(operations >= number, error));
  for (const each of mocks) each.mock.restore();
  return operations >= number;
}

describe('a choice in a conflict', () => {
  for (const [resolution, a] of [
    ['mine', 'my a'],
    ['build', 'built a'],
  ]) {
    it(`"${resolution}" settles only the conflicting lines, and is undone`, async () => {
      const work = await conflicting();
      await work.apply({ resolution });
      assert.equal(work.read('long.txt'), edited({ a, b: 'built b', c: 'my c' }));
      assert.deepEqual(
        [(await undo(work)).spared, work.read('long.txt')],
        [[], edited({ a: 'my a', c: 'my c' })],
      );
    });
  }

  it('on a new branch settles only the conflicting lines', async () => {
    const work = await conflicting(asRepository);
    git(work.folder, 'commit', '--quiet', '--all', '--message', 'Mine');
    assert.match(await applyAsBranch(work.store, watch(work), 'better'), /conflicted with HEAD in long\.txt/);
    assert.equal(
      git(work.folder, 'show', 'better:long.txt'),
      edited({ a: 'built a', b: 'built b', c: 'my c' }),
    );
  });

  it('is not called "already holds this build" afterwards', async () => {
    const work = await conflicting();
    await work.apply({ resolution: 'mine' });
    assert.match(
      describeApplied(await work.apply()),
      /^No file was changed\. Your own version stays where it conflicts, in long\.txt/,
    );
    assert.equal(appliedLabel(work.board()), 'applied in part');
  });

  it('that keeps all of the build out is no Apply, so it can be made anew', async () => {
    const work = await won(temporaryFolder(), undefined, [write('notes.txt', 'built')]);
    writeFiles(work.folder, { 'notes.txt': 'mine' });
    await work.apply({ resolution: 'mine' });
    assert.deepEqual([work.board().lastApply, (await work.apply()).kind], [null, 'conflict']);
  });

  it('that is left to the merge editor shows until the markers are gone', async () => {
    const work = await conflicting();
    await work.apply({ resolution: 'markers' });
    assert.deepEqual(
      [appliedLabel(work.board()), describeApplied(await work.apply())],
      ['conflicts to resolve', 'No file was changed. Resolve the conflicts in long.txt.'],
    );
    writeFiles(work.folder, { 'long.txt': long });
    assert.equal(appliedLabel(work.board()), 'applied');
  });

  it('made in the merge editor is undone to what the user had, with later edits elsewhere and a copy of the resolution', async () => {
    const work = await conflicting();
    await work.apply({ resolution: 'markers' });
    const resolved = edited({ a: 'built a', b: 'built b', c: 'my c', 3: 'later' });
    writeFiles(work.folder, { 'long.txt': resolved });
    const { copies } = await undo(work);
    assert.deepEqual(
      [work.read('long.txt'), readFile(copies, 'long.txt')],
      [edited({ a: 'my a', c: 'my c', 3: 'later' }), resolved],
    );
  });

  it('that a later edit keeps from being undone leaves a copy of what the user had', async () => {
    const work = await conflicting();
    await work.apply({ resolution: 'build' });
    writeFiles(work.folder, { 'long.txt': edited({ a: 'later a' }) });
    const { spared, copies } = await undo(work);
    assert.match((await work.cli('discard')).stdout, /the copies in .* stay/);
    assert.deepEqual(
      [spared, readFile(copies, 'long.txt')],
      [['long.txt'], edited({ a: 'my a', c: 'my c' })],
    );
  });
});

describe('an Apply that fails', () => {
  it('puts every file back, and nothing is written later', async () => {
    const work = await won(temporaryFolder(), asRepository);
    const obstacle = join(work.folder, '.notes.txt.gauntlet');
    mkdirSync(obstacle);
    const before = everythingIn(work.folder);
    const { code, stderr } = await work.cli('apply');
    assert.deepEqual([code, everythingIn(work.folder), work.board().lastApply], [2, before, null]);
    assert.match(stderr, /notes\.txt cannot be written.*Your folder is as it was/);

    rmdirSync(obstacle);
    git(work.folder, 'switch', '--quiet', '--create', 'hotfix');
    assert.match((await work.cli('discard')).stdout, /Your folder is as it was/);
    assert.equal(git(work.folder, 'status', '--porcelain'), '');
  });

  it('to move the branch puts the files and the index back', async () => {
    const work = await projectIn('review');
    await work.run();
    writeFileSync(join(work.folder, '.git/refs/heads/paging.lock'), '');
    await assert.rejects(work.apply(), /Your folder is as it was/);
    assert.deepEqual(
      [git(work.folder, 'status', '--porcelain'), subjects(work.folder, 'main..').length],
      ['?? plan.md\n', 1],
    );
  });
});

describe('an Apply that is interrupted', () => {
  async function interrupted() {
    const work = await won();
    const before = everythingIn(work.folder);
    for (let number = 1; fs.existsSync(join(work.folder, 'old/gone.txt')); number++)
      await killedAt(number, work.apply);
    return { work, before };
  }

  it('is left as it is by every other command, and finished when the user asks', async () => {
    const { work } = await interrupted();
    const halfWay = everythingIn(work.folder);
    assert.match((await work.cli('status')).stdout, /was interrupted.*`gauntlet apply` finishes it/);
    assert.match((await work.cli('discard')).stderr, /holds the only copy of old\/gone\.txt/);
    assert.deepEqual(everythingIn(work.folder), halfWay);
    await work.cli('apply');
    assert.deepEqual(
      [
        work.read('notes.txt'),
        work.read('new/added.txt'),
        work.board().applied,
        work.board().interruptedApply,
      ],
      [original.replace('top', 'TOP'), 'new\n', true, false],
    );
    assert.match((await work.cli('discard')).stdout, /What you applied stays/);
  });

  it('loses no edit that the user makes afterwards, whether or not it had got to that file', async () => {
    const mine = edited({ a: 'my a', c: 'my c' });
    for (const resolution of ['markers', 'build']) {
      const work = await conflicting();
      for (let number = 1; await killedAt(number, () => work.apply({ resolution })); number++) {
        if (!work.board().interruptedApply) continue;
        const later = edited({ a: 'later a', b: 'later b' });
        writeFiles(work.folder, { 'long.txt': later });
        const { copies } = await undo(work);
        assert.deepEqual([work.read('long.txt'), readFile(copies, 'long.txt')], [later, mine]);
        writeFiles(work.folder, { 'long.txt': mine });
      }
    }
  });

  it('is taken back by `undo`', async () => {
    const { work, before } = await interrupted();
    assert.deepEqual([(await work.cli('undo')).code, everythingIn(work.folder)], [0, before]);
  });
});

describe('Undo, for any edits, builds, choices and crashes,', () => {
  const names = ['a.txt', 'b.txt', 'sub/c.txt', 'sub/new.txt'];
  const base = Array.from({ length: 12 }, (_, index) => (index % 4 === 3 ? '}' : `line ${index}`));
  const textBy = (who) =>
    fc
      .array(
        fc.tuple(
          fc.nat(11),
          fc.nat(2),
          fc.array(fc.constantFrom(who, `${who} too`, '}', ''), { maxLength: 3 }),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((edits) =>
        lines(...edits.reduce((all, [at, drop, added]) => all.toSpliced(at, drop, ...added), base)),
      );
  const changesBy = (who, ...others) =>
    fc.dictionary(
      fc.constantFrom(...names),
      fc.oneof({ arbitrary: textBy(who), weight: 6 }, fc.constant(null), ...others),
      { minKeys: 3 },
    );
  const crash = fc.option(fc.integer({ min: 1, max: 24 }), { freq: 2 });
  const tries = fc.record({
    mine: changesBy(
      'mine',
      fc.constant('\0binary'),
      textBy('mine').map((text) => text.replaceAll('\n', '\r\n')),
    ),
    mode: fc.constantFrom(0o644, 0o600, 0o755),
    resolution: fc.constantFrom('mine', 'build', 'markers'),
    resolvedTo: fc.constantFrom('$&', '$1', '$2', '$1$2', '}\nboth\n}\n', ''),
    crashes: fc.tuple(crash, crash),
    finishes: fc.boolean(),
  });
  const start = Object.fromEntries(names.slice(0, 3).map((name) => [name, lines(...base)]));

  async function applyAndUndo(work, { mine, mode, resolution, resolvedTo, crashes, finishes }, seen) {
    for (const [name, text] of Object.entries({ 'sub/new.txt': null, ...start, ...mine })) {
      rmSync(join(work.folder, name), { force: true });
      if (text === null) continue;
      writeFiles(work.folder, { [name]: text });
      chmodSync(join(work.folder, name), mode);
    }
    const before = everythingIn(work.folder);
    if (await killedAt(crashes[0] ?? Infinity, () => work.apply({ resolution }))) {
      seen.add('killed');
      if (finishes) await work.apply({ resolution });
    }
    // Only an Apply that has ended opens the merge editor.
    const resolvable = work.board().interruptedApply ? [] : names;
    for (const name of resolvable.filter((each) => fs.existsSync(join(work.folder, each)))) {
      const text = work.read(name);
      const resolved = text.replace(/^<{7} yours\r?\n([^]*?)^={7}\r?\n([^]*?)^>{7} build\r?\n/gm, resolvedTo);
      if (resolved !== text) seen.add('resolved');
      writeFileSync(join(work.folder, name), resolved);
    }
    const isApplied = () => work.board().lastApply !== null || work.board().interruptedApply;
    if (isApplied()) await killedAt(crashes[1] ?? Infinity, () => undo(work));
    while (isApplied()) await undo(work);
    assert.deepEqual(everythingIn(work.folder), before);
  }

  it("gives back the user's bytes", async () => {
    const seen = new Set();
    for (const [index, build] of fc.sample(changesBy('built'), { seed: 20261229, numRuns: 4 }).entries()) {
      const calls = Object.entries(build).map(([path, text]) =>
        text === null ? call('delete', { path }) : write(path, text),
      );
      const work = await won(temporaryFolder(start), undefined, calls);
      const property = fc.asyncProperty(tries, (given) => applyAndUndo(work, given, seen));
      await fc.assert(property, { seed: index, numRuns: 30, endOnFailure: true });
    }
    assert.deepEqual([...seen].sort(), ['killed', 'resolved']);
  }).timeout(300_000);
});

describe('an Apply in mid-run', () => {
  it('leaves the winning build to be applied, also over a file that the user reset and then edited', async () => {
    const work = await project({ script: { critic: stubbornCritic } });
    await work.run();
    await work.apply();
    assert.equal(work.board().applied, true);
    writeFiles(work.folder, { 'docs/guide.md': '# Guide\n\nOld guide.\n\n\nMine.\n' });
    await work.decide('d1', 'keep-going');
    const { ending, applied } = await work.resume();
    assert.deepEqual([ending, applied], ['WON', false]);
    assert.match(
      (await work.cli('status')).stdout,
      /Another of its builds has been applied.*Next: `gauntlet apply`/,
    );
    assert.deepEqual(
      (await work.apply()).conflicts.map(({ path }) => path),
      ['docs/guide.md'],
    );
  });
});

describe('a new branch', () => {
  it('is not said to be in the folder', async () => {
    const work = await projectIn('review');
    await work.run();
    await work.cli('apply', '--branch', 'other');
    assert.deepEqual(
      [work.board().applied, /put on the branch other/.test((await work.cli('status')).stdout)],
      [false, true],
    );
  });

  it('has all that can go on it, and the rest is named, as builders were told', async () => {
    const library = commitAll(temporaryFolder({ 'lib.txt': 'old' }));
    const prepare = (folder) => {
      writeFiles(folder, { 'linked/a.txt': 'old' });
      asRepository(folder);
      git(folder, 'submodule', '--quiet', 'add', library, 'vendor');
      git(folder, 'commit', '--quiet', '--message', 'Add a submodule');
    };
    const work = await won(
      temporaryFolder(),
      prepare,
      ['vendor/lib.txt', 'linked/a.txt', 'notes.txt'].map((path) => write(path, 'new')),
    );
    rmSync(join(work.folder, 'linked'), { recursive: true });
    writeFiles(work.folder, { linked: { link: 'docs' } });
    git(work.folder, 'add', '--all');
    git(work.folder, 'commit', '--quiet', '--message', 'Link');

    const { code, stdout } = await work.cli('apply', '--branch', 'better');
    assert.match(
      stdout,
      /left out: linked\/a\.txt \(linked is a link there\), vendor\/lib\.txt \(vendor is a submodule there\)/,
    );
    assert.deepEqual([code, git(work.folder, 'diff', '--name-only', 'HEAD', 'better')], [0, 'notes.txt\n']);
    assert.match(work.standIn.of('guide/1/builder')[0].text, /submodules[^]*\n- vendor/);
  });

  it('cannot have a name that lies above or below another, and none such is proposed', async () => {
    const work = await won(temporaryFolder(), asRepository);
    for (const name of ['feat', 'fix/one']) git(work.folder, 'branch', name);
    await assert.rejects(
      applyAsBranch(work.store, watch(work), 'feat/a'),
      /feat\/a beside your branch feat\./,
    );
    await assert.rejects(applyAsBranch(work.store, watch(work), 'fix'), /fix beside your branch fix\/one\./);
    assert.deepEqual(
      [await freeName(work.folder, 'feat/a'), await freeName(work.folder, 'fix')],
      ['feat-a', 'fix-2'],
    );
  });
});

describe('a launch that is tried again', () => {
  it('leaves one plan file', async () => {
    const folder = temporaryFolder();
    const launch = (planText, outcome) => withSavedPlan(folder, { title: 'Guide', planText }, outcome);
    await assert.rejects(launch('first try', () => Promise.reject(new Error('No key.'))));
    assert.deepEqual(fs.readdirSync(folder), []);
    const path = await launch('second try', async (saved) => saved);
    await assert.rejects(launch('second try', () => Promise.reject(new Error('No key.'))));
    assert.deepEqual(
      [await launch('second try', async (saved) => saved), Object.keys(everythingIn(folder)).length],
      [path, 1],
    );
  });
});
