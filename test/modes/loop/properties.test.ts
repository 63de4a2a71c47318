import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Table } from './table';

/** Each is the chance of an awkward move. The extremes are where rules break. */
const chance = fc.constantFrom(0, 0, 0.1, 0.5, 1);
const casts = fc.record({
  method: fc.constantFrom(
    '- **all** (R1, R2, R3)',
    '- **guide** (R1, R2)\n- **faq** (R3)',
    '- **a** (R1)\n- **b** (R2; after a)\n- **c** (R3; after a, b)',
  ),
  keys: fc
    .record({
      rounds: fc.constantFrom('unbounded', 1, 2, 5),
      panel: fc.constantFrom('blind', 'blind', 'rubric'),
      unattended: fc.boolean(),
      budget_usd: fc.constant(1),
      checks: fc.constantFrom('{}', '{test: a}', '{test: {run: a, required: true}}'),
    })
    .filter(({ panel, rounds }) => panel === 'blind' || rounds !== 'unbounded'),
  silentBuilder: chance,
  lyingBuilder: chance,
  idleBuilder: chance,
  blockedBuilder: fc.constantFrom(0, 0, 0.1),
  harshCritic: chance,
  harshMergeCritic: chance,
  droppingIntegrator: chance,
  statuses: fc.constantFrom({}, { test: 'fail' }),
  breakingBuilder: fc.constantFrom(0, 0, 0.1, 0.5),
  bendingBuilder: fc.constantFrom(0, 0, 0.1, 0.5),
  hastyUser: chance,
  panelists: fc.constantFrom(
    ['clear'],
    ['clear', 'clear', 'clear', 'clear', 'lean'],
    ['clear', 'toss', 'lose', 'rout'],
    ['clearly_A'],
    ['clearly_B'],
  ),
  answers: fc.subarray(['keep-going', 'new-angle', 'adjust-rubric', 'accept'], { minLength: 1 }),
  dice: fc.noShrink(fc.infiniteStream(fc.nat(999))),
});

/**
 * In one entry a three-item aspect has at most 3 items × 3 openings × 3 rounds, and an unattended one gets that three
 * times. No stretch between two of the user's decisions comes near that in all its entries, let alone this.
 */
const maxCallsUnasked = 1000;
const maxAnswers = 8;

/** Plays a run with steps in random order, and gives every vote that was cast. */
function play(cast, seen) {
  const roll = (limit) => cast.dice.next().value % limit;
  const happens = (probability) => roll(1000) < probability * 1000;
  const pick = (list) => list[roll(list.length)];
  const table = new Table(cast);
  const itemsOf = (lane) => table.judgedItems(lane);
  const votes = [];
  const moves = {
    builder(lane) {
      const claims = itemsOf(lane).filter(() => !happens(cast.silentBuilder));
      const changes = claims.filter(() => !happens(cast.lyingBuilder));
      const path = happens(cast.idleBuilder) ? 'notes.txt' : undefined;
      table.build(lane, { claims, changes, path, blocked: happens(cast.blockedBuilder) ? 'Help.' : null });
    },
    critic(lane) {
      if (lane !== 'integration')
        table.critique(
          lane,
          itemsOf(lane).filter(() => happens(cast.harshCritic)),
        );
      else
        table.critique(
          lane,
          happens(cast.harshMergeCritic) ? [pick(['R1', 'R2', 'R3', 'cross-cutting'])] : [],
        );
    },
    integrator() {
      const { id } = pick(table.board.lanes.filter(({ items }) => items.length > 0));
      table.integrate(happens(cast.droppingIntegrator) ? { [id]: pick(itemsOf(id)) } : {});
    },
    panelist(lane, step) {
      const slice = Number(lane.slice('panel-'.length));
      const [word, side] = [pick(cast.panelists), table.buildSide(slice)];
      const clear = word === 'clear' || word === `clearly_${side}`;
      votes.push({
        slice,
        round: step.round,
        clear,
        side,
        digest: step.task().root.digest,
        revision: table.rules.planRevisions().length,
      });
      table.cast(slice, cast.keys.panel === 'blind' ? word : clear ? 'meets' : 'does_not_meet');
    },
  };

  for (let answers = 0, unasked = 0; !table.rules.ended();) {
    table.coins = table.coins.map(() => happens(0.5));
    const bent = { guard: 'checks', path: pick(['a.test.js', 'b.test.js']), line: 1, problem: 'Skipped.' };
    table.given(
      { test: happens(cast.breakingBuilder) ? 'fail' : 'pass' },
      happens(cast.bendingBuilder) ? [bent] : [],
    );
    const [due, { decisions }] = [table.rules.due(), table.board];
    assert.ok(due.length + decisions.length > 0, 'no step is due and no decision is open');
    assert.ok(
      decisions.length === 0 || due.every(({ lane }) => !/^(integration|panel-)/.test(lane)),
      'judging began before an answer',
    );
    if (decisions.length > 0 && (due.length === 0 || happens(cast.hastyUser))) {
      const index = roll(decisions.length);
      const wanted = ++answers > maxAnswers ? 'finish' : pick(cast.answers);
      seen.add(decisions[index].lane === null ? 'run' : decisions[index].item === null ? 'aspect' : 'item');
      table.answer(
        table.asked[index],
        decisions[index].choices.includes(wanted) ? wanted : 'keep-going',
        'A note.',
      );
      unasked = 0;
    } else {
      assert.ok(++unasked < maxCallsUnasked, 'the run spends without ever asking');
      const step = pick(due);
      moves[step.role](step.lane, step);
    }
  }
  seen.add(table.board.ending);
  return { table, votes };
}

function assertHonestWin({ table, votes }, { keys, statuses, panelists }) {
  const binding = keys.checks.includes('required') || statuses.test === undefined;
  for (const { runs } of binding ? table.board.checks : []) assert.equal(runs.at(-1).status, 'pass');
  const lastTwo = votes.slice(-6);
  assert.deepEqual(lastTwo.map(({ slice }) => slice).sort(), [1, 1, 2, 2, 3, 3]);
  assert.ok(lastTwo.every(({ clear, digest }) => clear && digest === lastTwo[0].digest));
  if (keys.panel === 'rubric') return;
  assert.equal(new Set(lastTwo.map(({ slice, side }) => slice + side)).size, 6, 'an order was not swapped');
  assert.ok(!panelists[0].startsWith('clearly_'), 'a judge that favours a position gave a win');
}

function assertNothingJudgedTwice({ votes }) {
  for (const { digest, revision } of votes) {
    const same = votes.filter((vote) => vote.digest === digest && vote.revision === revision);
    assert.ok(same.length <= 3 || (same.length <= 6 && same.slice(0, 3).every(({ clear }) => clear)));
  }
}

/** Returns the endings and the kinds of decision that the runs came to. */
function check(numRuns) {
  const seen = new Set();
  const property = fc.property(casts, (cast) => {
    const played = play(cast, seen);
    if (played.table.board.outcome === 'met') assertHonestWin(played, cast);
    assertNothingJudgedTwice(played);
  });
  fc.assert(property, { seed: 20261225, numRuns });
  return [...seen].sort();
}

describe('the loop, with awkward agents and users', () => {
  it('never wins without two clear votes on every slice, never gets stuck, and never spends for ever unasked', () => {
    assert.ok(check(25).includes('WON'));
  });

  it('keeps to that in 300 runs, which reach every ending and kind of decision [long]', () => {
    assert.deepEqual(check(300), ['ACCEPTED GAPS', 'FINISHED', 'RUBRIC MET', 'WON', 'aspect', 'item', 'run']);
  }).timeout(180_000);
});
