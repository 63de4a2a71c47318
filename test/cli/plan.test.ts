import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { echoingPlanner } from '../support/echoing-planner';
import { everythingIn } from '../support/folders';
import { projectIn } from '../support/modes';
import { never, project, until } from '../support/project';
import { planner } from '../support/scripts';
import { inTerminal, keys } from '../support/terminal';

const request = 'A guide as good as refs/model-guide.md';
const savedIn = (text) => /The plan is saved as (.*?\.md)\./.exec(text)[1];
const toolsAsked = (work) => work.standIn.requests.map(({ tools }) => tools.at(-1));

describe('`gauntlet plan`, with nobody to ask,', () => {
  it('prints the Playback and what it assumed, and saves a plan that wins, having built nothing', async () => {
    const work = await project();
    const before = Object.keys(everythingIn(work.folder));
    const { code, stdout } = await work.cli(
      'plan',
      'A guide',
      '--reference',
      'refs/model-guide.md',
      '--out',
      'my plan.md',
    );
    assert.equal(code, 0);
    assert.match(
      stdout,
      /Estimated cost[^]*Will be saved in my plan\.md[^]*Assumed for you:\n- No round cap[^]*## Rubric[^]*The reference \(.*\n[^]*quokka/,
    );
    assert.match(stdout, /Planning took \$0\.\d\d\.\nNext: gauntlet run 'my plan\.md'\n$/);
    assert.doesNotMatch(stdout, /The run starts|Switch commands on/);
    assert.deepEqual(Object.keys(everythingIn(work.folder)).sort(), [...before, 'my plan.md'].sort());
    assert.deepEqual([readdirSync(work.store.runsFolder), readdirSync(work.store.draftsFolder)], [[], []]);
    assert.equal((await work.cli('run', 'my plan.md')).code, 0);
  });

  const others = {
    review: [],
    agree: ['Reach goal0', '--who', 'Support', '--how', 'Badly'],
    self: ['Reach goal0'],
    polish: ['Tidy src/pager.js'],
  };
  for (const [mode, args] of Object.entries(others))
    it(`saves a plan for ${mode} that is ready to run [long]`, async () => {
      const work = await projectIn(mode, { script: { planner: echoingPlanner } });
      const { stdout, stderr } = await work.cli('plan', ...args, '--mode', mode, '--yes');
      assert.match(stdout, /The plan is saved/, stderr);
      assert.match(work.read(savedIn(stdout)), new RegExp(`^mode: ${mode}$`, 'm'));
      assert.match((await work.cli('run', savedIn(stdout), '--dry-run')).stdout, /ready to run/);
    });

  const mistakes = {
    'no request': [[], /Say what should be built/],
    'a request without quotes': [['a', 'guide'], /Put the request in quotes/],
    'no reference': [['A guide'], /--reference/],
    'two references': [[request, '--reference', 'plan.md'], /Keep one/],
    'a file that exists': [[request, '--out', 'plan.md'], /exists already/],
    'an option of another mode': [
      ['A guide', '--mode', 'self', '--reference', 'x'],
      /self takes no --reference/,
    ],
  };
  for (const [name, [args, says]] of Object.entries(mistakes))
    it(`refuses ${name} before it spends anything`, async () => {
      const work = await project();
      const { code, stderr } = await work.cli('plan', ...args);
      assert.deepEqual([code, work.standIn.requests], [2, []]);
      assert.match(stderr, says);
    });

  it('never takes a guess of the planner for the reference [long]', async () => {
    const work = await project();
    const terminal = inTerminal(work, 'plan', 'A guide');
    await terminal.pick('Next');
    await terminal.answer(/A file or folder/, '');
    await terminal.pick('Suggest Candidates');
    await terminal.asks(/What now/);
    terminal.press(keys.interrupt);
    await terminal.code;
    const { code, stderr } = await work.cli('plan', 'A guide');
    assert.match(stderr, /--reference[^]*The planner suggests:\n- refs\/model-guide\.md/);
    assert.deepEqual([code, toolsAsked(work)], [2, ['submit_candidates']]);
  });

  it('goes on after an interrupt without paying for the rubric again', async () => {
    let isHeld = true;
    const script = {
      planner: (asked) => (isHeld && asked.tools.includes('submit_aspects') ? never() : planner(asked)),
    };
    const work = await project({ script });
    const { child, finished } = work.spawn(['plan', request]);
    await until(() => work.standIn.requests.length === 2);
    child.kill('SIGINT');
    const { code, stderr } = await finished;
    assert.deepEqual([code, existsSync(`${work.folder}/.claude`)], [130, false]);
    assert.match(stderr, /The same command goes on from here/);
    isHeld = false;
    assert.equal((await work.cli('plan', request)).code, 0);
    assert.deepEqual(toolsAsked(work), ['submit_rubric', 'submit_aspects', 'submit_aspects']);
  });
});

describe('`gauntlet plan`, in a terminal,', function () {
  this.timeout(120_000);

  it("asks the wizard's steps, and saves what was answered and edited [long]", async () => {
    const work = await project();
    const terminal = inTerminal(work, 'plan', '--out', 'mine.md');
    await terminal.answer(/The work/, `A guide${keys.enter}`);
    await terminal.pick('Next');
    await terminal.answer(/A file or folder/, 'refs/model-guid.md');
    await terminal.pick('Next');
    await terminal.shows(/Error: .*Did you mean refs\/model-guide\.md/);
    await terminal.pick('Change: Reference');
    await terminal.answer(/A file or folder/, `${keys.erase.repeat(3)}e.md`);
    await terminal.pick('Next');
    await terminal.pick('5');
    await terminal.pick('Next');
    await terminal.pick('Change: The rubric');
    await terminal.pick('R1');
    await terminal.answer(/R1, or nothing/, ' Always.');
    await terminal.pick('Change: The rubric');
    await terminal.pick('Add a heading');
    await terminal.answer(/The heading/, 'Tone');
    await terminal.answer(/The new item/, 'It is calm.');
    await terminal.pick('Next');
    await terminal.pick('Change: Split');
    await terminal.pick('Edit them');
    await terminal.pick('Change: The aspects');
    await terminal.pick('faq');
    for (const [question, typed] of [
      [/Its id/, 's'],
      [/covers/, ''],
      [/Its items/, ''],
      [/waits for/, 'guide'],
    ])
      await terminal.answer(question, typed);
    await terminal.pick('Just Proceed');
    await terminal.pick('Change: Budget in dollars');
    await terminal.answer(/Budget/, `${keys.erase.repeat(4)}$12`);
    await terminal.pick('Save Plan');
    assert.equal(await terminal.code, 0);
    assert.match(
      work.read('mine.md'),
      /reference: refs\/model-guide\.md[^]*rounds: 5[^]*budget_usd: 12\n[^]*\*\*faqs\*\* \(R4; after guide\)[^]*\*\*R1\*\* .* Always\.[^]*### Tone\n\n- \*\*R4\*\* It is calm\./,
    );
  });

  it('keeps the draft on Ctrl+C, and drops it on Cancel [long]', async () => {
    const work = await project();
    const first = inTerminal(work, 'plan', request);
    await first.pick('Next');
    await first.asks(/○ 5/);
    first.press(keys.interrupt);
    assert.equal(await first.code, 130);
    const second = inTerminal(work, 'plan', request);
    await second.pick('5');
    await second.pick('Cancel');
    assert.deepEqual([await second.code, readdirSync(work.store.draftsFolder)], [130, []]);
    assert.match(second.text(), /^Going on with the plan/);
  });
});
