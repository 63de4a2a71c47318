import assert from 'node:assert/strict';
import { writeFiles } from '../support/folders';
import { interviewing } from '../support/interview';
import { commit, projectIn } from '../support/modes';
import { project } from '../support/project';

const userOf = async (mode, options = {}) => interviewing(mode, await projectIn(mode, options), options);
const fact = (user, label) => user.part('facts').rows.find((row) => row.label === label).value;

describe('the interview', () => {
  it('offers a user with no reference each other mode, and hands their request on', async () => {
    const user = interviewing('loop', await project());
    await user.answer({ request: 'A better guide' });
    assert.deepEqual(
      user.part('offers').offers.map(({ id }) => id),
      ['self', 'agree', 'polish', 'review'],
    );
    await user.act('self');
    assert.deepEqual(user.finished, [['self', { request: 'A better guide', paths: '' }]]);
  });

  it('lets the user switch commands on for prose', async () => {
    const user = interviewing('loop', await project());
    await user.answer({ request: 'A guide as good as refs/model-guide.md' }, 'proceed');
    assert.match(fact(user, 'Commands'), /^Off/);
    await user.answer({ 'with-commands': 'yes' });
    assert.equal(user.finished[0].commands, 'sandboxed');
  });

  describe('of a review', () => {
    async function opened(options) {
      const user = await userOf('review', options);
      await user.open('playback');
      return user;
    }

    it('is one Playback, filled in from the branch with no model', async () => {
      const user = await opened();
      const { base, criteria, checks } = user.view().answers.values;
      assert.deepEqual(
        [base, checks, user.plan().depth, user.plan().inferred],
        ['main', 'test: npm test', 'lite', true],
      );
      assert.match(criteria, /Split a list into pages/);
      assert.match(fact(user, 'Left out'), /Uncommitted changes, in plan.md/);
      await user.answer();
      assert.deepEqual([user.finished.length, user.standIn.requests], [1, []]);
    });

    it('takes another depth, bar and checks at once', async () => {
      const user = await opened();
      assert.match((await user.answer({ checks: 'a: [' })).error, /"checks" is not valid/);
      await user.answer({ depth: 'full', criteria: 'It pages.', checks: '' });
      assert.match(
        user.finished[0].planText,
        /depth: full\nbudget_usd: \d+\nchecks: \{\}\n[^]*C1\*\* It pages.\n$/,
      );
    });

    it('shows another base before it can be confirmed', async () => {
      const user = await userOf('review');
      commit(user.folder, { 'src/auth.js': '' }, 'Add a login');
      await user.open('playback');
      assert.match((await user.answer({ base: 'nowhere' })).error, /does not know the base/);
      await user.answer({ base: 'HEAD~1' });
      assert.deepEqual([user.finished, user.plan().depth, user.plan().criteria.length], [[], 'standard', 2]);
      assert.match(fact(user, 'Starts from'), /1 file and 0 lines beyond HEAD~1/);
    });
  });

  describe('of a self-loop', () => {
    it("takes the user's criteria with no planner", async () => {
      const user = await userOf('self');
      await user.answer({ request: 'Fix paging', paths: 'src/pager.js', criteria: 'One\nTwo' });
      assert.match((await user.answer()).error, /Write 3 to 7/);
      await user.answer({ criteria: 'One\nTwo\nThree (check: test)' });
      assert.deepEqual(
        [user.plan().criteria.map(({ check }) => check), user.plan().cap, user.standIn.requests],
        [[null, null, 'test'], 5, []],
      );
    });

    it('has the planner take them from a governing file', async () => {
      const user = await userOf('self');
      assert.match(
        (await user.answer({ request: 'Fix paging', governing: 'story.md' })).error,
        /no file "story.md"/,
      );
      writeFiles(user.folder, { 'story.md': 'As a reader…' });
      await user.answer({}, 'proceed');
      assert.match(user.standIn.requests[0].text, /The governing file is story.md/);
      assert.deepEqual(
        [user.plan().deliverable, user.plan().preserve],
        [['src/pager.js'], ['The name pageCount']],
      );
    });
  });

  it('of a contract needs a user and a pain, has vague criteria rewritten, and offers settings and remembered trade-offs', async () => {
    const user = await userOf('agree', { defaults: { agree: { auditors: 5, bar: 'production', bot: '' } } });
    user.store.memory.addTradeOffs(['No Windows.']);
    assert.match((await user.answer({ request: 'No page is empty' })).error, /who has the problem/);
    await user.answer({ who: 'Support', how: 'Empty pages', wishes: 'It works well' }, 'proceed');
    assert.match(user.standIn.requests[0].text, /It works well/);
    const { criteria, decisions, auditors, cap, bar, bot } = user.plan();
    assert.deepEqual(
      [criteria[0].text, decisions, auditors, cap, bar, bot],
      ['40 items make 2 pages.', ['No Windows.'], 5, 5, 'production', null],
    );
    assert.match(fact(user, 'Left out'), /Uncommitted changes/);
  });

  it('of a critic overkill cuts a long request between words for its title', async () => {
    const user = await userOf('polish');
    await user.answer({
      request: 'Polish this small duration parser so that it is ready to publish',
      paths: 'src',
    });
    await user.answer();
    assert.match(user.planText(), /^# Polish this small duration parser so that it is ready to…$/m);
  });

  it('of a critic overkill detects the project once, until it is asked to again', async () => {
    const user = await userOf('polish');
    const work = { request: 'The pager', paths: 'src' };
    assert.equal((await user.answer(work)).step, 'project');
    await user.answer({ kind: 'copy' });
    user.drafts.discard();
    user.reload();
    assert.deepEqual([(await user.answer(work)).step, user.standIn.requests.length], ['playback', 1]);
    assert.deepEqual(
      [user.plan().critics, user.plan().commitStyle],
      [['voice', 'localisation', 'trend-scout'], 'A plain imperative sentence'],
    );
    await user.open('project');
    await user.act('propose');
    await user.answer();
    assert.deepEqual([user.plan().critics[0], user.standIn.requests.length], ['architecture', 2]);
  });
});
