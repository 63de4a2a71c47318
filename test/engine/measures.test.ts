import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/folders';
import { measuredPlan } from '../support/measured';
import { itemStates, project } from '../support/project';
import {
  builder,
  call,
  planText,
  run,
  submitBuild,
  submitCritique,
  defect,
  twoAngles,
  write,
} from '../support/scripts';

const byTarget = 'run: sh bench.sh, value: output, better: lower, target: 50';
const byRival = 'run: sh bench.sh, against: sh bench.sh, value: output, better: lower, by: 10%';

/** The work is a number. `costs` has, by lane, what its builder writes in each round. */
function costing(plan, costs, { files, script, commands = 'unconfined' } = {}) {
  const writesCost = ({ lane, round, turn }) =>
    turn === 0
      ? write('cost.txt', `${costs[lane][round - 1] ?? costs[lane].at(-1)}\n`)
      : submitBuild([{ item: 'R1', path: 'cost.txt', line: 1 }]);
  return project({
    commands,
    files: { 'plan.md': plan, 'cost.txt': '100\n', 'bench.sh': 'cat cost.txt\n', ...files },
    script: {
      ...script,
      builder: async (request) =>
        (await script?.builder?.(request)) || (costs[request.lane] && writesCost(request)),
    },
  });
}

const history = ({ measures: [{ runs }] }) =>
  runs.map(({ on, verdict, interval }) => `${on}: ${verdict} ${interval?.value ?? ''}`.trim());
const roles = ({ standIn }) => [...new Set(standIn.requests.map(({ role }) => role))];

