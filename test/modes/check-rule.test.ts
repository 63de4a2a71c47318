import assert from 'node:assert/strict';
import fc from 'fast-check';
import { audited, auditOf, finding, gradesOf, issue, planOf, reviewOf } from '../support/modes';
import { Table as Loop } from './loop/table';
import { Paper } from './paper';
import { Table as Review } from './review/table';

const loopWith = (statuses, keys = {}) =>
  new Loop({ statuses, keys: { checks: '{test: npm test}', ...keys } });
const missingScript = {
  status: 'could-not-run',
  obstacle: { kind: 'script', text: 'test.js does not exist.' },
};

describe('a check that failed on the base', () => {
  it('blocks the aspect that made it pass, and the merge, but no aspect that never had the fix', () => {
    const table = loopWith({ test: 'fail' }).given({}).rounds('guide', ['R1']).given({ test: 'fail' });
    table.build('faq').critique('faq').build('guide');
    assert.deepEqual([table.lane('faq').state, table.items['check:test']], ['done', 'open']);
    table.given({}).finishAspects().given({ test: 'fail' }).integrate();
    assert.deepEqual(table.due, ['cross-cutting/1/builder']);
  });

  it('blocks an aspect that follows the one that made it pass', () => {
    const method = '- **guide** (R1, R2)\n- **faq** (R3; after guide)';
    const table = new Loop({ method, statuses: { test: 'fail' }, keys: { checks: '{test: a}' } });
    table.given({}).rounds('guide', []).given({ test: 'fail' }).build('faq');
    assert.equal(table.items['check:test'], 'open');
  });

  it('does not block for having passed on a build that bent it', () => {
    const bent = [{ guard: 'checks', path: 'a.test.js', line: 1, problem: 'Skipped.' }];
    const table = loopWith({ test: 'fail' })
      .given({}, bent)
      .build('guide')
      .given({ test: 'fail' })
      .build('guide');
    assert.ok(table.due.includes('guide/2/critic'));
  });

  it('is no excuse in a run of 0.1.0, where the sandbox had stopped it', () => {
    const table = loopWith({ test: 'fail' });
    const stopped = new (class extends Loop {
      checks(task) {
        const result = super.checks(task);
        return {
          ...result,
          results: result.results.map((each) => ({ ...each, excerpt: '[The sandbox: No.]' })),
        };
      }
    })({ statuses: { test: 'fail' }, keys: { checks: '{test: npm test}' } });
    assert.deepEqual(
      [table, stopped].map((each) => each.finishAspects().integrate().due),
      [['integration/1/critic'], ['cross-cutting/1/builder']],
    );
  });

  it('stands in the headline of a review', () => {
    const { ending, headline } = new Review(
      { checks: { test: 'a' } },
      { statuses: { test: 'fail' } },
    ).review();
    assert.deepEqual([ending, /test was already failing, and still fails/.test(headline)], ['READY', true]);
  });

  it('keeps a polish from passing if it is required, and goes to the fixer', () => {
    const table = new Paper(planOf('polish', { checks: { test: { run: 'a', required: true } } }), {
      statuses: { test: 'fail' },
    });
    for (const { lane } of table.rules.due())
      table.submit(lane, 'critic', { reasoning: 'Fine.', issues: [], score: 100 });
    assert.match(table.task('fix', 'fixer').request, /must pass, and do not:\n- `a` failed/);
  });
});

describe('a check that has never run', () => {
  const stalled = (keys) => {
    const table = loopWith({ test: missingScript }, keys).finishAspects().integrate();
    while (table.due.length > 0) table.build('cross-cutting');
    return table;
  };

  it('can be accepted by the user, and never by rule', () => {
    const table = stalled({ unattended: true, budget_usd: 1 });
    assert.deepEqual(
      [table.remark(/by rule/), table.board.decisions[0].choices.includes('accept')],
      [['check:test: new-angle'], true],
    );
  });

  it('blocks after all if it then runs and fails', () => {
    const table = stalled()
      .answer('cross-cutting/check:test', 'accept')
      .given({ test: 'fail' })
      .finishAspects()
      .integrate();
    assert.equal(table.items['check:test'], 'open');
  });
});

