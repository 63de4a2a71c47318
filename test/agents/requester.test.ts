import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { itemStates, project, providerFor, standInFor } from '../support/project';
import { builder, defect, submitCritique } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';

const once = (step, reply) => {
  const replies = [reply];
  return (request) => request.step === step && replies.shift();
};

describe('trouble with the API', () => {
  const passing = {
    'a rate limit': { status: 429, type: 'rate_limit_error', headers: { 'retry-after-ms': '20' } },
    'a ramp limit': { status: 429, type: 'rate_limit_error', code: 'ramp_limit_exceeded' },
    'an overload': { status: 529, type: 'overloaded_error' },
    'a server error': { status: 500 },
    'an error in mid-stream': { calls: [submitCritique()], breakOff: 'error' },
    'a dropped stream': { calls: [submitCritique()], breakOff: 'drop' },
    'a stream that ends early': { calls: [submitCritique()], breakOff: 'eof' },
    'a silent stream': { calls: [submitCritique()], breakOff: 'silence' },
    'malformed tool input': { calls: [{ name: 'submit_critique', json: '{"defects":]}' }] },
  };
  for (const [name, fault] of Object.entries(passing)) {
    it(`${name} is shown, retried and counted once, and is never an empty defect list`, async () => {
      const replies = [fault, submitCritique(defect('R3', 'docs/faq.md'))];
      const { run, notices, standIn } = await project({
        script: { critic: ({ lane }) => lane === 'faq' && replies.shift() },
      });
      const board = await run();
      assert.deepEqual([board.outcome, board.lanes[1].rounds], ['met', 2]);
      assert.match(notices.join(), /^All agents wait/);
      assert.equal(board.cost.requests, standIn.requests.filter(({ usage }) => usage).length);
    });
  }

  it('makes every agent wait out a retry-after', async () => {
    const limited = once('faq/1/builder', {
      status: 429,
      type: 'rate_limit_error',
      headers: { 'retry-after': '1' },
    });
    const slowGuide = async (request) => {
      while (request.lane === 'guide' && work.notices.length === 0) await sleep(5);
      return builder(request);
    };
    const work = await project({ script: { builder: (request) => limited(request) || slowGuide(request) } });
    await work.run();
    assert.ok(work.standIn.of('guide/1/builder')[1].at >= work.standIn.of('faq/1/builder')[0].at + 1000);
  });

  const lasting = [
    [{ status: 401, type: 'authentication_error' }, /API key was refused/],
    [{ status: 402, type: 'billing_error' }, /no credit/],
    [{ status: 400, type: 'invalid_request_error', message: 'Your credit balance is too low' }, /no credit/],
    [{ status: 429, type: 'rate_limit_error', code: 'enforced_spend_limit_reached' }, /spending limit/],
    [
      {
        status: 400,
        type: 'invalid_request_error',
        message: 'You have reached your specified workspace API usage limits',
      },
      /spending limit/,
    ],
    [{ status: 404, type: 'not_found_error', message: 'model: x' }, /not found \(model: x\)/],
  ];
  for (const [fault, says] of lasting) {
    it(`${fault.status} ${fault.message ?? fault.code ?? fault.type} pauses at once, uses no round, and can be resumed`, async () => {
      const { run, resume, standIn } = await project({ script: { critic: once('faq/1/critic', fault) } });
      const paused = await run();
      assert.match(paused.pauseReason, says);
      assert.deepEqual([itemStates(paused).R3, standIn.of('faq/1/critic').length], ['pending', 1]);
      const resumed = await resume();
      assert.deepEqual([resumed.outcome, resumed.lanes[1].rounds], ['met', 1]);
    });
  }

  it('tries a failure to start three times, and then reports its real cause', async () => {
    const gone = await standInFor({});
    await gone.close();
    const { create, resume } = await project();
    await create();
    const { pauseReason, cost } = await resume({ provider: providerFor(gone) });
    assert.match(
      pauseReason,
      /No reply from http:\/\/127\.0\.0\.1:\d+: connect ECONNREFUSED .*\(tried 3 times\)/,
    );
    assert.equal(cost.requests, 0);
  });

  it('finds a bad key or model before anything is spent', async () => {
    const standIn = await standInFor({});
    const check = (apiKey, model) => providerFor(standIn, apiKey).check(model);
    assert.equal(await check(dummyKey, 'claude-opus-5-5'), undefined);
    assert.match(await check('wrong', 'claude-opus-5-5'), /API key was refused/);
    assert.match(await check(dummyKey, 'opus'), /not found \(model: opus\)/);
  });
});
