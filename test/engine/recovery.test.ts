import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs, { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { everythingIn } from '../support/folders';
import { never, project, until } from '../support/project';
import {
  aspects,
  call,
  defect,
  prefersReference,
  submitBuild,
  submitCritique,
  write,
} from '../support/scripts';
import { canonical } from '../support/stand-in/rules';

/** Its edits would show if they ran twice, and each reply follows from its request alone. */
const eventful = {
  builder({ lane, round, turn }) {
    const { path, items } = aspects[lane];
    const append = (text) => call('edit', { path, old: 'Old', new: `${text}\nOld` });
    return [
      [append(`${round}a`), append(`${round}b`)],
      write(`${lane}-${round}.txt`, 'x'),
      submitBuild(items.map((item) => ({ item, path, line: 3 }))),
    ][turn];
  },
  critic: ({ step }) => step === 'faq/1/critic' && submitCritique(defect('R3', 'docs/faq.md')),
  panelist: (request) => request.step === 'panel-1/1/panelist' && prefersReference(request),
};

const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1);
const keep = (path, lines) => writeFileSync(path, lines.map((line) => `${line}\n`).join(''));

function storedReplies({ paths }) {
  const files = Object.keys(everythingIn(paths().transcripts)).filter((path) => path.endsWith('.jsonl'));
  const entries = files.flatMap((path) =>
    linesOf(join(paths().transcripts, path)).map((line) => JSON.parse(line)),
  );
  return entries
    .filter(({ type }) => type === 'reply')
    .map(({ charge }) => `${charge.lane}/${charge.round}/${charge.role}`);
}

describe('a run that is killed', () => {
  it('resumes to the same files and cost, and asks for no stored reply twice', async () => {
    const calm = await project({ script: eventful });
    const expected = await calm.run();
    await calm.apply();

    const work = await project({ script: eventful });
    const { standIn } = work;
    await work.create();
    const identity = ({ step, body }) => step + canonical(body.messages);
    const answeredForGood = new Set();
    let kills = 0;
    for (; work.board().state !== 'ended'; kills++) {
      const from = standIn.requests.length;
      const { child, finished } = work.spawn(['resume']);
      // Each launch gets as far as a new request or two, and dies at another moment after that.
      const [requests, delay] = createHash('sha256').update(String(kills)).digest();
      await until(
        () => standIn.requests.length > from + (requests % 2) || child.exitCode !== null,
        'a request',
        30_000,
        1,
      );
      await sleep(delay % 60);
      if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
      await finished;

      for (const request of standIn.requests.slice(from))
        assert.ok(!answeredForGood.has(identity(request)), `${request.step} was asked again`);
      const stored = storedReplies(work);
      for (const step of new Set(stored)) {
        const distinct = [...new Set(standIn.of(step).map(identity))];
        for (const asked of distinct.slice(0, stored.filter((each) => each === step).length))
          answeredForGood.add(asked);
      }
    }
    await work.apply();

    assert.ok(kills >= 5, `only ${kills} kills`);
    assert.deepEqual(everythingIn(work.folder), everythingIn(calm.folder));
    const { outcome, cost } = work.board();
    assert.deepEqual(
      [outcome, cost.requests, cost.agentCalls],
      ['met', expected.cost.requests, expected.cost.agentCalls],
    );
  }).timeout(180_000);

  it('between two tool calls of one reply sends a valid request, doubles no edit, and counts the reply', async () => {
    const work = await project({
      script: {
        ...eventful,
        builder: (request) => (request.turn === 1 && hang ? never() : eventful.builder(request)),
      },
    });
    let hang = true;
    await work.create({ concurrency: 1 });
    const runner = work.runner();
    const driven = runner.drive();
    await until(() => work.standIn.requests.length === 2);
    runner.stop();
    await driven;

    // Back to the moment at which the second edit was on disk, but neither its result nor the reply's charge.
    const { transcripts, journal } = work.paths();
    const transcript = join(transcripts, 'guide', 'builder-1.jsonl');
    keep(transcript, linesOf(transcript).slice(0, -1));
    keep(journal, linesOf(journal).slice(0, 2));
    hang = false;
    const board = await work.resume();
    await work.apply();
    assert.equal(work.read('docs/guide.md'), '# Guide\n\n1a\n1b\n2a\n2b\nOld guide.\n');
    assert.equal(board.cost.requests, work.standIn.requests.length - 1);
  });
});

describe('the journal', () => {
  const paused = async () => {
    const work = await project({ plan: { keys: { budget_requests: 3 } } });
    await work.run();
    return work;
  };
  const onwards = { budget: { requests: 99 } };

  it('resumes with its last line cut in half', async () => {
    const work = await paused();
    appendFileSync(work.paths().journal, '{"type":"step-fini');
    assert.equal((await work.resume(onwards)).outcome, 'met');
    assert.equal(work.board().outcome, 'met');
  });

  it('pauses and says why when the disk is full, and goes on afterwards', async () => {
    const work = await paused();
    let full = false;
    const append = fs.appendFileSync;
    const filling = mock.method(fs, 'appendFileSync', (path, line, options) => {
      full ||= line.includes('"step-finished"');
      append(path, full ? line.subarray(0, 20) : line, options);
      if (full) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    });
    const board = await work.resume(onwards).finally(() => filling.mock.restore());
    assert.match(board.pauseReason, /The disk is full/);
    assert.deepEqual(board.lanes, work.board().lanes);
    assert.equal((await work.resume(onwards)).outcome, 'met');
  });

  for (const [name, spoil, says] of [
    ['from a newer version', (text) => text.replace('"format":1', '"format":2'), /made by a newer Gauntlet/],
    [
      'with a damaged line',
      (text) => text.replace('"launched"', '"launch'),
      /Line 2 of .*journal\.jsonl is damaged/,
    ],
  ]) {
    it(`${name} is refused and left alone, and can be discarded`, async () => {
      const work = await paused();
      const { journal } = work.paths();
      const spoilt = spoil(readFileSync(journal, 'utf8'));
      writeFileSync(journal, spoilt);
      const { code, stderr } = await work.cli('resume');
      assert.match(stderr, says);
      assert.deepEqual([code, readFileSync(journal, 'utf8')], [2, spoilt]);
      assert.equal((await work.cli('discard')).code, 0);
    });
  }
});
