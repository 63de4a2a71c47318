import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accessFromVariables, connectModels } from '../../src/models/connect';
import { never, project, standInFor, until } from '../support/project';
import { builder, call } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';
import { variablesFor } from '../support/stand-in/wires';

/** What every provider must do, over HTTP and through its vendor's SDK. The errors are in each service's own words. */

const claudeErrors = {
  overflow: {
    status: 400,
    type: 'invalid_request_error',
    message: 'prompt is too long: 1000001 tokens > 1000000 maximum',
  },
  busy: { status: 429, type: 'rate_limit_error', headers: { 'retry-after': '7' } },
  unpaid: { status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' },
};
const providers = {
  'claude-opus-5-5': { wire: 'messages', ...claudeErrors },
  'vertex:claude-opus-5-5': {
    wire: 'vertex',
    ...claudeErrors,
    unpaid: { status: 403, message: 'This API method requires billing to be enabled.' },
  },
  'bedrock:global.anthropic.claude-opus-5-5': {
    wire: 'bedrock',
    overflow: { status: 400, message: 'Input is too long for requested model.' },
    busy: {
      status: 429,
      message: 'Too many tokens, please wait before trying again.',
      headers: { 'retry-after': '7' },
    },
    unpaid: { status: 403, message: 'Model access is denied due to INVALID_PAYMENT_INSTRUMENT' },
  },
  'openai:gpt-6.2-sol': {
    wire: 'responses',
    overflow: {
      status: 400,
      code: 'context_length_exceeded',
      message: 'Your input exceeds the context window of this model.',
    },
    busy: { status: 429, code: 'rate_limit_exceeded', headers: { 'retry-after-ms': '7000' } },
    unpaid: { status: 429, code: 'insufficient_quota', message: 'You exceeded your current quota.' },
  },
  'gemini:gemini-4-argon': {
    wire: 'gemini',
    overflow: {
      status: 400,
      message: 'The input token count (1196265) exceeds the maximum number of tokens allowed (1048575).',
    },
    busy: {
      status: 429,
      details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '7s' }],
    },
    unpaid: {
      status: 429,
      details: [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }] }],
    },
  },
  'chat:local-1': {
    wire: 'chat',
    overflow: {
      status: 400,
      message: 'request (9001 tokens) exceeds the available context size (4096 tokens)',
    },
    busy: { status: 429, headers: { 'retry-after': '7' } },
    unpaid: { status: 402, message: 'Insufficient credits.' },
  },
  // Ollama has no cache to report, no word for a refusal, and names no time to wait.
  'ollama:local-1': {
    wire: 'ollama',
    isPlain: true,
    // It is asked again with twice the context, up to the model's own.
    overflows: 3,
    overflow: { status: 400, message: 'the input length exceeds the context length' },
    busy: { status: 503, message: 'server busy, please try again' },
    unpaid: { status: 402, message: 'payment required' },
  },
};

const jpeg = readFileSync(join(__dirname, '../fixtures/green.jpg'), 'base64');
const text = (words) => ({ type: 'text', text: words });
const image = { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: jpeg } };
const read = (path) => call('read', { path });

async function talk(models, replies, key = dummyKey) {
  const standIn = await standInFor({ critic: () => replies.shift() });
  const provider = await connectModels([models].flat(), (each) =>
    accessFromVariables(each, variablesFor(standIn.url, key)),
  );
  const messages = [{ role: 'user', content: [text('Judge it.'), text('first.jpg:'), image] }];
  const notices = [];
  const schema = {
    type: 'object',
    properties: { path: { type: 'string' } },
    required: ['path'],
    additionalProperties: false,
  };
  async function send(more = {}, signal = new AbortController().signal) {
    const tools = [{ name: 'read', description: 'Reads.', schema, strict: true }];
    const request = {
      model: [models].flat()[0],
      effort: 'high',
      step: 'guide/1/critic',
      system: 'Be harsh.',
      tools,
      messages,
    };
    const outcome = await provider.send({ ...request, needsPictures: true, ...more }, signal, (notice) =>
      notices.push(notice),
    );
    assert.deepEqual(standIn.faults, []);
    return outcome;
  }
  /** Goes on as a resumed run would, with the reply as a transcript stores it. */
  function answer({ content }, ...results) {
    const calls = content.filter(({ type }) => type === 'tool_use');
    messages.push(JSON.parse(JSON.stringify({ role: 'assistant', content })), {
      role: 'user',
      content: calls.map(({ id }, index) => ({
        type: 'tool_result',
        tool_use_id: id,
        is_error: false,
        content: 'Read.',
        ...results[index],
      })),
    });
  }
  return { standIn, provider, notices, send, answer };
}

