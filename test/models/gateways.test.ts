import assert from 'node:assert/strict';
import { oneAspect } from '../support/commands';
import { drawing } from '../support/media';
import { project } from '../support/project';
import { builder, call, winning } from '../support/scripts';

/** A project whose server refuses a request for as long as `refuse` has something to say about it. */
async function behind(refuse, options = {}) {
  const script = winning(options.script);
  const guarded = Object.keys(script).map((role) => [
    role,
    (request) => {
      const message = refuse(request.body, JSON.stringify(request.body));
      return message ? { status: 400, type: 'invalid_request_error', message } : script[role](request);
    },
  ]);
  const work = await project({
    plan: { method: oneAspect },
    ...options,
    script: Object.fromEntries(guarded),
  });
  return { work, board: await work.run() };
}

const lacks = {
  'adaptive thinking': [
    (body) => body.thinking && 'adaptive thinking is not supported on this model',
    ['output_config', 'cache_control', 'strict'],
  ],
  'an effort': [
    (body) => body.output_config && 'output_config: Extra inputs are not permitted',
    ['thinking', 'cache_control', 'strict'],
  ],
  'prompt caching': [
    (_, text) => text.includes('cache_control') && 'system.0.cache_control: unknown field',
    ['thinking', 'output_config', 'strict'],
  ],
  'strict tools': [
    (_, text) => text.includes('"strict"') && 'tools.3.strict: unknown field',
    ['thinking', 'output_config', 'cache_control'],
  ],
  'replies over 8192 tokens': [
    (body) => body.max_tokens > 8192 && 'max_tokens: 64000 > 8192, which is the maximum',
    ['thinking', 'output_config', 'cache_control', 'strict'],
  ],
};

describe('a server that lacks a feature', () => {
  for (const [name, [refuse, kept]] of Object.entries(lacks)) {
    it(`carries a whole run without ${name}, is refused only once, and keeps the rest`, async () => {
      const { work, board } = await behind(refuse);
      const last = JSON.stringify(work.standIn.requests.at(-1).body);
      assert.deepEqual([board.ending, work.standIn.requests.length - board.cost.requests], ['WON', 1]);
      assert.deepEqual(
        ['thinking', 'output_config', 'cache_control', 'strict'].filter((key) => last.includes(`"${key}":`)),
        kept,
      );
      assert.deepEqual(work.notices, [`claude-opus-5-5 does not take ${name}, so the run does without.`]);
    });
  }

  it('gets the plainest request if it does not say what is wrong, and then a refusal pauses the run', async () => {
    assert.equal((await behind((body) => body.thinking && 'Bad request')).board.ending, 'WON');
    const { work, board } = await behind(() => 'Bad request');
    assert.deepEqual(
      [/refused the request \(Bad request\)/.test(board.pauseReason), work.standIn.requests.length],
      [true, 2],
    );
  });

  const noImages = (_, text) => text.includes('"type":"image"') && 'image input is not supported';

  it('tells an agent that it cannot see a picture that it happened to read', async () => {
    const script = {
      builder: (request) => request.turn === 0 && [call('read', { path: 'a.svg' }), ...builder(request)],
    };
    const { work, board } = await behind(noImages, { script, files: { 'a.svg': drawing('red') } });
    assert.deepEqual(
      [board.ending, work.standIn.of('guide/1/builder').at(-1).results[0].content.at(-1).text],
      ['WON', '[A picture, which you cannot see.]'],
    );
  });

  it('never judges pictures that it cannot see [long]', async () => {
    const plan = { method: oneAspect, keys: { medium: 'image', deliverable: 'a.svg', reference: 'b.svg' } };
    const { board } = await behind(noImages, {
      plan,
      files: { 'a.svg': drawing('red'), 'b.svg': drawing('blue') },
    });
    assert.match(board.pauseReason, /cannot see images, and this job depends on them/);
  });
});
