import assert from 'node:assert/strict';
import { Arena } from './arena';

const withCheck = { keys: { checks: '{test: a}' } };
const failsWith = (path) => ({ test: (files) => (files[path] ? 'fail' : 'pass') });
const bothOrders = (lane) => [`${lane}/1/panelist`, `${lane}/2/panelist`];
const panel = (round) => [1, 2, 3].map((slice) => `panel-${slice}/${round}/panelist`);

describe("a contest's drafts", () => {
  it('are all due at once, each on the whole rubric, and only the first has no angle', () => {
    const arena = new Arena();
    assert.deepEqual(arena.due, ['draft-1/1/builder', 'draft-2/1/builder', 'draft-3/1/builder']);
    const told = arena.due.map((step) => arena.told(step.split('/')[0], 'builder'));
    assert.deepEqual(
      told.map((text) => text.match(/As short as|One story/g)),
      [null, ['As short as'], ['One story']],
    );
    for (const text of told) assert.match(text, /R1: [^]*R2: [^]*R3: /);
  });

  it('wait for the planner where the plan has too few angles, and the copy of the plan then shows them', () => {
    const arena = new Arena({ keys: { drafts: 4 } });
    assert.deepEqual(arena.due, ['plan/1/planner']);
    assert.match(
      arena.problems('plan', 'planner', { angles: [{ id: 'Lean', text: 'Short.' }] })[0],
      /id of its own/,
    );
    assert.match(arena.problems('plan', 'planner', { angles: [] })[0], /Give 1 angle/);
    arena.submit('plan', 'planner', {
      angles: [
        { id: 'By task', text: 'One heading\na task.' },
        { id: 'extra', text: 'Unasked.' },
      ],
    });
    assert.match(arena.told('draft-4', 'builder'), /One heading a task/);
    assert.match(
      arena.rules.planRevisions()[0],
      /from start to end.\n- \*\*by-task\*\*: One heading a task.\n$/,
    );
  });

  it('name the angles that the plan has no draft for', () => {
    assert.deepEqual(new Arena({ keys: { drafts: 2 } }).remark(/Angles that were not used/), ['story']);
  });

  it('get one try to fix a check, and then lose without a match to any that passes', () => {
    const arena = new Arena({ ...withCheck, statuses: failsWith('docs/draft-1.md') }).drafts();
    assert.deepEqual(arena.due, ['draft-1/2/builder']);
    assert.match(arena.task('draft-1', 'builder').request, /one try[^]*expected 1/);
    assert.equal(arena.best, 'draft 2');
    arena.draft('draft-1');
    assert.equal(arena.lane('match-1').detail, 'draft 3 plays draft 2');
    assert.equal(arena.play('holder').lane('draft-1').detail, 'lost to draft 2 · fails check:test');
  });

  it('are sent back for a check that was failing, once another draft has passed it', () => {
    const statuses = { test: (files) => (files['docs/draft-3.md'] ? 'pass' : 'fail') };
    const arena = new Arena({ ...withCheck, statuses }).drafts();
    assert.deepEqual(arena.due, ['draft-1/2/builder', 'draft-2/2/builder']);
    assert.equal(arena.drafts().best, 'draft 3');
  });

  it('still play if all fail, and the fault then goes to cross-cutting, whose merge takes over without a match', () => {
    const statuses = {
      test: (files, commit) => (commit === 'snapshot' || files['docs/cross-cutting.md'] ? 'pass' : 'fail'),
    };
    const arena = new Arena({ ...withCheck, statuses }).drafts().toAspects('clear', 'clear', 'clear');
    assert.deepEqual(arena.due, ['cross-cutting/1/builder']);
    assert.deepEqual(arena.toMatch().due, panel(2));
    assert.match(arena.rows(/line of best/).at(-1)[1], /Merge 1 beat draft 2, which fails a check/);
  });

  it('are not held to a fault that the user has since accepted, so that judges decide the later matches', () => {
    const arena = new Arena();
    arena.findings = [{ guard: 'copying', path: 'docs/guide.md', line: 1, problem: 'Copied.' }];
    arena
      .drafts()
      .toAspects('clear', 'clear', 'clear')
      .finishAspects()
      .answer('cross-cutting/guard:copying', 'accept');
    assert.equal(arena.toMatch().lane('match-3').detail, 'merge 1 plays draft 2');
  });

  it('go to no judge while none of them can be shown', () => {
    const arena = new Arena();
    arena.missing = [{ path: 'docs', line: null, problem: 'There is nothing.' }];
    assert.deepEqual(arena.drafts().drafts().due, ['cross-cutting/1/builder']);
  });

  it('are not judged against each other if they look the same', () => {
    const arena = new Arena();
    for (const id of ['draft-1', 'draft-2', 'draft-3']) arena.draft(id, { path: 'docs/guide.md' });
    assert.deepEqual([arena.due, arena.best], [panel(1), 'the plain pass']);
  });
});

