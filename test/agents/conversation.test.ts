import assert from 'node:assert/strict';
import { itemStates, project } from '../support/project';
import { builder, call, defect, submitBuild, submitCritique, write } from '../support/scripts';
import { canonical } from '../support/stand-in/rules';

/** Gives these replies to a step's requests in turn, and then leaves it to the default script. */
const inTurn =
  (step, ...replies) =>
  (request) =>
    request.step === step && replies.shift();
const isFresh = ({ body }) => body.messages.length === 1 && !/discarded/.test(JSON.stringify(body.messages));

describe('an agent call', () => {
  it('streams with adaptive thinking, only ever appends to its history, and reads it from the cache', async () => {
    const critic = inTurn('faq/1/critic', submitCritique(defect('R3', 'docs/faq.md')));
    const { run, standIn } = await project({ script: { critic } });
    assert.equal((await run()).outcome, 'met');

    const requests = [...standIn.of('faq/1/builder'), ...standIn.of('faq/2/builder')];
    const { model, thinking, output_config } = requests[0].body;
    assert.deepEqual([model, thinking.type, output_config.effort], ['claude-opus-5-5', 'adaptive', 'high']);
    for (const [index, { body, usage }] of requests.slice(1).entries()) {
      const earlier = requests[index];
      assert.equal(
        canonical(body.messages.slice(0, earlier.body.messages.length)),
        canonical(earlier.body.messages),
      );
      assert.equal(
        usage.cache_read_input_tokens,
        earlier.usage.cache_read_input_tokens + earlier.usage.cache_creation_input_tokens,
      );
    }
    assert.ok(isFresh(standIn.of('faq/2/critic')[0]));
  });

  it('gives judges no tool that writes, and runs none that they make up', async () => {
    const critic = inTurn('faq/1/critic', write('docs/faq.md', 'Meddled.'));
    const { run, standIn, apply, read } = await project({ script: { critic } });
    await run();
    await apply();
    assert.deepEqual(standIn.of('faq/1/critic')[0].tools, ['read', 'list', 'search', 'submit_critique']);
    assert.deepEqual(standIn.of('panel-1/1/panelist')[0].tools, ['read', 'list', 'search', 'submit_verdict']);
    assert.match(standIn.of('faq/1/critic')[1].results[0].content, /You have no tool "write"/);
    assert.doesNotMatch(read('docs/faq.md'), /Meddled/);
  });

  it('returns an invalid submission as a tool error that says what to fix', async () => {
    const critic = inTurn(
      'faq/1/critic',
      submitCritique(defect('R9', 'gone.md')),
      call('submit_critique', { defects: 'none' }),
    );
    const { run, standIn } = await project({ script: { critic } });
    assert.equal((await run()).outcome, 'met');
    const [, [first], [second]] = standIn.of('faq/1/critic').map(({ results }) => results);
    assert.deepEqual([first.is_error, second.is_error], [true, true]);
    assert.match(first.content, /"R9" is not one of your items\. Use one of: R3\.[^]*no file "gone\.md"/);
    assert.match(second.content, /expected array[^]*defects/);
  });

  const noAnswers = {
    'praise in prose': { text: 'Looks great!' },
    'an empty reply': { text: '', thinking: '' },
    'a refusal': { calls: [submitCritique()], stop: 'refusal' },
    'a cut-off submission': {
      calls: [{ name: 'submit_critique', json: '{"defects":[' }],
      stop: 'max_tokens',
    },
    'a failed schema': { calls: [submitCritique()], stop: 'schema_enforcement_failed' },
    'an unknown stop reason': { calls: [submitCritique()], stop: 'something_new' },
    'a paused turn': { text: 'One moment.', stop: 'pause_turn' },
    'an invalid submission': submitCritique(defect('R9', 'docs/faq.md')),
  };
  for (const [name, reply] of Object.entries(noAnswers)) {
    it(`never takes ${name} as a pass: three tries, a new agent, then a pause`, async () => {
      const { run, resume, standIn } = await project({
        script: { critic: inTurn('faq/1/critic', ...Array(6).fill(reply)) },
      });
      const board = await run();
      assert.deepEqual([board.state, itemStates(board).R3], ['paused', 'pending']);
      assert.match(board.pauseReason, /no valid answer for faq\/1\/critic/);
      const requests = standIn.of('faq/1/critic');
      assert.equal(requests.length, 6);
      assert.deepEqual(requests[3].body, requests[0].body);
      assert.equal((await resume()).outcome, 'met');
    });
  }

  it('runs no tool of a reply that was cut off, and asks again with more room', async () => {
    const cut = {
      calls: [write('whole.md', 'x'), { name: 'write', json: '{"path":"cut.md","content":"ab' }],
      stop: 'max_tokens',
    };
    const { run, apply, standIn } = await project({ script: { builder: inTurn('faq/1/builder', cut) } });
    await run();
    assert.deepEqual((await apply()).written, ['docs/faq.md', 'docs/guide.md']);
    const [first, second] = standIn.of('faq/1/builder');
    assert.ok(second.body.max_tokens > first.body.max_tokens);
  });

  it('answers all calls of one reply in order, and runs the submission last', async () => {
    const calls = [
      submitBuild(),
      call('read', { path: '/etc/hostname' }),
      write('docs/faq.md/x', ''),
      write('late.md', 'x'),
    ];
    const critic = inTurn('faq/1/critic', submitCritique(defect('R3', 'late.md')));
    const { run, standIn, home } = await project({
      script: { builder: inTurn('faq/1/builder', calls), critic },
    });
    await run();
    const { results } = standIn.of('faq/2/builder')[0];
    assert.deepEqual(
      results.map(({ is_error }) => is_error),
      [false, true, true, false],
    );
    assert.ok(!JSON.stringify(standIn.requests).includes(home));
  });

  it('stops an agent that makes the same call for ever', async () => {
    const { run } = await project({ script: { critic: () => call('list', { glob: '*' }) } });
    assert.match((await run()).pauseReason, /You keep making the same call/);
  });

  const overflows = {
    'the API refuses its length': {
      status: 400,
      type: 'invalid_request_error',
      message: 'prompt is too long',
    },
    'a reply runs out of context': { text: 'So', stop: 'model_context_window_exceeded' },
    'it has grown very long': { calls: [call('list', { glob: '*' })], usage: { input_tokens: 700_000 } },
  };
  for (const [name, overflow] of Object.entries(overflows)) {
    it(`goes on from a summary, with rubric and ledger, when ${name}`, async () => {
      const critic = inTurn('faq/1/critic', submitCritique(defect('R3', 'docs/faq.md', 'E42 has no fix.')));
      const { run, standIn, apply } = await project({
        script: { critic, builder: inTurn('faq/2/builder', write('notes.md', 'x'), overflow) },
      });
      assert.equal((await run()).outcome, 'met');
      const restarted = standIn.of('faq/2/builder')[2];
      assert.ok(isFresh(restarted));
      assert.match(
        restarted.text,
        /wombat[^]*Round 1: Scripted build[^]*R3: Each common[^]*Open\.[^]*E42 has no fix[^]*- notes\.md/,
      );
      assert.ok((await apply()).written.includes('notes.md'));
    });
  }

  it('sends no lone surrogate, whatever a file holds', async () => {
    const files = {
      'odd.txt': Buffer.from('\ufeffa\ud800b', 'utf16le'),
      'long.txt': `x${'😀'.repeat(30_000)}`,
    };
    const reads = ['odd.txt', 'long.txt'].map((path) => call('read', { path }));
    const script = {
      builder: (request) =>
        request.body.messages.length === 1 ? reads : builder({ ...request, turn: request.turn - 1 }),
    };
    assert.equal((await (await project({ files, script })).run()).outcome, 'met');
  });
});
