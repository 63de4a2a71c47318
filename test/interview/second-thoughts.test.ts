import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { nextItemId } from '../../src/core/view/wizard';
import { emptyDraft } from '../../src/interview/draft';
import { DraftStore } from '../../src/interview/draft-store';
import { splitRequest } from '../../src/interview/loop/one-line';
import { hasWork } from '../../src/interview/proposals';
import { loopbackServer } from '../support/commands';
import { temporaryFolder, writeFiles } from '../support/folders';
import { interviewing } from '../support/interview';
import { closeBrowser } from '../support/media';
import { projectIn } from '../support/modes';
import { project, repositoryRoot, until } from '../support/project';
import { proposedSlices, submitRubric } from '../support/scripts';

const typed = (id, text) => ({ [id]: 'typed', [`${id}.typed`]: text });
const marks = (user) =>
  user
    .view()
    .steps.filter(({ stale }) => stale)
    .map(({ id }) => id);
const texts = (user) => user.view().answers.slices.flatMap(({ items }) => items.map(({ text }) => text));

/** A planner whose first item and whose mask name the reference. */
function namingPlanner({ tools, text }) {
  if (!tools.includes('submit_rubric')) return undefined;
  const name = /The reference is \S*?([\w-]+)\.md/.exec(text)[1];
  const rubric = submitRubric([{ title: 'Own', items: [`Beats ${name}.`] }, ...proposedSlices.slice(1)]);
  return { ...rubric, input: { ...rubric.input, mask: [name] } };
}

async function atPlayback(request = 'docs/guide.md as good as refs/model-guide.md') {
  const work = await project({ files: { 'other.md': 'Rival.' }, script: { planner: namingPlanner } });
  const user = interviewing('loop', work);
  assert.equal((await user.answer({ request }, 'proceed')).step, 'playback');
  return user;
}

