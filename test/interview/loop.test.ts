import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { everythingIn } from '../support/folders';
import { interviewing } from '../support/interview';
import { never, project, repositoryRoot, until } from '../support/project';
import { call, proposedSlices, submitRubric } from '../support/scripts';

const oneLiner = 'A guide as good as refs/model-guide.md';

async function interviewOn(options = {}) {
  const user = interviewing('loop', await project(options), options);
  return Object.assign(user, {
    async goTo(step, request = oneLiner) {
      await user.answer({ request });
      while (user.view().step !== step) assert.equal((await user.answer()).error, null);
      return user.view();
    },
  });
}

const typed = (id, text) => ({ [id]: 'typed', [`${id}.typed`]: text });

describe("the loop's interview", () => {
  it('asks its steps in order, and hands over the very text that Playback showed, only when confirmed there', async () => {
    const user = await interviewOn();
    const before = everythingIn(user.folder);
    const visited = [user.view().step];
    for (const values of [
      { request: 'A guide', facts: 'It costs $5.' },
      typed('reference', 'refs/model-guide.md'),
      {},
      {},
      {},
      {},
      {},
    ]) {
      visited.push((await user.answer(values)).step);
    }
    assert.deepEqual(visited, [
      'deliverable',
      'reference',
      'cap',
      'launch',
      'rubric',
      'aspects',
      'strategy',
      'playback',
    ]);
    assert.match(
      user.planText(),
      /## Task\n\nA guide[^]*It costs \$5\.[^]*beat the reference, refs\/model-guide\.md[^]*## Build Method[^]*three rounds in a row[^]*## Bar to Hit[^]*## Rubric/,
    );
    assert.deepEqual([user.finished, everythingIn(user.folder)], [[], before]);

    await user.act('next', 'aspects');
    assert.deepEqual(user.finished, [], 'a second click on the step before confirmed Playback');
    await user.answer();
    assert.deepEqual(user.finished, [{ title: 'User guide', planText: user.planText(), runNow: true }]);
  });

  it('fills the first two steps from "X as good as Y"', async () => {
    const user = await interviewOn();
    const { step, steps } = await user.answer({ request: 'docs/guide.md as good as "refs/model-guide.md".' });
    assert.deepEqual(
      [step, steps[0].summary, steps[1].summary],
      ['cap', 'docs/guide.md', 'refs/model-guide.md'],
    );
  });

  it('has the planner propose commands for code, checks what the user makes of them, and plays them back', async () => {
    const files = {
      'package.json': '{"scripts": {"test": "node --test"}}',
      'node_modules/a': '',
      'famous.js': 'quokka',
    };
    const user = await interviewOn({ files });
    const { answers } = await user.goTo('commands', 'src/app.js as good as famous.js');
    assert.deepEqual([answers.values.checks, answers.values.carry], ['test: npm test', 'node_modules']);
    assert.match(
      (await user.answer({ checks: 'npm test' })).error,
      /"checks" is not valid\. Write one `name: command`/,
    );
    assert.match(
      (await user.answer({ checks: 'test: {run: npm test, required: true}', hosts: 'https://example.com/' }))
        .error,
      /"hosts" is not valid/,
    );
    await user.answer({ hosts: 'example.com' });
    assert.match(
      user.planText(),
      /checks:\n {2}test:\n {4}run: npm test\n {4}required: true\ncarry: \[node_modules\]\nhosts: \[example\.com\]/,
    );
    const facts = Object.fromEntries(user.part('facts').rows.map(({ label, value }) => [label, value]));
    assert.match(
      facts.Commands,
      /^Sandboxed\..*only read from example\.com, but the address that it asks for can carry data out/,
    );
    assert.deepEqual([facts.Checks, facts.Carried], ['test (required): npm test', 'node_modules']);
  });

  describe('the reference', () => {
    it('cannot be a mere standard: the step says why, and offers candidates, the disk and Cancel', async () => {
      const user = await interviewOn();
      await user.answer({ request: 'A guide' });
      const { step, error, page, footer } = await user.answer(typed('reference', 'AAA quality'));
      assert.equal(step, 'reference');
      assert.match(error, /"AAA quality" is not a file or folder/);
      assert.match(page.intro, /gives judges nothing to compare/);
      assert.deepEqual(
        [...user.part('actions').actions, footer.at(-1)].map(({ id }) => id),
        ['suggest', 'pick-file', 'pick-folder', 'cancel'],
      );
      assert.equal((await user.answer()).step, 'reference');
      await user.open('cap');
      assert.equal(user.view().step, 'reference');
    });

    for (const action of ['suggest', 'pick-file']) {
      it(`can come from ${action}`, async () => {
        const user = await interviewOn();
        await user.answer({ request: 'A guide as good as AAA quality' });
        assert.equal((await user.answer({}, action)).error, null);
        assert.equal((await user.answer()).steps[1].summary, 'refs/model-guide.md');
      });
    }

    for (const [name, request] of [
      ['a picture', 'docs/guide.md as good as shot.png'],
      ['prose against code', 'src/a.ts as good as refs/model-guide.md'],
    ]) {
      it(`leads, for ${name}, to another reference or to a capped rubric panel`, async () => {
        const user = await interviewOn({
          files: { 'shot.png': readFileSync(join(repositoryRoot, 'media', 'icon.png')) },
        });
        assert.equal((await user.answer({ request })).step, 'modality');
        assert.equal(user.part('choices').options[0].value, 'find');
        await user.answer({ modality: 'rubric' });
        assert.deepEqual(
          user.part('choices').options.map(({ value }) => value),
          ['5', '3'],
        );
        assert.match((await user.answer(typed('cap', 'unbounded'))).error, /not a cap/);
        await user.answer({ cap: '5' }, 'proceed');
        assert.deepEqual([user.plan().panel, user.plan().cap], ['rubric', 5]);
      });
    }
  });

  it('recommends unbounded, and warns of its cost on that option alone', async () => {
    const user = await interviewOn();
    await user.goTo('cap');
    const { options } = user.part('choices');
    assert.deepEqual(
      options.map(({ value, detail }) => [value, /no limit.*costs money/.test(detail)]),
      [
        ['unbounded', true],
        ['5', false],
        ['3', false],
      ],
    );
    for (const bad of ['0', '-1', '3x', ''])
      assert.match((await user.answer(typed('cap', bad))).error, /not a cap/);
    const { page, steps } = await user.answer(typed('cap', '8'));
    assert.equal(steps[2].summary, '8 rounds');
    assert.ok(page.intro.includes(`plain text in ${join(user.folder, '.claude', 'gauntlet-loop', 'plans')}`));
    await user.answer(typed('launch', 'Save it for tomorrow'), 'proceed');
    await user.answer();
    assert.equal(user.finished[0].runNow, false);
  });

  describe('the rubric', () => {
    it('is proposed by a planner that reads the reference and the folder, but no secret, and cannot write', async () => {
      const planner = ({ turn, tools }) =>
        tools.includes('submit_rubric') &&
        turn === 0 &&
        ['docs/faq.md', '.env'].map((path) => call('read', { path }));
      const user = await interviewOn({ script: { planner }, files: { '.env': 'TOKEN=1' } });
      const { answers } = await user.goTo('rubric');
      const [first, second] = user.standIn.of('plan/1/planner');
      assert.match(first.files['.gauntlet-reference/model-guide.md'], /quokka/);
      assert.deepEqual(
        [first.tools, second.results.map(({ is_error }) => is_error)],
        [
          ['read', 'list', 'search', 'submit_rubric'],
          [false, true],
        ],
      );
      assert.deepEqual(
        answers.slices.map(({ title }) => title),
        proposedSlices.map(({ title }) => title),
      );
    });

    it('is split, nested and shown again if it has fewer than three slices', async () => {
      const slices = [
        { title: 'Content', items: ['a', 'b', 'c'] },
        { title: 'Style', items: ['d'] },
      ];
      const user = await interviewOn({
        script: { planner: ({ tools }) => tools.includes('submit_rubric') && submitRubric(slices) },
      });
      await user.goTo('rubric');
      assert.equal((await user.answer({}, 'proceed')).page.heading, 'Confirm the split');
      await user.answer({}, 'proceed');
      assert.match(
        user.planText(),
        /### Content\n\n#### Part 1\n\n- \*\*R1\*\* a\n- \*\*R2\*\* b\n\n#### Part 2\n\n- \*\*R3\*\* c\n\n### Style/,
      );
    });

    it("is revised by the planner on the user's word", async () => {
      const user = await interviewOn();
      await user.goTo('rubric');
      assert.equal((await user.answer({ 'rubric.wish': 'Be stricter.' })).step, 'rubric');
      assert.match(user.standIn.of('plan/2/planner')[0].latest, /first screen ends[^]*Be stricter\./);
    });

    it('can be retried, or written by hand, when the planner fails', async () => {
      const user = await interviewOn({ script: { planner: () => ({ status: 402, type: 'billing_error' }) } });
      await user.goTo('launch', 'docs/guide.md as good as refs/model-guide.md');
      assert.match((await user.answer()).error, /The planner failed\. The account has no credit/);
      assert.match((await user.answer({}, 'propose')).error, /no credit/);
      assert.match((await user.answer()).error, /at least 3 items/);
      user.edit(
        (answers) =>
          (answers.slices = ['a', 'b', 'c'].map((text, index) => ({
            parent: null,
            title: text,
            items: [{ id: `R${index + 1}`, text }],
          }))),
      );
      assert.equal((await user.answer()).step, 'aspects');
      await user.answer({ split: 'single' });
      await user.answer();
      assert.deepEqual(
        user.plan().aspects.map(({ items }) => items),
        [['R1', 'R2', 'R3']],
      );
    });

    it('can be cancelled, spends nothing by itself after a reload, and goes on from the reply that was paid for', async () => {
      let hang = true;
      const user = await interviewOn({
        script: { planner: ({ turn }) => (turn === 0 ? call('list', { glob: '*' }) : hang && never()) },
      });
      await user.goTo('launch');
      const asking = user.answer();
      await until(() => user.standIn.requests.length === 2);
      assert.match(user.view().busy, /drafting a rubric/);
      await user.act('stop-planner');
      assert.deepEqual([(await asking).error, user.view().busy], [null, null]);

      user.reload();
      assert.deepEqual([user.view().step, user.standIn.requests.length], ['rubric', 2]);
      hang = false;
      assert.equal((await user.answer({}, 'propose')).answers.slices.length, 3);
      assert.deepEqual(
        user.standIn.requests.map(({ turn }) => turn),
        [0, 1, 1],
      );
    });
  });

  it('offers to use, edit or replace the aspects, or to have one, and refuses a split that cannot run', async () => {
    const user = await interviewOn();
    await user.goTo('aspects');
    assert.deepEqual(
      user.part('choices').options.map(({ value }) => value),
      ['use', 'edit', 'single'],
    );
    assert.equal((await user.answer(typed('split', 'By audience'))).step, 'aspects');
    assert.match(user.standIn.of('plan/3/planner')[0].latest, /By audience/);
    user.edit(({ aspects }) => ([aspects[0].after, aspects[1].after] = [['faq'], ['guide']]));
    assert.match((await user.answer({ split: 'edit' })).error, /wait for each other/);
    user.edit(({ aspects }) => (aspects[0].after = []));
    await user.answer();
    await user.answer();
    assert.match(user.planText(), /\*\*faq\*\* \(R3; after guide\)/);
  });

  describe('the strategy', () => {
    it("is classic unless the user asks for a contest, which gets the planner's angles, and each has its estimate", async () => {
      const user = await interviewOn();
      assert.equal((await user.goTo('strategy')).answers.values.angles, undefined);
      const { answers } = await user.answer({ strategy: 'contest' });
      assert.equal(answers.values.angles, '- lean: Make it lean.\n- story: Make it story.');
      const { options } = user.part('choices');
      assert.deepEqual(
        options.map(({ value, detail }) => [value, /Roughly \$\d+ to \$\d+\.$/.test(detail)]),
        [
          ['classic', true],
          ['contest', true],
        ],
      );
      await user.answer();
      assert.deepEqual(user.plan().contest, {
        drafts: 3,
        angles: [
          { id: 'lean', text: 'Make it lean.' },
          { id: 'story', text: 'Make it story.' },
        ],
      });

      await user.open('strategy');
      await user.answer({ strategy: 'classic' });
      assert.doesNotMatch(user.planText(), /strategy|drafts|Angles/);
    });

    it('has a draft for each angle that the user types, and one more', async () => {
      const user = await interviewOn();
      await user.goTo('strategy');
      await user.answer({ strategy: 'contest' });
      assert.match((await user.answer({ angles: 'a: One.\nA: Two.' })).error, /two angles called A/);
      assert.match((await user.answer({ angles: 'a\nb\nc\nd\ne\nf' })).error, /can have 5/);
      await user.answer({
        angles:
          '1. **Task first** - Open with a command.\n\n2) No headings, at all: only prose.\nterse: Few words.',
      });
      assert.deepEqual(user.plan().contest, {
        drafts: 4,
        angles: [
          { id: 'Task first', text: 'Open with a command.' },
          { id: 'angle-2', text: 'No headings, at all: only prose.' },
          { id: 'terse', text: 'Few words.' },
        ],
      });
    });
  });

  describe('facts that the folder lacks', () => {
    const asking = (...lists) => ({
      script: {
        planner: ({ tools }) =>
          tools.includes('submit_rubric') && submitRubric(proposedSlices, 'text', lists.shift()),
      },
    });
    const fill = (user, index, text) => user.answer({ [user.view().page.parts[index].id]: text });

    it('are asked for before launch, and builders are told the answers and what stays unknown', async () => {
      const user = await interviewOn(asking(['What does it cost?', 'Where is support?']));
      await user.goTo('facts');
      await fill(user, 0, '$4 a month');
      while (user.view().step !== 'playback') await user.answer();
      assert.match(
        user.plan().task,
        /- What does it cost\? \$4 a month\n\nThe user has no answer to these.*\n\n- Where is support\?/,
      );
    });

    it('keep their answers when a new rubric brings new questions', async () => {
      const user = await interviewOn(
        asking(['What does it cost?', 'Where is support?'], ['Is there a trial?']),
      );
      await user.goTo('facts');
      await fill(user, 0, '$4 a month');
      await user.open('rubric');
      await user.answer({ 'rubric.wish': 'Stricter.' });
      const { step, page, answers } = await user.answer();
      assert.deepEqual(
        [step, page.parts.map(({ id, label }) => [label, answers.values[id]])],
        [
          'facts',
          [
            ['What does it cost?', '$4 a month'],
            ['Is there a trial?', undefined],
          ],
        ],
      );
    });
  });

  describe('a fair rubric', () => {
    it("is demanded of the planner, who may not aim only at the reference's weak points", async () => {
      const unfair = JSON.parse(JSON.stringify(submitRubric()).replaceAll('strong', 'weak'));
      const user = await interviewOn({
        script: { planner: ({ round, turn }) => round === 1 && turn === 0 && unfair },
      });
      await user.goTo('rubric');
      assert.match(user.standIn.of('plan/1/planner')[1].results[0].content, /what the reference does best/);
    });

    it('is shown in Playback item by item, with those that the user has reworded as their own', async () => {
      const user = await interviewOn();
      await user.goTo('playback');
      assert.match(user.planText(), /What the reference does best: R1, R3\. Where it is weak: R2\.\n/);
      await user.open('rubric');
      user.edit(({ slices }) => (slices[0].items[0].text = slices[2].items[0].text = 'Mine.'));
      await user.answer();
      await user.act('keep');
      assert.match(user.planText(), /Where it is weak: R2\. Your own: R1, R3\. .* a win may say little\./);
    });
  });

  describe('"Just Proceed"', () => {
    it('takes each recommendation, lists them, and stops at Playback', async () => {
      const user = await interviewOn();
      const { step, footer } = await user.answer({ request: oneLiner }, 'proceed');
      assert.deepEqual(
        [step, user.finished, footer.some(({ id }) => id === 'proceed')],
        ['playback', [], false],
      );
      assert.match(
        user.part('list').entries.join('\n'),
        /^No round cap.*\n.*starts.*\n.*rubric.*\n.*aspects.*\nThe classic loop.*$/,
      );
      await user.answer({}, 'proceed');
      assert.deepEqual(user.finished, []);
    });

    it('never invents a reference', async () => {
      const user = await interviewOn();
      const { step, error } = await user.answer({ request: 'A guide' }, 'proceed');
      assert.deepEqual([step, user.standIn.requests], ['reference', []]);
      assert.match(error, /no run without a reference/);
    });
  });

  describe('Playback', () => {
    it('comes again, changed, after a step is reopened', async () => {
      const user = await interviewOn();
      await user.answer({ request: oneLiner }, 'proceed');
      await user.open('cap');
      assert.equal((await user.answer({ cap: '3' })).step, 'playback');
      assert.doesNotMatch(user.part('list').entries.join(), /cap/);

      await user.open('rubric');
      user.edit(({ slices }) => slices[0].items.push({ id: 'R4', text: 'No padding.' }));
      await user.open('playback');
      assert.equal(user.view().step, 'rubric', 'an edited step was passed without a check');
      assert.equal((await user.answer()).step, 'aspects');
      await user.act('keep');
      assert.deepEqual([user.plan().cap, user.plan().aspects[0].items], [3, ['R1', 'R2', 'R4']]);
    });

    it('shows models, commands, both sides and an estimate, and proposes a budget that unattended runs need', async () => {
      const user = await interviewOn({ settings: { roles: { panelist: { model: 'claude-fable-5-2' } } } });
      const { sides } = await user.answer({ request: oneLiner }, 'proceed');
      const facts = Object.fromEntries(user.part('facts').rows.map(({ label, value }) => [label, value]));
      assert.match(
        facts.Models,
        /claude-opus-5-5 at high effort for builder, critic, integrator\nclaude-fable-5-2 .* for panelist/,
      );
      assert.match(facts.Commands, /^Off\./);
      const [, high] = /^\$\d+ to \$(\d+)\. This is a rough estimate/.exec(facts['Estimated cost']);
      assert.match(user.planText(), new RegExp(`^budget_usd: ${high}$`, 'm'));
      assert.deepEqual(
        sides.map(({ text }) => text.split('\n')[0]),
        ['# Guide', '# Model guide'],
      );

      assert.match((await user.answer({ budget_usd: 'lots' })).error, /must be a number/);
      assert.match((await user.answer({ budget_usd: '', unattended: 'yes' })).error, /needs a budget/);
      await user.answer({ budget_usd: '$7.50' });
      assert.match(user.finished[0].planText, /^unattended: true\n[^]*^budget_usd: 7\.5$/m);
    });

    it('budgets requests for a model with no price', async () => {
      const user = await interviewOn({ settings: { roles: { builder: { model: 'claude-unlisted' } } } });
      await user.answer({ request: oneLiner }, 'proceed');
      assert.match(user.planText(), /^budget_requests: \d+$/m);
    });
  });
});
