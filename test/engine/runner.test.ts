import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultSettings } from '../../src/core/run/settings';
import { leaveNote, requestStop, setBudget } from '../../src/engine/runner/actions';
import { never, project, until } from '../support/project';
import { stubbornCritic } from '../support/scripts';

describe('the runner', () => {
  for (const concurrency of [1, 3]) {
    it(`works on at most ${concurrency} of the due steps at once`, async () => {
      let [now, most] = [0, 0];
      const panelist = async () => {
        most = Math.max(most, ++now);
        await until(() => most >= concurrency);
        await sleep(30);
        now -= 1;
      };
      await (await project({ script: { panelist } })).run({ concurrency });
      assert.equal(most, concurrency);
    });
  }

  it('takes answers, notes and Stop from other processes while it holds the run', async () => {
    const work = await project({ script: { critic: stubbornCritic, integrator: never } });
    await work.create();
    const driven = work.runner({ waitForAnswers: true }).drive();
    await until(() => work.board().state === 'waiting');

    leaveNote(work.paths(), 'faq', 'Mind E42.');
    const answers = await Promise.all(
      ['Short.', 'Long.'].map((note) => work.cli('decide', 'd1', 'adjust-rubric', '--note', note)),
    );
    assert.deepEqual(answers.map(({ code }) => code).sort(), [0, 2]);
    const winner = answers[0].code === 0 ? 'Short.' : 'Long.';
    await until(() => work.board().activity.lanes.integration === 'integrator is thinking');
    assert.match(work.standIn.of('faq/4/builder')[0].latest, new RegExp(`Mind E42[^]*R3: ${winner}`));
    assert.ok(readFileSync(join(work.paths().directory, 'plan-2.md'), 'utf8').endsWith(`**R3** ${winner}\n`));
    assert.doesNotMatch(work.read('plan.md'), /Short|Long/);

    requestStop(work.paths());
    assert.equal((await driven).board.pauseReason, 'You stopped the run.');
  });

  it('ends at once on finish, though an agent is still at work', async () => {
    const work = await project({
      script: { critic: stubbornCritic, builder: ({ lane }) => lane === 'guide' && never() },
    });
    await work.create();
    const driven = work.runner().drive();
    await until(() => work.board().decisions.length > 0);
    await work.decide('d1', 'finish');
    assert.equal((await driven).board.ending, 'FINISHED');
  });

  it('keeps its run while it is only asleep, and loses it when it is dead', async () => {
    let hang = true;
    const work = await project({ script: { builder: () => hang && never() } });
    const { child, finished } = work.spawn(['run', 'plan.md']);
    await until(() => work.standIn.requests.length === 2);
    child.kill('SIGSTOP');
    assert.throws(() => work.runner(), /in use by process/);
    child.kill('SIGKILL');
    await finished;
    assert.equal(work.board().pauseReason, 'It was interrupted.');
    hang = false;
    assert.equal((await work.resume()).outcome, 'met');
  });

  it('reports a step that keeps failing with its cause, and exits with 4', async () => {
    const work = await project();
    rmSync(join((await work.create()).repository, 'objects'), { recursive: true });
    const { code, stdout } = await work.cli('resume');
    assert.equal(code, 4);
    assert.match(stdout, /The step \w+\/1\/builder failed 3 times: git read-tree failed: fatal/);
  });

  describe('counts cost', () => {
    const usage = {
      input_tokens: 1000,
      cache_read_input_tokens: 10_000,
      cache_creation_input_tokens: 300,
      cache_creation: { ephemeral_5m_input_tokens: 100, ephemeral_1h_input_tokens: 200 },
    };

    it('by every kind of token, at the price of the model that the role has', async () => {
      const work = await project({
        script: {
          integrator: () => ({
            calls: [{ name: 'submit_integration', input: { summary: '', conflicts: [] } }],
            usage,
          }),
        },
      });
      const { cost } = await work.run({ roles: { integrator: { model: 'claude-sonnet-5-5' } } });
      const [{ body, usage: sent }] = work.standIn.of('integration/1/integrator');
      assert.equal(body.model, 'claude-sonnet-5-5');
      assert.equal(cost.byRole.integrator.usd, (2000 + 1000 + 250 + 800 + 10 * sent.output_tokens) / 1e6);
      assert.deepEqual(work.board().cost, cost);
    });

    it('as unknown, not zero, for a model without a price, and then refuses a budget in dollars', async () => {
      const settings = { default: { ...defaultSettings.default, model: 'claude-unlisted' } };
      const work = await project({ plan: { keys: { budget_requests: 3 } } });
      assert.equal((await work.run(settings)).cost.usd, null);
      await assert.rejects(work.resume({ budget: { usd: 5 } }), /needs a price for claude-unlisted/);
      await assert.rejects(
        (await project({ plan: { keys: { budget_usd: 5 } } })).create(settings),
        /line 8: A budget in dollars/,
      );
    });

    it('before each request, and passes a budget only by those under way', async () => {
      const work = await project({ plan: { keys: { budget_usd: 0.001 } } });
      assert.match((await work.run()).pauseReason, /budget of .* is used up/);
      assert.ok(work.standIn.requests.length <= 2);
      setBudget(work.store, work.paths(), { usd: 5, requests: null });
      assert.equal((await work.resume()).outcome, 'met');
    });
  });
});

describe('a new budget', () => {
  it('is refused below what is spent, and once raised is no longer given as the reason to pause', async () => {
    const work = await project({ plan: { keys: { budget_requests: 4 } } });
    await work.run();
    const { code, stderr } = await work.cli('resume', '--budget-requests', '2');
    assert.deepEqual(
      [code, /already used 4 requests/.test(stderr), work.board().budget.requests],
      [2, true, 4],
    );
    assert.throws(() => setBudget(work.store, work.paths(), { usd: 0.0001, requests: 4 }), /already used/);
    setBudget(work.store, work.paths(), { usd: null, requests: 40 });
    assert.equal(work.board().pauseReason, 'The budget is raised. Resume to go on.');
  });
});