describe('a match', () => {
  it('is judged in both orders, on the whole rubric, with no word of the task or the angles', () => {
    const arena = new Arena().drafts();
    assert.deepEqual(arena.due, bothOrders('match-1'));
    assert.deepEqual(
      arena.rules
        .due()
        .map((step) => step.task().root.arrangement)
        .sort(),
      ['build-first', 'reference-first'],
    );
    assert.match(arena.told('match-1', 'panelist'), /R1: [^]*R2: [^]*R3: /);
    assert.doesNotMatch(arena.told('match-1', 'panelist'), /wombat|As short as|draft|plain pass/);
  });

  for (const [first, second, best] of [
    ['challenger', 'challenger', 'draft 2'],
    ['challenger', 'holder', 'the plain pass'],
    ['challenger', 'toss', 'the plain pass'],
    ['holder', 'holder', 'the plain pass'],
    ['B', 'B', 'the plain pass'],
  ]) {
    it(`with the votes ${first} and ${second} leaves ${best} as the best build`, () => {
      assert.equal(new Arena().drafts().play(first, second).best, best);
    });
  }

  it("sends its notes to the aspects that own their items, whose builders may read the winner's rivals", () => {
    const arena = new Arena()
      .drafts()
      .play('challenger', 'challenger', { challenger: ['R3'], holder: ['R2', 'R3'] });
    arena.play('holder').vote('clear', 'clear', 'clear');
    assert.deepEqual(arena.due, ['faq/1/builder']);
    const { request, otherBuilds, root } = arena.task('faq', 'builder');
    assert.match(
      request,
      /Beside draft-1, R3 at docs.guide.md:2: The challenger is weak[^]*do not lose it:\n- R3 in draft-1/,
    );
    assert.doesNotMatch(request, /R2/);
    assert.deepEqual(
      [otherBuilds.map(({ id }) => id), root.commit],
      [['draft-1'], arena.lane('draft-2').commit],
    );
    assert.doesNotMatch(arena.build('faq').told('faq', 'critic'), /is weak/);
  });
});

describe('the scout', () => {
  it('closes the slices that are won and opens the gaps of the others, and only their aspects work', () => {
    const arena = new Arena().toAspects('clear', 'clear', 'lean');
    assert.deepEqual(arena.items, { R1: 'closed', R2: 'closed', R3: 'open' });
    assert.deepEqual(arena.due, ['faq/1/builder']);
    assert.deepEqual([arena.lane('guide').state, arena.lane('guide').rounds], ['done', 0]);
    assert.deepEqual(arena.finishAspects().due, ['integration/1/critic']);
  });

  it('is no vote of a win: a draft that it finds clear still meets a critic and two more votes', () => {
    for (const method of [undefined, '- **all** (R1, R2, R3)']) {
      const arena = new Arena({ method }).toAspects('clear', 'clear', 'clear');
      assert.deepEqual(arena.due, ['integration/1/critic']);
      assert.deepEqual(arena.critique('integration').due, panel(2));
      assert.deepEqual(arena.vote('clear', 'clear', 'clear').due, panel(3));
      assert.equal(arena.best, 'draft 2');
    }
  });

  it('is not asked again about a build that has not changed', () => {
    const arena = new Arena().toAspects('clear', 'clear', 'lose');
    arena.build('faq', { path: 'notes.txt' }).critique('faq').critique('integration');
    assert.deepEqual(arena.asked, ['faq/R3']);
    arena.answer('faq/R3', 'finish').play('holder');
    assert.deepEqual(
      [arena.best, arena.items.R3, arena.board.judged.verdicts.length],
      ['merge 1', 'open', 3],
    );
  });

  it('has an aspect wait for one that it comes after, but only if that has work', () => {
    const method = '- **guide** (R1, R2)\n- **faq** (R3; after guide)';
    assert.deepEqual(new Arena({ method }).toAspects('clear', 'clear', 'lose').due, ['faq/1/builder']);
    const arena = new Arena({ method }).toAspects('lose', 'clear', 'lose');
    assert.deepEqual([arena.due, arena.lane('faq').detail], [['guide/1/builder'], 'after guide']);
    arena.build('guide').critique('guide');
    assert.equal(arena.task('faq', 'builder').root.commit, arena.lane('guide').commit);
  });

  it("lets an aspect enter for the user's note alone", () => {
    const arena = new Arena();
    arena.conclude(() => arena.rules.note('guide', 'The price is $4.'));
    assert.match(arena.toAspects('clear', 'clear', 'clear').told('guide', 'builder'), /The price is \$4/);
  });
});

