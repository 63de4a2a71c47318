import assert from 'node:assert/strict';
import { join } from 'node:path';
import { oneAspect, withVariables } from '../support/commands';
import { commitAll, temporaryFolder, writeFiles } from '../support/folders';
import { projectIn, submitGrades } from '../support/modes';
import { project } from '../support/project';
import { call, planText, sampleFiles, sidesOf, submitBuild } from '../support/scripts';

const idle = { builder: () => submitBuild() };
const judged = (keys, files) => project({ plan: { keys, method: oneAspect }, files, script: idle });
const everythingSent = (work) => JSON.stringify(work.standIn.requests.map(({ body }) => body));
const buildSide = (work) => {
  const [request] = work.standIn.of('panel-1/1/panelist');
  return request.files[`${sidesOf(request).build}/document.md`].match(/\w+/g);
};

describe('the side that a panel gets', () => {
  const files = {
    'app/(site)/page.md': 'grouped',
    'app/site/page.md': 'plain',
    'app/[id]/page.md': 'dynamic',
    'app/i/page.md': 'letter',
    'out/[id]/deep/page.md': 'ignored',
    'a, b.md': 'comma',
    '.gitignore': 'out',
  };
  for (const [deliverable, expected] of [
    ['app/site/page.md, app/i/page.md', ['plain', 'letter']],
    ['app/(site)/page.md', ['grouped']],
    ['app/(site)/*.md', ['grouped']],
    ['"app/[id]/page.md"', ['dynamic']],
    ['"out/[id]"', ['ignored']],
    ['a, b.md', ['comma']],
  ]) {
    it(`is just what \`deliverable: ${deliverable}\` names`, async () => {
      const work = await judged({ deliverable }, files);
      assert.deepEqual([(await work.run()).ending, buildSide(work)], ['WON', expected]);
    });
  }

  it('hides each word of `mask: Acme, Zebra`', async () => {
    const work = await judged(
      { deliverable: 'docs/guide.md', mask: 'Acme, Zebra' },
      { 'docs/guide.md': 'Acme and Zebra' },
    );
    await work.run();
    assert.deepEqual(buildSide(work), ['NAME', 'and', 'NAME']);
  });
});

describe('an entry of the deliverable that shows nothing', () => {
  for (const [name, files, problem] of [
    ['is mistyped', {}, /"docs\/gide\.md" matches no file/],
    ['is empty', { 'docs/gide.md': '\n' }, /"docs\/gide\.md" has no text/],
  ]) {
    it(`goes to a builder and then to the user, and never to a panel, if it ${name}`, async () => {
      const work = await judged({ deliverable: '[docs/faq.md, docs/gide.md]' }, files);
      const { outcome, decisions } = await work.run();
      assert.deepEqual(
        [outcome, work.standIn.steps().filter((step) => step.startsWith('panel'))],
        [null, []],
      );
      assert.match(work.standIn.of('cross-cutting/1/builder')[0].latest, problem);
      assert.match(decisions[0].problems[0], problem);
    });
  }

  it('keeps a self-loop from being done', async () => {
    const keys = { deliverable: ['src/pager.js', 'src/pagr.js'], rounds: 1 };
    const work = await projectIn('self', { keys, script: { grader: (request) => submitGrades(request, 8) } });
    assert.equal((await work.run()).ending, 'CAP REACHED');
  });

  for (const [deliverable, advice] of [
    ['scr', /line 4: The deliverable "scr" matches no file.*Correct the path/],
    ['uncommitted.js', /starts from HEAD, so commit it first/],
  ]) {
    it(`refuses a polish of ${deliverable} before any critic is paid`, async () => {
      const work = await projectIn('polish', { keys: { deliverable: [deliverable] } });
      writeFiles(work.folder, { 'uncommitted.js': '1' });
      const { code, stderr } = await work.cli('run', 'plan.md');
      assert.match(stderr, advice);
      assert.deepEqual([code, work.standIn.requests, work.store.list(work.folder)], [2, [], []]);
    });
  }
});

describe('the task that builders read', () => {
  it('is whole when the reference is called like a word in it', async () => {
    const task = 'Write a tool to sort lines, with a stable sort';
    const plan = planText({ keys: { reference: 'sort' }, method: oneAspect }).replace(
      'Rewrite the guide',
      task,
    );
    const work = await project({ files: { 'plan.md': plan, sort: 'quokka' }, script: idle });
    await work.run();
    assert.ok(work.standIn.of('guide/1/builder')[0].text.includes(task));
  });
});

describe("a file that the user's global ignore file covers", () => {
  const homes = {
    'at its usual place': { '.config/git/ignore': '*.private\n' },
    'named in their configuration': {
      '.gitconfig': '[core]\nexcludesFile = ~/ignored\n',
      ignored: '*.private\n',
    },
  };
  for (const [where, home] of Object.entries(homes)) {
    for (const isRepository of [true, false]) {
      it(`stays out, ${where} and ${isRepository ? 'in' : 'without'} a repository`, async () => {
        withVariables({ HOME: temporaryFolder(home) });
        const folder = temporaryFolder(sampleFiles({ method: oneAspect }));
        if (isRepository) commitAll(folder);
        writeFiles(join(folder, 'notes'), { 'pay.private': 'salary', 'open.txt': 'agenda' });
        const builder = ({ turn }) =>
          turn === 0 ? call('search', { pattern: 'sal.ry|ag.nda' }) : submitBuild();
        const work = await project({ folder, script: { builder } });
        await work.run();
        assert.deepEqual(
          [/salary/.test(everythingSent(work)), /agenda/.test(everythingSent(work))],
          [false, true],
        );
      });
    }
  }
});
