import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Arena } from './arena';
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
  matchJudges: fc.constantFrom(
    ['holder'],
    ['challenger'],
    ['toss'],
    ['clearly_A'],
    ['holder', 'challenger', 'toss', 'B'],
  ),
  minorDefect: chance,
  curiousUser: fc.constantFrom(0, 0.1, 1),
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
function play(Strategy, cast, seen) {
  const roll = (limit) => cast.dice.next().value % limit;
  const happens = (probability) => roll(1000) < probability * 1000;
  const pick = (list) => list[roll(list.length)];
  const table = new Strategy(cast);
  const graded = (items) =>
    items.map((item) => (Strategy === Arena && happens(cast.minorDefect) ? `${item} minor` : item));
  const itemsOf = (lane) => table.judgedItems(lane);
  const votes = [];
  const moves = {
    builder(lane) {
      if (lane.startsWith('draft-')) {
        table.draft(lane, {
          path: happens(cast.idleBuilder) ? 'notes.txt' : undefined,
          blocked: happens(cast.blockedBuilder) ? 'Help.' : null,
        });
        return;
      }
      const claims = itemsOf(lane).filter(() => !happens(cast.silentBuilder));
      const changes = claims.filter(() => !happens(cast.lyingBuilder));
      const path = happens(cast.idleBuilder) ? 'notes.txt' : undefined;
      table.build(lane, { claims, changes, path, blocked: happens(cast.blockedBuilder) ? 'Help.' : null });
    },
    critic(lane) {
      if (lane !== 'integration')
        table.critique(lane, graded(itemsOf(lane).filter(() => happens(cast.harshCritic))));
      else
        table.critique(
          lane,
          happens(cast.harshMergeCritic) ? graded([pick(['R1', 'R2', 'R3', 'cross-cutting'])]) : [],
        );
    },
    integrator() {
      const { id } = pick(table.board.lanes.filter(({ items }) => items.length > 0));
      table.integrate(happens(cast.droppingIntegrator) ? { [id]: pick(itemsOf(id)) } : {});
    },
    panelist(lane, step) {
      if (lane.startsWith('match-')) {
        const gaps = happens(cast.harshCritic)
          ? { holder: [pick(['R1', 'R3'])], challenger: [pick(['R2', 'R3'])] }
          : {};
        table.judge(lane, pick(cast.matchJudges), gaps);
        return;
      }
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
    const [offer] = table.rules.offers();
    if (offer && happens(cast.curiousUser))
      table.conclude(() => table.rules.answer({ decision: offer.id, choice: 'compare', note: null }));
    const [due, { decisions }] = [table.steps, table.board];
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

/** Only votes that were all clear may be followed by another on the same thing. */
function assertNothingJudgedTwice({ votes }, mostVotes) {
  for (const { digest, revision } of votes) {
    const same = votes.filter((vote) => vote.digest === digest && vote.revision === revision);
    assert.ok(same.length <= 3 * mostVotes && same.slice(0, -3).every(({ clear }) => clear));
  }
}

/** A contest delivers the last of its line, which has lost no match, has been measured, and is what any winning panel saw. */
function assertHonestContest({ table, votes }) {
  const { baseline, outcome, lanes } = table.board;
  const [{ commit }] = table.rules.bestBuild().parts;
  assert.ok(['better', 'same'].includes(baseline.result));
  if (table.best !== 'the plain pass')
    assert.ok(!table.said.some((text) => new RegExp(`(?<!copy) beat ${table.best} in both`).test(text)));
  if (outcome !== 'met') return;
  assert.equal(votes.at(-1).digest, table.pair({ commit }).digest);
  assert.doesNotMatch(
    lanes.findLast(({ title }) => title.endsWith('test of the judge')).detail,
    /^a padded copy beat/,
  );
}

/** Returns the endings and the kinds of decision that the runs came to. */
function check(Strategy, numRuns) {
  const seen = new Set();
  const property = fc.property(casts, (cast) => {
    const played = play(Strategy, cast, seen);
    if (played.table.board.outcome === 'met') assertHonestWin(played, cast);
    assertNothingJudgedTwice(played, Strategy === Arena ? Infinity : 2);
    if (Strategy === Arena) assertHonestContest(played);
  });
  fc.assert(property, { seed: 20261225, numRuns });
  return [...seen].sort();
}

describe('the loop, with awkward agents and users', () => {
  it('never wins without two clear votes on every slice, never gets stuck, and never spends for ever unasked', () => {
    assert.ok(check(Table, 25).includes('WON'));
  });

  it('keeps to that in 300 runs, which reach every ending and kind of decision [long]', () => {
    assert.deepEqual(check(Table, 300), [
      'ACCEPTED GAPS',
      'FINISHED',
      'RUBRIC MET',
      'WON',
      'aspect',
      'item',
      'run',
    ]);
  }).timeout(600_000);
});

describe('a contest, with awkward agents and users', () => {
  it('keeps the same promises, and delivers a build that has lost no match', () => {
    assert.ok(check(Arena, 25).includes('WON'));
  });

  it('keeps to that in 300 runs, which reach every ending and kind of decision [long]', () => {
    const endings = ['ACCEPTED GAPS', 'FINISHED', 'PLAIN PASS BETTER', 'RUBRIC MET', 'WON'];
    assert.deepEqual(check(Arena, 300), [...endings, 'aspect', 'item', 'run']);
  }).timeout(600_000);
});