describe("a contest's critics", () => {
  it('must give a severity', () => {
    const arena = new Arena().toAspects('lean', 'clear', 'clear').build('guide');
    assert.deepEqual(
      arena.problems('guide', 'critic', { defects: [{ item: 'R1', path: 'a', line: 1, problem: 'Bad.' }] }),
      ['schema'],
    );
  });

  it('open an item only with a blocking defect, and minor ones go along to a builder that builds anyway', () => {
    const arena = new Arena()
      .toAspects('lean', 'clear', 'clear')
      .build('guide')
      .critique('guide', ['R1 Blocking', 'R2 minor']);
    assert.deepEqual([arena.items.R1, arena.items.R2], ['open', 'closed']);
    assert.match(arena.task('guide', 'builder').request, /minor defects[^]*R2 at docs.R2.md:2/);
  });

  it('send nothing back for minor defects, and the report lists those that are left in the best build', () => {
    const arena = new Arena()
      .toAspects('lean', 'clear', 'clear')
      .build('guide')
      .critique('guide', ['R2 minor'], 'A comma.');
    arena.critique('integration', ['R3 minor', 'cross-cutting minor'], 'A tone.').play('challenger');
    assert.deepEqual(arena.chapter(/Minor defects/), [
      'R2: A comma.',
      'R3: A tone.',
      'cross-cutting: A tone.',
    ]);
  });
});

describe('the ratchet', () => {
  const toMatch = (options) => new Arena(options).toAspects('clear', 'clear', 'lose').toMatch();

  for (const word of ['challenger', 'toss']) {
    it(`makes a merge the best build on the votes ${word}, and sends it to the panel`, () => {
      const arena = toMatch();
      assert.equal(arena.best, 'draft 2');
      assert.deepEqual([arena.play(word).best, arena.due], ['merge 1', panel(2)]);
    });
  }

  it('sets a merge aside that loses, and its aspects start again from the best build, with the reasons', () => {
    const arena = toMatch().play('holder', 'holder', { challenger: ['R2'] });
    const best = arena.lane('draft-2').commit;
    assert.deepEqual([arena.best, arena.due, arena.items.R3], ['draft 2', ['faq/2/builder'], 'open']);
    const { request, root } = arena.task('faq', 'builder');
    assert.equal(root.commit, best);
    assert.match(request, /was set aside[^]*The challenger is weak on R2[^]*On balance/);
  });

  it('opens a defect of the best build again when its fix is set aside', () => {
    const arena = new Arena()
      .toAspects('clear', 'clear', 'clear')
      .critique('integration', ['R1'], 'The command is wrong.');
    assert.equal(arena.toMatch().play('holder').items.R1, 'open');
    assert.match(arena.task('guide', 'builder').request, /The command is wrong/);
  });

  it('credits no improvement to work that was set aside', () => {
    const arena = new Arena().toAspects('lean', 'clear', 'clear').toMatch().play('holder');
    arena
      .build('guide', { claims: ['R1'] })
      .critique('guide')
      .toMatch()
      .play('challenger')
      .winPanel()
      .play('holder');
    assert.deepEqual(
      arena.chapter(/What improved/).map((text) => text.slice(0, 2)),
      ['R1'],
    );
  });

  it('lets no work that lost come back through an aspect that has nothing more to do', () => {
    const arena = new Arena().toAspects('lean', 'clear', 'lose').toMatch().play('holder');
    const lost = arena.merges[0].parts.slice(1).map(({ commit }) => commit);
    arena.finishAspects();
    assert.deepEqual(
      arena.merges[1].parts.filter(({ commit }) => lost.includes(commit)),
      [],
    );
  });

  it('asks after two merges in a row that gain nothing, and again two merges after the answer', () => {
    const arena = toMatch().play('holder').toMatch().play('toss').vote('clear', 'clear', 'lose');
    assert.deepEqual([arena.asked, arena.due], [['run/*'], []]);
    assert.match(arena.board.decisions[0].question, /stopped improving/);
    assert.deepEqual(arena.answer('run/*', 'keep-going').toMatch().play('holder').asked, []);
    assert.deepEqual(arena.toMatch().play('holder').asked, ['run/*']);
  });

  it('counts a won match or a better slice as a gain, but not a slice that only recovers', () => {
    const afterLoss = () => toMatch().play('holder').toMatch();
    assert.deepEqual(afterLoss().play('challenger').vote('clear', 'clear', 'lose').asked, []);
    assert.deepEqual(afterLoss().play('toss').vote('clear', 'clear', 'toss').asked, []);
    const wavering = toMatch().play('toss').vote('lean', 'clear', 'lose').toMatch().play('toss');
    assert.deepEqual(wavering.vote('clear', 'clear', 'lose').asked, ['run/*']);
  });
});