describe('a criterion of a self-loop', () => {
  const selfLoop = (criterion, statuses) => {
    const body = planOf.bodies.self.replace('The comment is true.', criterion);
    const table = new Paper(planOf('self', { checks: { unit: 'a', lint: 'b' } }, body), { statuses });
    table.submit('work', 'builder', { aim: 'Do.', summary: 'Done.', blocked: null }, ['src/pager.js']);
    const ids = table.task('grading', 'grader').request.match(/(?<=^- )C\d/gm);
    return table.submit('grading', 'grader', gradesOf(Object.fromEntries(ids.map((id) => [id, 8]))));
  };
  for (const [criterion, ending] of [
    ['The tests pass.', null],
    ['No tests fail.', null],
    ['Network failures show a clear message (checks: length, charset)', 'DONE'],
    ['Lint finds nothing.', null],
    ['All is well (check: unit) (check: lint)', null],
    ['All is well (check: unit, lint)', null],
    ['All is well (checks: unit and lint)', null],
    ['The comment is true.', 'DONE'],
  ]) {
    it(`"${criterion}" is ${ending ? '' : 'not '}done while a check fails as it did at the start`, () => {
      const { board } = selfLoop(criterion, { lint: 'fail' });
      assert.deepEqual(
        [board.ending, /lint was already failing/.test(board.headline)],
        [ending, ending !== null],
      );
    });
  }

  it('goes to the builder when its script is missing', () => {
    assert.match(
      selfLoop('It works (check: unit)', { unit: missingScript }).task('work', 'builder').request,
      /C3[^]*could not run/,
    );
  });
});

/** Agents that like the work most of the time, so that the checks alone stand between a run and its `met` ending. */
const agents = {
  loop: {
    builder: (table, lane) => table.build(lane),
    critic: (table, lane, harsh) => table.critique(lane, harsh && lane === 'guide' ? ['R1'] : []),
    integrator: (table) => table.integrate(),
    panelist: (table, lane, harsh) => table.cast(Number(lane.slice(-1)), harsh ? 'lean' : 'clear'),
  },
  review: {
    critic: (table, lane, harsh) => table.submit(lane, 'critic', reviewOf(['C1'], harsh ? [finding()] : [])),
    fixer: (table) => table.fix(),
  },
  agree: {
    builder: (table) =>
      table.submit('build', 'builder', { subject: 'A', fixes: [], cuts: [], question: null }, [
        'src/pager.js',
      ]),
    auditor: (table, lane, harsh) => table.submit(lane, 'auditor', auditOf(['C1'], harsh ? [audited()] : [])),
    verifier: (table, lane) =>
      table.submit(lane, 'verifier', { reason: 'Seen.', ruling: 'CONFIRMED', question: null }),
  },
  self: {
    builder: (table) =>
      table.submit('work', 'builder', { aim: 'A', summary: 'B', blocked: null }, ['src/pager.js']),
    grader: (table, lane, harsh) =>
      table.submit(lane, 'grader', gradesOf({ C1: harsh ? 6 : 8, C2: 8, C3: 8 })),
  },
  polish: {
    critic: (table, lane, harsh) =>
      table.submit(lane, 'critic', { reasoning: 'A', issues: harsh ? [issue()] : [], score: 99 }),
    grouper: (table, lane) =>
      table.submit(lane, 'grouper', {
        groups: [{ title: 'A', issues: table.task(lane, 'grouper').request.match(/(?<=^- )I\d/gm) }],
      }),
    fixer: (table) => table.submit('fix', 'fixer', { subject: 'A', summary: 'B' }, ['src/pager.js']),
  },
};

function open(mode, checks, statuses) {
  if (mode === 'loop') return new Loop({ statuses, keys: { checks: JSON.stringify(checks), rounds: 3 } });
  if (mode === 'review')
    return new Review({ checks, depth: 'lite', rounds: 4, agent_calls: 9 }, { statuses });
  return new Paper(planOf(mode, { checks, rounds: 4 }), { statuses });
}