for (const [model, { wire, isPlain, overflows = 1, overflow, busy, unpaid }] of Object.entries(providers)) {
  describe(`The provider of ${model}`, () => {
    it('calls tools, and sends back their results, their pictures and the reasoning', async () => {
      const { standIn, send, answer } = await talk(model, [
        { thinking: 'Both, first.', text: 'Reading.', calls: [read('é.md'), read('b.jpg')] },
        read('c'),
      ]);
      const reply = await send();
      assert.equal(reply.stop, 'finished');
      assert.deepEqual(
        reply.content.flatMap(({ input }) => input ?? []),
        [{ path: 'é.md' }, { path: 'b.jpg' }],
      );
      answer(
        reply,
        { content: 'No such file.', is_error: true },
        { content: [text('A picture.'), text('b.jpg:'), image] },
      );
      assert.equal((await send()).stop, 'finished');

      const request = standIn.requests[1];
      assert.deepEqual(
        [request.wire, request.step, request.tools, request.body.system[0].text],
        [wire, 'guide/1/critic', ['read'], 'Be harsh.'],
      );
      assert.equal(request.body.model, model.replace(/^\w+:/, ''));
      assert.deepEqual(
        request.body.messages[1].content.map((block) => block.thinking ?? block.text ?? block.input.path),
        ['Both, first.', 'Reading.', 'é.md', 'b.jpg'],
      );
      assert.deepEqual(
        request.results.map(({ is_error }) => is_error),
        [true, false],
      );
      assert.deepEqual(request.pictures, { 'first.jpg': jpeg, 'b.jpg': jpeg });
    });

    it("goes on with another vendor's conversation", async () => {
      const other = wire === 'responses' ? 'claude-opus-5-5' : 'openai:gpt-6.2-sol';
      const { send, answer } = await talk([model, other], [read('a'), read('b')]);
      answer(await send({ model: other }));
      assert.equal((await send()).stop, 'finished');
    });

    it('counts each token once', async () => {
      const usage = {
        input_tokens: 700,
        cache_read_input_tokens: 300,
        cache_creation_input_tokens: 0,
        cache_creation: null,
        output_tokens: 51,
      };
      const reply = await (await talk(model, [{ calls: [read('a')], usage }])).send();
      const [input, cacheRead] = isPlain ? [1000, 0] : [700, 300];
      assert.deepEqual(reply.usage, { input, cacheRead, output: 51, cacheWrite5m: 0, cacheWrite1h: 0 });
    });

    it('estimates a usage of zero, and says so', async () => {
      const usage = {
        input_tokens: 0,
        cache_creation_input_tokens: 0,
        cache_creation: null,
        output_tokens: 0,
      };
      const { send, notices } = await talk(model, [{ calls: [read('a')], usage }]);
      assert.ok((await send()).usage.input > 1000);
      assert.match(notices.join(), /estimated/);
    });

    it('never takes a reply that is cut off, refused or broken for a whole one', async () => {
      const calls = [read('a')];
      const { send } = await talk(model, [
        { calls, stop: 'max_tokens' },
        { calls, breakOff: 'eof' },
        { stop: 'refusal' },
      ]);
      assert.equal((await send()).stop, 'cut-off');
      assert.equal((await send()).cause, 'busy');
      if (!isPlain) assert.equal((await send()).stop, 'refused');
    });

    it('tells an overflow, a rate limit and an account that cannot pay apart', async () => {
      const { send, standIn } = await talk(model, [...Array(overflows).fill(overflow), busy, unpaid]);
      const outcomes = [await send(), await send(), await send()];
      assert.deepEqual(
        outcomes.map(({ cause }) => cause),
        ['history', 'busy', 'fatal'],
      );
      assert.equal(outcomes[1].retryAfterMs, isPlain ? null : 7000);
      assert.equal(standIn.requests.length, overflows + 2);
    });

    it('says that a key was refused, and does not show it', async () => {
      const { badKey, message } = await (await talk(model, [], 'a-wrong-key-1234')).send();
      assert.equal(badKey, true);
      assert.doesNotMatch(message, /wrong-key/);
    });

    it('stops at once', async () => {
      const { send, standIn } = await talk(model, [never()]);
      const stop = new AbortController();
      const outcome = send({}, stop.signal);
      await until(() => standIn.requests.length > 0);
      stop.abort();
      assert.equal((await outcome).cause, 'aborted');
    });

    it('builds for a judge of another vendor, is killed, and resumes to a win without paying twice', async () => {
      const judge = wire === 'gemini' ? 'openai:gpt-6.2-sol' : 'gemini:gemini-4-argon';
      let hangs = true;
      const work = await project({
        script: { builder: (request) => (hangs && request.turn === 1 ? never() : builder(request)) },
      });
      const variables = variablesFor(work.standIn.url, dummyKey);
      const first = work.spawn(['run', 'plan.md', '--model', model, '--judge-model', judge], variables);
      await until(() => work.standIn.requests.filter(({ turn }) => turn === 1).length === 2);
      first.child.kill('SIGKILL');
      await first.finished;
      hangs = false;

      const { code, stderr } = await work.spawn(['resume'], variables).finished;
      assert.equal(code, 0, stderr);
      assert.deepEqual(
        work.standIn.of('guide/1/builder').map(({ turn }) => turn),
        [0, 1, 1],
      );
      const wiresOf = (wanted) => [
        ...new Set(work.standIn.requests.filter(({ role }) => role === wanted).map((each) => each.wire)),
      ];
      assert.deepEqual(
        [wiresOf('builder'), wiresOf('panelist')],
        [[wire], [wire === 'gemini' ? 'responses' : 'gemini']],
      );
    });
  });
}

