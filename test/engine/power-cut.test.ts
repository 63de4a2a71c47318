import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Watcher } from '../../src/engine/store/watcher';
import { eventfulLoop } from '../support/eventful';
import { git, temporaryFolder } from '../support/folders';
import { powerCuts } from '../support/power-cut';
import { project, repositoryRoot } from '../support/project';
import { builtText, call, submitBuild, write } from '../support/scripts';

const onwards = { budget: { requests: 999 } };

/** A run that has paused after so many requests. */
async function pausedAfter(requests, options) {
  const work = await project({ plan: { keys: { budget_requests: requests } }, ...options });
  assert.equal((await work.run({ concurrency: 1 })).state, 'paused');
  return work;
}

function zero(path, from, to) {
  fs.writeFileSync(path, fs.readFileSync(path).fill(0, from, to));
}

function empty(path) {
  fs.chmodSync(path, 0o600);
  fs.truncateSync(path);
}

async function assertWinsWhole(work) {
  const board = await work.resume(onwards);
  assert.deepEqual(
    [board.pauseReason, board.ending, board.cost.requests],
    [null, 'WON', work.standIn.requests.length],
  );
  await work.apply();
  assert.deepEqual(
    [work.read('docs/guide.md'), work.read('docs/faq.md')],
    [builtText('guide', 1), builtText('faq', 1)],
  );
}

describe('after a power cut, a run goes on', () => {
  it('with zero bytes at the end of its journal', async () => {
    const work = await pausedAfter(5);
    fs.appendFileSync(work.paths().journal, Buffer.alloc(300));
    await assertWinsWhole(work);
  });

  it('with zero bytes in the last lines of its journal and of a transcript, and whole lines behind them', async () => {
    const work = await pausedAfter(5);
    const { journal, transcripts } = work.paths();
    const last = fs.readFileSync(journal).lastIndexOf('"step-finished"');
    zero(journal, last - 400, last);
    fs.appendFileSync(join(transcripts, 'guide/builder-1.jsonl'), '\0\0\0\n');
    assert.equal((await work.cli('status')).code, 0);
    await assertWinsWhole(work);
    assert.equal(work.standIn.requests.length, 14);
  });

  it('without taking a ballot for the other order of the sides, when the draw is lost', async () => {
    const work = await pausedAfter(11);
    const { journal } = work.paths();
    const text = fs.readFileSync(journal, 'utf8');
    const flip = (coins) => coins.replace(/true|false/g, (coin) => String(coin === 'false'));
    const end = text.indexOf('\n', text.indexOf('panel-opened')) + 1;
    fs.writeFileSync(journal, text.slice(0, end).replace(/"buildFirst":\[.*?\]/, flip));
    const { ending, lanes } = await work.resume(onwards);
    assert.deepEqual([ending, lanes.at(-1).history.map(({ passed }) => passed)], ['WON', [true, true]]);
  });

  for (const requests of [1, 5]) {
    it(`with every index and branch of its repository empty, after ${requests} of its requests`, async () => {
      const work = await pausedAfter(requests);
      for (const folder of ['indexes', 'refs/heads'].map((name) => join(work.paths().repository, name)))
        for (const name of fs.readdirSync(folder)) empty(join(folder, name));
      await assertWinsWhole(work);
    });
  }

  for (const object of ['guide', 'guide^{tree}', 'guide:docs/guide.md']) {
    it(`from the last whole step, when the object ${object} is empty, and whoever watches follows`, async () => {
      const work = await pausedAfter(5);
      const { repository } = work.paths();
      const watcher = new Watcher(work.paths(), work.store.modes);
      watcher.look();
      const id = git(repository, 'rev-parse', object).trim();
      empty(join(repository, 'objects', id.slice(0, 2), id.slice(2)));
      await assertWinsWhole(work);
      assert.deepEqual([watcher.look().board, work.standIn.of('guide/1/builder').length], [work.board(), 2]);
    });
  }

  it('without making an edit twice, when a transcript has lost all that was not flushed but its prompt', async () => {
    const work = await project({ plan: { keys: { budget_requests: 2 } }, script: eventfulLoop });
    const power = powerCuts(work);
    assert.equal((await work.spawn(['run', 'plan.md'], power.variables).finished).code, 3);
    const transcript = join(work.paths().transcripts, 'guide/builder-1.jsonl');
    fs.truncateSync(
      transcript,
      Math.max(power.flushedSize(transcript), fs.readFileSync(transcript).indexOf('\n') + 1),
    );
    await work.resume(onwards);
    await work.apply();
    assert.equal(
      work
        .read('docs/guide.md')
        .match(/^1[ab]$/gm)
        .join(),
      '1a,1b',
    );
  });

  it("with a builder's copy that was not yet on the disk", async () => {
    const builder = ({ lane, turn }) =>
      lane === 'guide' &&
      [write('docs/guide.md', builtText('guide', 1)), call('list', { glob: '*' }), submitBuild()][turn];
    const work = await pausedAfter(1, { script: { builder }, files: { 'other.txt': 'Kept.' } });
    const { copies, locks } = work.paths();
    empty(join(copies, 'guide', 'other.txt'));
    fs.writeFileSync(join(locks, '99'), JSON.stringify({ pid: 2 ** 22, host: '', bootedAt: 0, birth: null }));
    fs.utimesSync(join(locks, '99'), 0, 0);
    await assertWinsWhole(work);
    assert.equal(work.read('other.txt'), 'Kept.');
  });
});