describe("a contest's win", () => {
  const confirmed = (options) =>
    new Arena(options)
      .toAspects('clear', 'clear', 'lose')
      .toMatch()
      .play('challenger')
      .vote('clear', 'clear', 'clear')
      .vote('clear', 'clear', 'clear');

  it('waits for the test of the judge and for the match against the plain pass', () => {
    const arena = confirmed();
    assert.deepEqual([arena.due, arena.tasksOf('pair').at(-1).rival], [bothOrders('match-4'), 'padded']);
    assert.deepEqual([arena.play('toss').due, arena.board.outcome], [bothOrders('match-5'), null]);
    const { ending, baseline, headline } = arena.play('holder').board;
    assert.deepEqual([ending, baseline.result, arena.best], ['WON', 'better', 'merge 1']);
    assert.match(headline, /\(after 1 panel\). Preferred to a single pass in both orders/);
  });

  it('is void if the judge prefers padding both times, even in an unattended run, until a new panel has judged', () => {
    const arena = confirmed({ keys: { unattended: true, budget_usd: 5 } }).play('challenger');
    const [{ question, choices }] = arena.board.decisions;
    assert.deepEqual([choices, arena.due, arena.board.outcome], [['keep-going', 'finish'], [], null]);
    assert.match(question, /rewards length/);
    assert.deepEqual(arena.answer('run/*', 'keep-going').due, panel(4));
    assert.match(
      arena.winPanel().play('holder').board.headline,
      /^A blind panel clearly.* 1 panel was void for rewarding length/,
    );
  });

  it('is not claimed by a run that is finished after such a test', () => {
    const {
      outcome,
      headline,
      panel: verdict,
    } = confirmed().play('challenger').answer('run/*', 'finish').play('holder').board;
    assert.equal(outcome, 'not-met');
    assert.match(
      `${headline} ${verdict}`,
      /^No win: the judge rewards length.*3 of 3 slices clear, by a judge that rewards length/,
    );
  });

  it('takes four votes from a judge who has clearly preferred each side of one match', () => {
    const arena = confirmed().play('holder', 'challenger');
    assert.deepEqual(arena.due, panel(4));
    const sides = [arena.buildSide(1), arena.vote('clear', 'clear', 'clear').buildSide(1)];
    assert.deepEqual(sides.sort(), ['A', 'B']);
    assert.equal(arena.vote('clear', 'clear', 'clear').play('holder').board.ending, 'WON');
  });

  it('does not pass to the plain pass when that is better, though it is then the best build', () => {
    const arena = confirmed().play('holder').play('challenger');
    const { outcome, ending, baseline, headline } = arena.board;
    assert.deepEqual(
      [outcome, ending, baseline.result, arena.best],
      ['not-met', 'PLAIN PASS BETTER', 'same', 'the plain pass'],
    );
    assert.match(headline, /The plain pass was preferred to merge 1/);
    assert.deepEqual(arena.items, { R1: 'pending', R2: 'pending', R3: 'pending' });
    assert.deepEqual(
      arena.board.builds.map(({ id }) => id),
      ['draft-1', 'draft-2', 'draft-3', 'merge-1'],
    );
  });

  it('needs no last match when the plain pass is what won', () => {
    const arena = new Arena()
      .drafts()
      .play('holder')
      .play('holder')
      .vote('clear', 'clear', 'clear')
      .toMatch()
      .winPanel();
    assert.deepEqual([arena.board.ending, arena.board.baseline], ['WON', { result: 'same', costRatio: 1 }]);
  });
});