describe('A local server', () => {
  const noPictures = {
    status: 500,
    message: 'image input is not supported - hint: you may need to provide the mmproj',
  };

  it('that refuses pictures with a 500 is not retried, and never judges a picture unseen', async () => {
    const { send, standIn } = await talk('chat:local-1', [noPictures]);
    assert.match((await send()).message, /cannot see images/);
    assert.equal(standIn.requests.length, 1);
  });

  it('does a job that needs no pictures without them, and says so', async () => {
    const { send, standIn, notices } = await talk('chat:local-1', [noPictures, read('a')]);
    assert.equal((await send({ needsPictures: false })).stop, 'finished');
    assert.deepEqual(standIn.requests[1].pictures, {});
    assert.match(notices.join(), /does not take images/);
  });

  it("is asked for a shorter reply after vLLM's complaint", async () => {
    const message =
      "This model's maximum context length is 32768 tokens. However, you requested 64000 output tokens and your prompt contains 900 input tokens";
    const { send, standIn } = await talk('claude-opus-5-5', [{ status: 400, message }, read('a')]);
    assert.equal((await send()).stop, 'finished');
    assert.equal(standIn.requests[1].body.max_tokens, 8192);
  });

  it('is not sent pictures that Ollama would drop', async () => {
    const { send, standIn } = await talk('ollama:blind', []);
    assert.match((await send()).message, /cannot see images/);
    assert.equal(standIn.requests.length, 0);
  });

  it('gets a fresh conversation after "Too much media"', async () => {
    const { send } = await talk('chat:local-1', [
      { status: 400, message: 'Too much media: 0 document pages + 101 images > 100' },
    ]);
    assert.equal((await send()).cause, 'history');
  });
});
