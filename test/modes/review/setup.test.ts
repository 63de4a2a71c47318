import assert from 'node:assert/strict';
import { finding, planOf } from '../../support/modes';
import { refusals } from '../paper';
import { another, checks, Table } from './table';

const critics = (table) => table.due.map((step) => step.split('/')[0]);
const standard = ['impact', 'security', 'requirements'];

describe("a review's depth", () => {
  for (const [name, files, expected] of [
    ['3 files and 150 lines', { a: 50, b: 50, c: 50 }, ['combined']],
    ['4 files', { a: 1, b: 1, c: 1, d: 1 }, standard],
    ['151 lines', { a: 151 }, standard],
    ...'auth security crypto payment billing Session token password permission'
      .split(' ')
      .map((word) => [`a path with ${word}`, { [`src/${word}s.js`]: 1 }, standard]),
  ]) {
    it(`has ${expected} for ${name}`, () => assert.deepEqual(critics(new Table({}, { files })), expected));
  }

  for (const [depth, judge, limits] of [
    ['lite', 'combined', '1 of 2 rounds and 1 of 3 agent calls'],
    ['standard', 'requirements', '1 of 4 rounds and 3 of 10 agent calls'],
    ['full', 'requirements', '1 of 4 rounds and 5 of 16 agent calls'],
  ]) {
    it(`at ${depth} has one verdict, and its own limits`, () => {
      const table = new Table({ depth });
      assert.deepEqual(
        critics(table).filter((lane) => table.task(lane, 'critic').form.name === 'submit_review'),
        [judge],
      );
      assert.ok(table.review().headline.includes(limits), table.headline);
    });
  }

  it('holds one call back, so that no fix goes unreviewed', () => {
    assert.match(new Table({ agent_calls: 2 }).review([finding()]).headline, /limit of agent calls/);
    assert.deepEqual(new Table({ agent_calls: 3 }).review([finding()]).due, ['fix/1/fixer']);
  });

  it('keeps the verdict when calls are too few for every critic', () => {
    const table = new Table({ depth: 'standard', agent_calls: 1 });
    assert.deepEqual(critics(table), ['requirements']);
    assert.match(table.chapter(/Rulings/)[0], /left out: impact, security/);
  });

  it('stops at its limit of rounds, the first included', () => {
    const table = new Table({ rounds: 2, agent_calls: 9 })
      .review([finding()])
      .fix()
      .review([another(1)]);
    assert.match(table.headline, /limit of rounds/);
  });

  it('only reports when fixing is off', () => {
    const table = new Table({ fix: false }).review([finding()]);
    assert.deepEqual([table.ending, table.rules.bestBuild()], ['BLOCKED', null]);
  });
});

describe("a review's bar", () => {
  it("is the user's, if they gave one", () => assert.equal(new Table().lane('bar').title, 'Bar'));

  it('is otherwise inferred from the pull request and the commits, and labelled so', () => {
    const range = {
      messages: ['Add paging\n\nBody', 'wip'],
      pullRequest: { title: 'Pages', body: '- [x] Count them\n- [ ] Later' },
    };
    const table = new Table({}, { body: '', range });
    assert.deepEqual(
      table.lane('bar').items.map(({ text }) => /"(.*)"/.exec(text)?.[1]),
      ['Pages', 'Count them', 'Add paging', undefined],
    );
    assert.equal(table.lane('bar').title, 'Bar (inferred)');
    assert.match(table.review().headline, /inferred bar/);
  });
});

describe("a review's checks", () => {
  const on = (base, head) =>
    new Table({ checks }, { statuses: { test: (_, commit) => (commit === 'base' ? base : head) } });

  it('knows a failure of the base', () => {
    const table = on('fail', 'fail').review();
    assert.equal(table.ending, 'READY');
    assert.match(table.chapter(/Checks/)[0], /known failure/);
  });

  it('calls no failure of a required check known', () => {
    const required = { test: { run: 'npm test', required: true } };
    const table = new Table({ checks: required, fix: false }, { statuses: { test: 'fail' } }).review();
    assert.deepEqual(
      [table.ending, table.chapter(/Checks/)],
      ['BLOCKED', ['test failed on the base, and failed on the branch.']],
    );
  });

  it('makes a new failure a Critical with its log, whatever the verdict', () => {
    const table = on('pass', 'fail').review();
    assert.deepEqual(
      [table.standings, table.item('F1-1').locations[0].path],
      [{ 'F1-1': 'Critical open' }, '@run/logs/test.log'],
    );
    assert.equal(table.fix().review().ending, 'BLOCKED');
  });

  for (const [status, words] of [
    ['could-not-run', 'could not run'],
    ['timeout', 'timed out'],
  ]) {
    it(`stops before any critic if one ${words} on HEAD`, () => {
      const table = on('pass', status);
      assert.deepEqual([table.ending, table.due], ['BLOCKED', []]);
      assert.ok(table.headline.includes(`check test ${words} on HEAD`));
    });
  }

  it('says so if there are none', () => assert.match(new Table().review().chapter(/Checks/)[0], /No checks/));
});

describe("a review's scope", () => {
  const files = {
    'src/a.js': 1,
    'src/db/1.sql': 1,
    'notes.md': 1,
    'package-lock.json': 1,
    'api/generated/x.js': 1,
  };

  it('makes a forbidden file a Critical that no challenger sees, although it is also allowed', () => {
    const table = new Table({ allow: 'src', forbid: 'src/db', depth: 'full' }, { files }).review();
    assert.deepEqual([table.standings, table.due], [{ 'F1-1': 'Critical open' }, ['fix/1/fixer']]);
    assert.equal(table.fix({ 'F1-1': 'unreproduced' }).standings['F1-1'], 'Critical open');
  });

  it('rules on any other file out of scope, but not on lockfiles and generated ones', () => {
    const table = new Table({ allow: 'src' }, { files }).review();
    assert.deepEqual(
      [table.ending, table.chapter(/Rulings/).map((text) => text.split(' ')[0])],
      ['READY', ['notes.md']],
    );
    assert.match(table.chapter(/Rulings/)[0], /Why: .* If that is wrong: /);
  });

  it('is held against each fix too', () => {
    const table = new Table({ forbid: 'db' }).review([finding()]).fix({}, ['db/1.sql']).review();
    assert.match(table.headline, /forbidden file db\/1.sql/);
  });
});

describe("a review's plan", () => {
  for (const [keys, expected] of [
    [{ depth: 'deep' }, /^4: `depth` cannot be "deep"/],
    [{ rounds: 0 }, /^4: `rounds` cannot be 0/],
    [{ reset: 'wipe', prove: 'e2e' }, /`reset` needs `env_file`[^]*`reset` needs `database`/],
    [{ floor: 4 }, /`floor` needs `reference`/],
  ]) {
    it(`refuses ${JSON.stringify(keys)}`, () => assert.match(refusals(planOf('review', keys)), expected));
  }
});