describe('the match against the plain pass', () => {
  const ask = (arena) =>
    arena.conclude(() =>
      arena.rules.answer({ decision: arena.rules.offers()[0].id, choice: 'compare', note: null }),
    );

  it('is held on request beside the work, once for each best build', () => {
    const arena = new Arena().toAspects('clear', 'clear', 'lose');
    assert.equal(arena.board.baseline, null);
    assert.deepEqual(ask(arena).due, ['faq/1/builder', ...bothOrders('match-3')]);
    assert.deepEqual([arena.play('toss').board.baseline.result, arena.rules.offers()], ['same', []]);
    arena.toMatch().play('challenger');
    assert.deepEqual([arena.board.baseline, arena.rules.offers().map(({ id }) => id)], [null, ['b3']]);
  });

  it('makes a better plain pass the best build, which the next merge has to play', () => {
    const arena = ask(new Arena().toAspects('clear', 'clear', 'lose'))
      .play('challenger')
      .toMatch();
    assert.equal(arena.lane('match-4').detail, 'merge 1 plays the plain pass');
    assert.equal(arena.play('holder').task('faq', 'builder').root.commit, arena.lane('draft-1').commit);
  });

  it('waits for a match and a panel that are under way, and then holds the next merge back', () => {
    const arena = ask(new Arena().toAspects('clear', 'clear', 'lose').toMatch());
    assert.deepEqual([arena.due, arena.rules.offers()], [bothOrders('match-3'), []]);
    assert.deepEqual(arena.play('challenger').due, panel(2));
    assert.deepEqual(arena.vote('clear', 'clear', 'lean').finishAspects().due, bothOrders('match-4'));
    assert.deepEqual(arena.play('holder').due, ['integration/2/critic']);
  });

  it('is not played again by the very build that lost it', () => {
    const arena = ask(new Arena().drafts().play('challenger').play('holder'))
      .vote('clear', 'clear', 'clear')
      .play('challenger');
    arena.critique('integration').critique('integration');
    assert.deepEqual(
      [arena.best, arena.due, arena.tasksOf('pair').at(-1).commit],
      ['the plain pass', panel(2), arena.lane('draft-1').commit],
    );
  });

  it('leaves out work that has played no match, which the user can still take', () => {
    const arena = new Arena().toAspects('clear', 'clear', 'lose').rounds('faq', ['R3'], ['R3'], ['R3']);
    const { builds } = arena.answer('faq/R3', 'finish').play('holder').board;
    assert.deepEqual(
      [arena.best, builds.at(-1).id, builds.at(-1).description],
      ['draft 2', 'faq', 'round 3 of faq (it has played no match)'],
    );
  });

  it('is all that a finished run still pays for', () => {
    const arena = new Arena()
      .toAspects('lean', 'clear', 'lose')
      .build('faq', { blocked: 'Help.' })
      .answer('faq/*', 'finish');
    assert.deepEqual([arena.due, arena.asked], [bothOrders('match-3'), []]);
    assert.deepEqual([arena.play('holder').board.ending, arena.best], ['FINISHED', 'draft 2']);
    assert.deepEqual(arena.items, { R1: 'open', R2: 'closed', R3: 'open' });
  });

  it("gives the run's cost as a multiple of that pass, in dollars or else in tokens", () => {
    const { rules } = ask(new Arena().toAspects('clear', 'clear', 'lose')).play('holder');
    const spent = (usd, tokens) => ({ usd, tokens, requests: 1 });
    const ratio = (whole, part) => rules.board({ ...whole, byLane: { 'draft-1': part } }).baseline.costRatio;
    assert.deepEqual(
      [ratio(spent(2.6, 900), spent(0.5, 100)), ratio(spent(null, 900), spent(0.5, 100))],
      [5.2, 9],
    );
  });
});