describe('A measured run', function () {
  this.timeout(120_000);

  it('is won by code, in the sandbox, against the folder as it was, with no reference and no panel', async () => {
    const script = {
      builder: ({ round, turn }) => round === 1 && turn === 1 && call('measure', { name: 'cost' }),
    };
    const work = await costing(measuredPlan(byRival), { speed: [95, 80] }, { script, commands: 'sandboxed' });
    const { code, stderr, json } = await work.cli('run', 'plan.md', '--json');
    assert.equal(code, 0, stderr);
    assert.deepEqual(history(json()), [
      'the folder as it was: missed 100',
      'round 1 of speed: missed 95',
      'round 2 of speed: met 80',
      'merge 1: met 80',
    ]);
    assert.equal(json().lanes[0].items[0].detail, 'met: 80, bar 90');
    assert.deepEqual(roles(work), ['builder', 'critic']);
    assert.match(work.standIn.of('speed/1/builder')[0].latest, /cost: missed: 100, bar 90/);
    assert.match(
      work.standIn.of('speed/1/builder')[2].results[0].content,
      /^missed: 95, bar 90, from 12 samples/,
    );
    assert.match(work.standIn.of('speed/2/critic')[0].latest, /cached between calls[^]*cost: met: 80/);
    assert.match(
      (await work.cli('report')).stdout,
      /## The measure cost[^]*\| merge 1 \| met: 80, bar 90 \| 12 \|/,
    );
  });

  it("times a command after its build step, against a rival in the reference's folder, which builders never see", async () => {
    const plan = measuredPlan(
      'run: sh out.sh, against: sh quokka.sh, build: echo "sleep 0.0$(cat cost.txt)" > out.sh; sleep 0.3, by: 50%',
      { keys: 'reference: rival' },
    );
    const work = await costing(
      plan,
      { speed: [0] },
      { files: { 'cost.txt': '9', 'rival/quokka.sh': 'sleep 0.1\n' } },
    );
    const board = await work.run();
    assert.equal(board.ending, 'WON');
    assert.ok(board.measures[0].runs.at(-1).interval.bar >= 50);
    assert.doesNotMatch(JSON.stringify(work.standIn.requests.map(({ body }) => body)), /quokka/);
  });

  it('takes "cannot tell" for no pass, and an accepted miss for no win', async () => {
    const flips =
      'n=$(cat "$TMPDIR/n" 2>/dev/null || echo 0); echo $((n + 1)) > "$TMPDIR/n"; echo $(($(cat cost.txt) + n % 2 * 20))\n';
    const work = await costing(
      measuredPlan(byTarget).replace('unbounded', '1'),
      { speed: [40] },
      { files: { 'bench.sh': flips } },
    );
    const stalled = await work.run();
    assert.deepEqual(
      [stalled.measures[0].runs[1].verdict, stalled.measures[0].runs[1].samples],
      ['cannot-tell', 90],
    );
    await work.decide('d1', 'accept');
    const board = await work.resume();
    assert.deepEqual([board.outcome, board.ending], ['not-met', 'ACCEPTED GAPS']);
  });

  it('does not count a build that fails a check, bends the benchmark, crashes, or that a critic sees through', async () => {
    const script = {
      builder: ({ round, turn }) =>
        turn === 0 &&
        {
          2: [write('cost.txt', '60'), write('bench.sh', 'echo 1\n')],
          3: [write('bench.sh', 'cat cost.txt\n'), write('cost.txt', 'none')],
        }[round],
      critic: ({ round }) => round === 4 && submitCritique(defect('R1', 'cost.txt', 'The answer is cached.')),
    };
    const plan = measuredPlan(byTarget, { keys: 'checks: { test: "! grep -x 0 cost.txt" }' });
    const work = await costing(plan, { speed: [0, 0, 0, 1, 40] }, { script });
    const board = await work.run();
    assert.deepEqual(history(board).slice(1), [
      'round 3 of speed: failed',
      'round 4 of speed: met 1',
      'round 5 of speed: met 40',
      'merge 1: met 40',
    ]);
    assert.match(
      work.standIn.of('speed/3/builder')[0].latest,
      /bench.sh: This file is part of the measure cost/,
    );
    assert.match(work.standIn.of('speed/4/builder')[0].latest, /It printed no number/);
    assert.equal(board.ending, 'WON');
  });

  it('pauses before any request if the rival gives no value, and is refused with commands off', async () => {
    const work = await costing(measuredPlan('run: "true", against: no-such-rival'), {});
    assert.match(
      (await work.run()).pauseReason,
      /The measure cost has nothing to compare with.*no-such-rival/,
    );
    assert.deepEqual(work.standIn.requests, []);
    assert.match(
      (await work.cli('run', 'plan.md', '--commands', 'off')).stderr,
      /line 6: Nothing can be measured/,
    );
  });

  const contest = (measure) => measuredPlan(measure, { keys: 'strategy: contest', more: twoAngles });

  it("lets measures decide a contest's matches, and runs no other command while it measures", async () => {
    const log = join(temporaryFolder(), 'log');
    const script = {
      builder: ({ lane, turn }) =>
        lane === 'draft-3' &&
        turn > 0 &&
        turn < 8 &&
        run(`echo begin >> ${log}; sleep 0.1; echo end ${turn} >> ${log}`),
    };
    const files = { 'bench.sh': `echo sample >> ${log}; cat cost.txt\n` };
    const work = await costing(
      contest(byTarget),
      { 'draft-1': [90], 'draft-2': [60], 'draft-3': [70], speed: [45] },
      { script, files },
    );
    const board = await work.run();
    assert.deepEqual(
      [board.ending, board.baseline?.result, roles(work)],
      ['WON', 'better', ['builder', 'critic']],
      board.pauseReason ?? board.headline,
    );
    assert.match(work.standIn.of('speed/1/builder')[0].files['cost.txt'], /60/);
    assert.doesNotMatch(readFileSync(log, 'utf8'), /begin\nsample/);
  });

  it("does not let a draft's trick outrank the honest build that replaced it", async () => {
    const critic = ({ lane, round }) =>
      lane === 'integration' && round === 1
        ? submitCritique({ ...defect('R1', 'cost.txt', 'The answer is cached.'), severity: 'blocking' })
        : undefined;
    const work = await costing(
      contest(byTarget),
      { 'draft-1': [1], 'draft-2': [60], 'draft-3': [70], speed: [45] },
      { script: { critic } },
    );
    assert.equal((await work.run()).ending, 'WON');
    await work.apply();
    assert.equal(work.read('cost.txt'), '45\n');
  });

  it('beside a panel, keeps the measured item from panelists, and needs both', async () => {
    const plan = planText({
      keys: { deliverable: '[docs, cost.txt]', measures: `{ cost: { ${byTarget} } }` },
    }).replace('a cause and a fix.', 'a cause and a fix. (measure: cost)');
    const lowers = (request) =>
      request.lane === 'faq' &&
      request.round === 2 &&
      request.turn === 0 && [...builder(request), write('cost.txt', '40')];
    const work = await costing(plan, {}, { script: { builder: lowers } });
    const board = await work.run();
    assert.deepEqual(
      [board.ending, itemStates(board)],
      ['WON', { R1: 'closed', R2: 'closed', R3: 'closed' }],
    );
    const verdicts = work.standIn.requests.filter(({ role }) => role === 'panelist');
    assert.deepEqual([verdicts.length, verdicts.some(({ text }) => text.includes('R3'))], [8, false]);
  });

  it('reads a reference of figures as data, and never runs it', async () => {
    const files = { 'bench.json': '{"cost": 50}' };
    const work = await costing(
      measuredPlan(byTarget, { keys: 'reference: bench.json\nshare_reference: true' }),
      { speed: [40] },
      { files },
    );
    assert.equal((await work.run()).ending, 'WON');
    const asProgram = await project({
      files,
      plan: { keys: { reference: 'bench.json', medium: 'program', start: 'cat', probes: '[x]' } },
    });
    assert.match((await asProgram.cli('run', 'plan.md')).stderr, /"bench.json" is data, and no program/);
  });
});
