import assert from 'node:assert/strict';
import { readFile } from '../support/folders';
import { project } from '../support/project';
import { builtText, call, contestPlan, matchVerdict, prefersReference, usualScore } from '../support/scripts';

const scoutFindsAGap = (request) => request.step === 'panel-3/1/panelist' && prefersReference(request);
const contest = (script = {}, plan = {}) =>
  project({ plan: contestPlan(plan), script: { panelist: scoutFindsAGap, ...script } });

describe('a contest on the command line', () => {
  it('wins, says what it earned, and lets any draft be opened or applied', async () => {
    const work = await contest();
    const { code, stderr, json } = await work.cli('run', 'plan.md', '--json');
    const { ending, baseline, cost, lanes } = json();
    assert.deepEqual([code, ending, baseline.result], [0, 'WON', 'better']);
    assert.equal(baseline.costRatio, Math.round((10 * cost.usd) / cost.byLane['draft-1'].usd) / 10);
    assert.match(stderr, /match-1: draft 2 beat the plain pass in both orders/);
    assert.deepEqual(
      lanes
        .filter(({ id }) => id.startsWith('match-'))
        .map(({ detail }) => detail.replace(' in both orders', '')),
      [
        'draft 2 beat the plain pass',
        'draft 2 beat draft 3',
        'merge 1 beat draft 2',
        'merge 1 beat a padded copy',
        'merge 1 beat the plain pass',
      ],
    );
    assert.ok(!work.standIn.steps().some((step) => step.startsWith('guide/')));
    for (const { lane, body } of work.standIn.requests)
      assert.equal(JSON.stringify(body).includes('quokka'), lane.startsWith('panel-'), lane);

    const { stdout: report } = await work.cli('report');
    assert.match(
      report,
      /^\*\*WON\.\*\*.*Preferred to a single pass in both orders, at [\d.]+ times its cost\.\n\n## What the run earned/m,
    );
    assert.match(
      report,
      /\| Merge 1 \| Merge 1 beat draft 2 in both orders\. \| 10 words \|\n\n- The reference has 6 words/,
    );

    assert.equal(
      readFile((await work.cli('open', 'draft-3')).stdout.trim(), 'docs/faq.md'),
      builtText('draft-3', 1),
    );
    assert.match(
      (await work.cli('apply', '--build', 'draft-9')).stderr,
      /no build "draft-9"\. Choose from: draft-1, draft-2, draft-3, merge-1/,
    );
    await work.cli('apply', '--build', 'Draft-1');
    assert.deepEqual([work.read('docs/faq.md'), work.board().applied], [builtText('draft-1', 1), false]);
    await work.cli('undo');
    await work.cli('apply');
    assert.deepEqual(
      [work.read('docs/guide.md'), work.read('docs/faq.md')],
      [builtText('draft-2', 1), builtText('faq', 1)],
    );
  });

  it("gets missing angles from the planner, and shows them in the run's copy of the plan", async () => {
    const work = await contest({}, { more: '', keys: { budget_requests: 3 } });
    const before = work.read('plan.md');
    await work.cli('run', 'plan.md');
    assert.match(
      readFile(work.paths().directory, 'plan-2.md'),
      /## Angles\n\n- \*\*lean\*\*: Make it lean\.\n- \*\*story\*\*/,
    );
    assert.equal(work.read('plan.md'), before);
  });

  it('lets a builder read the draft that a judge has praised', async () => {
    const panelist = (request) => {
      if (request.lane !== 'match-1') return undefined;
      const { input } = matchVerdict(request, usualScore);
      return call('submit_verdict', {
        ...input,
        gaps: ['A', 'B'].map((side) => ({ ...input.gaps[0], side })),
      });
    };
    const path = '@run/logs/builds/draft-1/docs/guide.md';
    const work = await contest({
      panelist,
      builder: ({ lane, turn }) => lane === 'guide' && turn === 0 && call('read', { path }),
    });
    await work.run();
    const [first, second] = work.standIn.of('guide/1/builder');
    assert.ok(first.latest.includes('@run/logs/builds/draft-1/'));
    assert.match(second.results[0].content, /# draft-1/);
  });

  it('gives no win by a judge that rewards length, and goes on with another', async () => {
    const likesLength = (request) =>
      request.body.model !== 'claude-sonnet-5-5' &&
      request.text.includes('The whole') &&
      matchVerdict(request, (text) => text.length);
    const work = await contest({ panelist: (request) => likesLength(request) || scoutFindsAGap(request) });
    const { code, stdout } = await work.cli('run', 'plan.md');
    assert.equal(code, 3);
    assert.match(stdout, /This judge rewards length[^]*gauntlet resume --judge-model ID/);

    await work.cli('decide', 'd1', 'keep-going');
    assert.equal((await work.cli('resume')).code, 3);
    await work.cli('decide', 'd2', 'keep-going');
    assert.equal((await work.cli('resume', '--judge-model', 'claude-sonnet-5-5')).code, 0);
  });

  it('plays the plain pass on request, and once more only if the best build has changed', async () => {
    const work = await contest({}, { keys: { budget_requests: 13 } });
    assert.match((await work.cli('run', 'plan.md')).stdout, /gauntlet decide b2 compare/);
    await work.cli('decide', 'b2', 'compare');
    const { baseline } = (await work.cli('resume', '--budget-requests', '17', '--json')).json();
    assert.equal(baseline.result, 'better');
    await work.cli('resume', '--budget-requests', '99');
    assert.equal(
      work.board().lanes.filter(({ title }) => title.endsWith('against the plain pass')).length,
      2,
    );
  });
});

describe('gauntlet judge', () => {
  it("shows the panel's two sides, takes one vote, and only then says which is which", async () => {
    const work = await project();
    await work.run();
    const { stdout: blind } = await work.cli('judge');
    assert.doesNotMatch(blind, /-first|was the build|prefers/);
    const folders = Object.fromEntries(
      [...blind.matchAll(/^([AB]): (.*)$/gm)].map(([, side, folder]) => [side, folder]),
    );
    const reference = Object.keys(folders).find((side) =>
      readFile(folders[side], 'document.md').includes('quokka'),
    );

    assert.equal((await work.cli('judge', 'C')).code, 2);
    const { stdout } = await work.cli('judge', reference.toLowerCase());
    assert.match(
      stdout,
      new RegExp(
        `${reference}( was)? the reference.* You preferred the reference\\. The panel said:\\n- Getting started: clearly prefers the build`,
      ),
    );
    assert.match((await work.cli('judge', 'toss-up')).stderr, /would not be blind/);
    assert.match(
      (await work.cli('report')).stdout,
      /## Your own blind vote\n\n.*You preferred the reference/,
    );
    assert.equal(work.board().ending, 'WON');
  });

  it('has nothing to show before a panel', async () => {
    const work = await project({ plan: { keys: { budget_requests: 2 } } });
    await work.run();
    const { code, stderr } = await work.cli('judge');
    assert.deepEqual([code, /no A and B/.test(stderr)], [2, true]);
  });
});