describe('a user who changes their mind in the wizard', () => {
  it('finds what rested on the old reference stale, and redone with their own words kept', async () => {
    const user = await atPlayback();
    await user.open('rubric');
    user.edit(({ slices, values }) => {
      slices[1].items.push({ id: 'R4', text: 'Mine.' });
      values.mask += ', Acme';
    });
    await user.answer({}, 'proceed');
    await user.open('reference');
    const { step, notices, footer } = await user.answer(typed('reference', 'other.md'));
    assert.deepEqual(
      [step, marks(user), footer[0].label, footer[1].label],
      ['rubric', ['rubric'], 'Redo It', 'Keep It'],
    );
    assert.match(notices[0], /^You have changed the reference since/);
    await user.open('playback');
    assert.equal(user.view().step, 'rubric');

    await user.answer();
    assert.deepEqual([texts(user)[0], texts(user).includes('Mine.')], ['Beats other.', true]);
    await user.answer({}, 'proceed');
    assert.deepEqual([user.plan().mask, user.view().sides[1].text], [['Acme', 'other'], 'Rival.\n']);
  });

  it('can keep a stale step, or take the change back, and pays for neither', async () => {
    const user = await atPlayback();
    const requests = user.standIn.requests.length;
    for (const reference of ['other.md', 'refs/model-guide.md']) {
      await user.open('reference');
      await user.answer(typed('reference', reference));
    }
    assert.deepEqual([user.view().step, marks(user)], ['playback', []]);
    await user.open('reference');
    await user.answer(typed('reference', 'other.md'));
    assert.equal((await user.answer({}, 'keep')).step, 'playback');
    assert.deepEqual([user.plan().reference, user.standIn.requests.length], ['other.md', requests]);
  });

  it('gets the file that the request now names, and is asked where they typed the old one', async () => {
    const user = await atPlayback();
    await user.open('deliverable');
    await user.answer({ request: 'Write docs/faq.md anew.' }, 'proceed');
    assert.deepEqual(user.plan().deliverable, ['docs/faq.md']);

    await user.open('deliverable');
    await user.answer({ request: 'Write docs/guide.md anew.', paths: 'docs/guide.md' }, 'proceed');
    await user.open('deliverable');
    const { step, notices } = await user.answer({ request: 'Write docs/faq.md anew.' });
    assert.deepEqual(
      [step, notices],
      [
        'deliverable',
        ['The request now names docs/faq.md, but the files still have docs/guide.md. Change them, or go on.'],
      ],
    );
  });

  it('keeps their own aspect through a revised rubric', async () => {
    const user = await atPlayback();
    await user.open('aspects');
    user.edit(({ aspects }) => (aspects[1].brief = 'My own brief.'));
    await user.answer({ split: 'edit' });
    await user.open('rubric');
    await user.answer({ 'rubric.wish': 'Stricter.' });
    await user.answer({}, 'proceed');
    assert.deepEqual(user.plan().aspects[1], { id: 'faq', brief: 'My own brief.', items: ['R3'], after: [] });
  });

  it("does not find a new item in a removed one's aspect", async () => {
    const user = await atPlayback();
    await user.open('rubric');
    user.edit((answers) => {
      answers.slices[2].items = [];
      answers.slices[2].items.push({ id: nextItemId(answers), text: 'New.' });
    });
    const { step, answers, notices } = await user.answer();
    assert.deepEqual(
      [step, answers.aspects.map(({ id, items }) => `${id} ${items}`)],
      ['aspects', ['guide R1,R2,R4']],
    );
    assert.match(notices.join(), /R4 to guide/);
  });

  it('keeps what they moved, renamed and removed through a redo', async () => {
    const user = await atPlayback();
    await user.open('rubric');
    user.edit(({ slices, values }) => {
      slices[1].title = 'My heading';
      slices[2].items[0].text = 'Reworded.';
      values.mask = '';
    });
    await user.answer({}, 'proceed');
    await user.open('aspects');
    user.edit(({ aspects: [guide, faq] }) =>
      Object.assign(faq, { after: ['guide'], items: [guide.items.pop(), ...faq.items] }),
    );
    await user.answer({ split: 'edit' });
    await user.open('deliverable');
    await user.answer({ request: 'Write docs/guide.md well.' }, 'proceed');
    const { slices, aspects, mask } = user.plan();
    assert.deepEqual(
      [slices[1].headings, texts(user).length, mask, aspects[1].items, aspects[1].after],
      [['My heading'], 3, [], ['R2', 'R3'], ['guide']],
    );
  });

  it('gets a request that names the file that they put in its place', async () => {
    const user = await atPlayback();
    await user.open('deliverable');
    const { answers, notices } = await user.answer({ paths: 'docs/faq.md' });
    assert.deepEqual(
      [answers.values.request, notices.length],
      ['Write docs/faq.md, or improve it if it exists.', 1],
    );
  });

  it('can edit the title and the audience', async () => {
    const user = await atPlayback();
    await user.answer({ title: 'My title', audience: 'My readers.' });
    assert.match(user.finished[0].planText, /^audience: My readers\.$[^]*^# My title$/m);
  });

  it('confirms no Playback that was made for other settings', async () => {
    const roles = {};
    const user = interviewing('loop', await project(), { settings: { roles } });
    await user.answer({ request: 'A guide as good as refs/model-guide.md' }, 'proceed');
    roles.panelist = { model: 'claude-fable-5-2' };
    await user.answer();
    assert.deepEqual([user.finished, JSON.stringify(user.part('facts')).includes('fable')], [[], true]);
  });

  it("has an agree run's contract redone for a new goal", async () => {
    const user = interviewing('agree', await projectIn('agree'));
    await user.answer({ who: 'Support', how: 'Empty pages', request: 'No page is empty' }, 'proceed');
    await user.open('problem');
    assert.deepEqual(
      [(await user.answer({ request: 'Pages are numbered' })).step, marks(user)],
      ['contract', ['contract']],
    );
    await user.answer();
    assert.match(user.standIn.requests[1].text, /Pages are numbered/);
    assert.doesNotMatch(user.standIn.requests[1].text, /<criteria>/);
  });

  it("keeps their own criteria when they ask a self-loop's planner", async () => {
    const user = interviewing('self', await projectIn('self'));
    await user.answer({ request: 'Fix paging', criteria: 'Mine.' });
    const { values } = (await user.answer({ preserve: 'My API' }, 'propose')).answers;
    assert.match(values.criteria, /^- Mine\.\n- Full pages/);
    assert.equal(values.preserve, '- My API\n- The name pageCount');
  });
});

describe('a request of the form "X as good as Y"', () => {
  const split = (request) =>
    Object.values(
      splitRequest(request, {
        exists: (path) => ['My Guide.md', 'refs'].includes(path),
        isProgram: (name) => ['sort', 'time'].includes(name),
      }),
    );
  const requests = {
    'Make it as good as possible': ['Make it as good as possible'],
    'As short and as good as time permits.': ['As short and as good as time permits.'],
    'A guide as good as a.md, and keep it short.': ['A guide, and keep it short.', 'a.md'],
    'A guide as good as My Guide.md. Use British spelling.\nNo jokes.': [
      'A guide. Use British spelling.\nNo jokes.',
      'My Guide.md',
    ],
    'A page as good as https://example.com/a?b=1 but in blue': [
      'A page but in blue',
      'https://example.com/a?b=1',
    ],
    'A guide that’s as good as “the old one”.': ['A guide', 'the old one'],
    'As fast as can be, as good as possible, and as good as refs': [
      'As fast as can be, as good as possible, and',
      'refs',
    ],
    'Improve my README until it beats ../refs/a.md': ['Improve my README', '../refs/a.md'],
    'A guide to beat refs.': ['A guide', 'refs'],
    'A game in which you try to beat time': ['A game in which you try to beat time'],
    'A sorter as good as sort': ['A sorter', 'sort'],
  };
  for (const [request, parts] of Object.entries(requests))
    it(`loses no word of ${JSON.stringify(request)}`, () => assert.deepEqual(split(request), parts));
});

describe('a slip in the wizard', () => {
  after(closeBrowser);

  const slips = [
    [
      'loop',
      { request: 'docs/guide.md as good as docs/guide.md' },
      'reference.typed',
      /cannot be both the work and the reference/,
    ],
    [
      'loop',
      { request: 'A guide as good as refs/modle-guide.md' },
      'reference.typed',
      /Did you mean refs\/model-guide\.md\?/,
    ],
    [
      'loop',
      { request: 'A page as good as localhost:3000' },
      'reference.typed',
      /Did you mean http:\/\/localhost:3000\?/,
    ],
    [
      'loop',
      { request: 'A page as good as example.com/pricing' },
      'reference.typed',
      /mean https:\/\/example\.com\/pricing\?/,
    ],
    ['loop', { request: 'Keys', paths: '.env' }, 'paths', /usually hold secrets/],
    ['polish', { request: 'The pager', paths: 'src/pagre.js' }, 'paths', /Did you mean src\/pager\.js\?/],
    ['polish', { request: 'The pager', paths: 'src', rounds: '2' }, 'rounds', /give at least 3/],
    ['polish', { request: 'The pager', paths: 'src', target: '120' }, 'target', /from 1 to 100/],
  ];
  for (const [mode, values, field, message] of slips) {
    it(`is marked before any request: ${JSON.stringify(values)}`, async () => {
      const user = interviewing(mode, await (mode === 'loop' ? project() : projectIn(mode)));
      const { invalid, error } = await user.answer(values, 'proceed');
      assert.deepEqual([invalid, user.standIn.requests], [field, []]);
      assert.match(error, message);
    });
  }

  it('that may be a new file is asked about once', async () => {
    const user = interviewing('loop', await project());
    assert.match(
      (await user.answer({ request: 'A guide', paths: 'docs/giude.md' })).notices[0],
      /Did you mean docs\/guide\.md/,
    );
    assert.equal((await user.answer()).step, 'reference');
  });

  it('is no slip if the field is spelled as a plan may be', async () => {
    const user = interviewing('self', await projectIn('self'));
    await user.answer({
      request: 'Fix paging',
      paths: '“src/pager.js”',
      criteria: '• One\n• Two\n- [ ] Three',
    });
    await user.answer({ rounds: '1,000', checks: 'test:\n\trun: “npm test”', setup: '“npm ci”' });
    await user.answer({ budget_usd: '$1,000' });
    assert.match(
      user.finished[0].planText,
      /\[src\/pager\.js\][^]*rounds: 1000\nbudget_usd: 1000\nchecks:\n +test:\n +run: npm test\nsetup: npm ci/,
    );
  });

  it('shows a slow address as under way, and keeps what was typed when it is stopped', async () => {
    const slow = await loopbackServer({ respond: () => undefined });
    const user = interviewing('loop', await project());
    const opening = user.answer({ request: `A guide as good as ${slow.url}, with no jokes` });
    await until(() => slow.requests.length === 1);
    assert.match(user.view().busy, /^Opening http/);
    await user.act('stop-planner');
    const { step, error, answers } = await opening;
    assert.deepEqual(
      [step, error, answers.values.request, answers.values['reference.typed']],
      ['reference', null, 'A guide, with no jokes', slow.url],
    );
  });

  it('asks how to show a PDF, and recommends pages for one that is partly scanned [long]', async () => {
    const scan = readFileSync(join(repositoryRoot, 'test/fixtures/documents/text-cover-scanned-body.pdf'));
    const user = interviewing('loop', await project({ files: { 'scan.pdf': scan } }));
    assert.equal((await user.answer({ request: 'docs/guide.md as good as scan.pdf' })).step, 'pdf');
    assert.match(user.part('warnings').entries[0], /pages 2 to 4/);
    const { sides } = await user.answer({}, 'proceed');
    assert.deepEqual([user.plan().medium, sides[1].label], ['document', 'The reference (4 screens)']);
  }).timeout(120_000);
});

describe('an unfinished plan', () => {
  const typing = (request) => ({
    ...emptyDraft(),
    answers: { values: { request }, slices: [], aspects: [] },
  });
  const requestIn = (store) => store.load()?.answers.values.request;

  it('is not overwritten by a second window, and each is offered again', () => {
    const home = temporaryFolder();
    const claim = (slot) => DraftStore.claim(home, '/project', 'loop', slot);
    const [first, second] = [claim(), claim()];
    first.save(typing('One'));
    second.save(typing('Two'));
    assert.deepEqual(
      [requestIn(first), requestIn(second), requestIn(claim(first.slot))],
      ['One', 'Two', 'One'],
    );
    second.release();
    assert.equal(requestIn(claim()), 'Two');
  });

  it('is worth a question as soon as a word is typed', () => {
    assert.deepEqual([hasWork(typing('')), hasWork(typing('A'))], [false, true]);
  });

  it('of version 0.1.0 keeps its title and audience', () => {
    const store = DraftStore.claim(temporaryFolder(), '/project', 'loop');
    const old = {
      ...typing('One'),
      proposed: undefined,
      basis: undefined,
      found: { title: 'T', audience: 'A' },
    };
    writeFiles(join(store.transcripts, '..'), { 'draft.json': JSON.stringify(old) });
    assert.deepEqual(store.load().answers.values, { request: 'One', title: 'T', audience: 'A' });
  });
});