describe('a run whose folder is gone', () => {
  const moved = async (move) => {
    const work = await pausedAfter(3);
    const [{ id }, folder] = [work.paths(), join(temporaryFolder(), 'renamed')];
    move(work.folder, folder);
    const cli = (...args) =>
      promisify(execFile)(process.execPath, [join(repositoryRoot, 'dist/cli.js'), ...args], {
        cwd: folder,
        env: work.environment(),
      });
    return { id, folder, cli };
  };

  it('follows a folder that was renamed, even if another has taken its place', async () => {
    const { folder, cli } = await moved((from, to) => {
      fs.renameSync(from, to);
      fs.mkdirSync(from);
    });
    const board = JSON.parse((await cli('resume', '--budget-requests', '99', '--json')).stdout);
    await cli('apply');
    assert.deepEqual(
      [board.ending, board.planPath, fs.readFileSync(join(folder, 'docs/faq.md'), 'utf8')],
      ['WON', join(folder, 'plan.md'), builtText('faq', 1)],
    );
  });

  it('is offered to a copy of it, and taken over by naming it', async () => {
    const { id, cli } = await moved((from, to) => {
      fs.cpSync(from, to, { recursive: true });
      fs.rmSync(from, { recursive: true });
    });
    await assert.rejects(cli('status'), new RegExp(`gauntlet status --run ${id}\` takes that run over`));
    await cli('status', '--run', id);
    assert.match((await cli('status')).stdout, new RegExp(`Run: +${id}`));
  });
});

describe('a disk that is really full', () => {
  it('is named, with no stack trace, wherever it fills up, and a run on it can still be discarded', async () => {
    const work = await project({ files: { 'large.txt': 'words\n'.repeat(20_000) } });
    fs.mkdirSync(work.home);
    const cli = `"${process.execPath}" "${join(repositoryRoot, 'dist/cli.js')}"`;
    const script = `${cli} run plan.md; echo "exit $?"; cat /dev/zero > "$GAUNTLET_HOME/fill" 2>&-; ${cli} discard`;
    const outputs = [];
    for (const kilobytes of [4, 100, 300, 500]) {
      const mount = ['--dev-bind', '/', '/', '--size', String(kilobytes * 1024), '--tmpfs', work.home];
      const { stdout } = await promisify(execFile)(
        'bwrap',
        [...mount, 'sh', '-c', `exec 2>&1; ${script}; true`],
        {
          cwd: work.folder,
          env: work.environment(),
        },
      );
      assert.ok(stdout.includes(`The disk is full: the one that holds ${work.home}`), stdout);
      assert.doesNotMatch(stdout, /\n +at /);
      outputs.push(/exit (\d)/.exec(stdout)[1] + (stdout.includes('Discarded') ? ' discarded' : ''));
    }
    assert.deepEqual([...new Set(outputs)], ['2', '3 discarded']);
  });
});
