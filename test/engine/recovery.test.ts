import assert from 'node:assert/strict';
import fs, { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { eventfulLoop as eventful } from '../support/eventful';
import { never, project, until } from '../support/project';

const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1);
const keep = (path, lines) => writeFileSync(path, lines.map((line) => `${line}\n`).join(''));

describe('a run that is killed', () => {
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
      append(path, full ? line.slice(0, 20) : line, options);
      if (full) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    });
    const board = await work.resume(onwards).finally(() => filling.mock.restore());
    assert.match(board.pauseReason, /The disk is full/);
    assert.deepEqual(board.lanes, work.board().lanes);
    assert.equal((await work.resume(onwards)).outcome, 'met');
  });

  for (const [name, spoil, says] of [
    [
      'with a newer kind of entry',
      (text) => `${text}{"type":"matched","at":1}\n`,
      /made by a newer Gauntlet: line \d+/,
    ],
    [
      'with a newer kind of event',
      (text) =>
        `${text}{"type":"step-finished","at":1,"step":"a/1/b","events":[{"type":"matched"}],"notices":[]}\n`,
      /made by a newer Gauntlet/,
    ],
    [
      'with a newer medium',
      (text) => text.replaceAll('"medium":"text"', '"medium":"video"'),
      /newer Gauntlet: it has `medium: video`/,
    ],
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