const status = fc.constantFrom('pass', 'pass', 'pass', 'fail', 'fail', 'timeout', 'could-not-run');
const checkPlans = fc.record({
  required: fc.constantFrom(false, false, true),
  accepted: fc.boolean(),
  /** What it does each time that it runs. The last goes on for ever. */
  statuses: fc.array(status, { minLength: 1, maxLength: 5 }),
});

/** Plays a run, and gives its board with the names of the checks that the user accepted. */
function play(mode, plans, dice) {
  const roll = (limit) => dice.next().value % limit;
  const accepted = new Set(Object.keys(plans).filter((name) => plans[name].accepted));
  const mapPlans = (map) =>
    Object.fromEntries(Object.entries(plans).map(([name, plan]) => [name, map(plan, name)]));
  const table = open(
    mode,
    mapPlans(({ required }, name) => ({ run: name, required })),
    mapPlans((plan) => {
      const left = [...plan.statuses];
      return () => ({
        status: left.length > 1 ? left.shift() : left[0],
        ...(plan.accepted && { accepted: true }),
      });
    }),
  );
  for (let answers = 0; !table.rules.ended();) {
    const [step] = table.rules.due();
    if (step) {
      agents[mode][step.role](table, step.lane, roll(5) === 0);
      continue;
    }
    const { choices, item } = table.board.decisions[0];
    const choice = ++answers > 2 ? 'finish' : choices.includes('accept') ? 'accept' : choices[0];
    if (choice === 'accept' && item?.startsWith('check:')) accepted.add(item.slice('check:'.length));
    table.answer(table.asked[0], choice, 'A note.');
  }
  return { board: table.board, accepted };
}

describe('with checks that do anything at any time, no run ends as met with one that is unrun or newly failing:', () => {
  for (const mode of Object.keys(agents)) {
    /** Gives the outcomes and the excuses that the runs came to. */
    const check = (numRuns) => {
      const seen = new Set();
      const dice = fc.noShrink(fc.infiniteStream(fc.nat(999)));
      const property = fc.property(
        fc.record({ alpha: checkPlans, beta: checkPlans }),
        dice,
        (plans, rolls) => {
          const { board, accepted } = play(mode, plans, rolls);
          seen.add(board.outcome);
          for (const { name, runs } of board.outcome === 'met' ? board.checks : []) {
            // Polish throws away a fix that fails, and so delivers an earlier build than the last that it checked.
            const last = runs.findLast(({ delivered }) => delivered) ?? runs.at(-1);
            const upToLast = runs.slice(0, runs.indexOf(last) + 1).map((run) => run.status);
            if (last.status === 'pass') continue;
            const landed = mode === 'polish' ? board.lanes.find(({ id }) => id === 'fix').history : [];
            const kept = upToLast.filter((_, index) => landed[index - 1]?.passed !== false);
            assert.ok(!kept.includes('pass'), `${name} has passed, and no longer does`);
            if (last.status === 'fail') {
              assert.deepEqual([kept[0], plans[name].required], ['fail', false]);
              assert.match(board.headline, new RegExp(`${name} was already failing`));
            } else {
              assert.deepEqual([accepted.has(name), kept.includes('fail')], [true, false]);
              assert.match(board.headline, new RegExp(`${name} never ran`));
            }
            seen.add(last.status === 'fail' ? 'excused' : 'accepted');
          }
        },
      );
      fc.assert(property, { seed: 20261229, numRuns });
      return [...seen].sort();
    };

    it(`${mode}, in 20 runs`, () => assert.ok(check(20).includes('met')));

    it(`${mode}, in 150 runs that reach every outcome [long]`, () => {
      const excuses = mode === 'agree' ? [] : ['excused'];
      assert.deepEqual(check(150), ['accepted', ...excuses, 'met', 'not-met']);
    }).timeout(240_000);
  }
});
