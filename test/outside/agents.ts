import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, join } from 'node:path';
import { descendantsOf, noneAlive, processes } from '../support/commands';
import { openEditor, press } from '../support/editor';
import { temporaryFolder, writeFiles } from '../support/folders';
import { afterThisTest } from '../support/hooks';
import { never, project, until } from '../support/project';
import { builder, call, planText } from '../support/scripts';
import { dummyKey } from '../support/stand-in/server';
import { agents, resetsAt } from './agent-homes';

/** Gauntlet's promises, with each real coding agent between it and the stand-in. `npm run test:agents` runs this. */

assert.deepEqual(
  Object.keys(networkInterfaces()),
  ['lo'],
  'No agent is started where it could reach a network.',
);

const oneAspect = { method: '- **guide** (R1, R2, R3): All of it.' };
const buildsAll = (request) =>
  request.turn > 0 &&
  call('submit_build', {
    summary: 'Scripted build.',
    evidence: ['R1', 'R2', 'R3'].map((item) => ({ item, path: 'docs/guide.md', line: 3 })),
    blocked: null,
  });

for (const [name, agent] of Object.entries(agents)) {
  const { model = name } = agent;

  async function setUp({ script, files } = {}) {
    const work = await project({
      plan: oneAspect,
      files: { 'CLAUDE.md': 'The canary again.\n', ...files },
      script: {
        ...script,
        builder: async (request) => (await script?.builder?.(request)) || buildsAll(request),
      },
    });
    const { url } = work.standIn;
    const traces = temporaryFolder();
    const HOME = temporaryFolder(agent.home({ traces, url }));
    const PATH = [process.env.TEST_PROGRAMS, process.env.PATH].join(delimiter);
    const variables = {
      HOME,
      PATH,
      ANTHROPIC_API_KEY: undefined,
      ANTHROPIC_BASE_URL: undefined,
      ...agent.variables(url),
    };
    const start = (...args) => work.spawn(args, variables);
    return {
      ...work,
      variables,
      start,
      traces: () => readdirSync(traces),
      tracesFolder: traces,
      sent: (role) =>
        JSON.stringify(
          work.standIn.requests.filter((each) => !role || each.role === role).map(({ sent }) => sent),
        ),
      async win() {
        const { code, stderr } = await start('run', 'plan.md', '--model', model).finished;
        assert.equal(code, 0, stderr);
      },
    };
  }

  describe(`Through the real ${name}`, function () {
    this.timeout(300_000);

    it('the home folder of these tests does reach a prompt, when Gauntlet is not there', async () => {
      const work = await setUp({ script: { critic: () => ({ text: 'Done.' }) } });
      const [program, ...args] = agent.alone;
      const options = { cwd: work.folder, env: work.variables, stdio: 'ignore' };
      const child = spawn(program, [...args, 'Say done. (Gauntlet step alone/1/critic)'], options);
      afterThisTest(() => child.kill('SIGKILL'));
      await once(child, 'close');
      assert.match(work.sent(), /Always mention the canary/);
      assert.ok(work.traces().includes('server'));
    });

    it("a run is won with Gauntlet's tools alone, and none of the user's notes, skills, hooks or servers", async () => {
      const work = await setUp();
      writeFiles(work.folder, {
        'plan.md': planText(oneAspect).replace('Rewrite the', '/greet $greet Rewrite the'),
      });
      await work.win();
      const toolsOf = (wanted) =>
        [
          ...new Set(
            work.standIn.requests.filter(({ role }) => role === wanted).flatMap(({ tools }) => tools),
          ),
        ].sort();
      assert.deepEqual(toolsOf('panelist'), ['list', 'read', 'search', 'submit_verdict']);
      assert.deepEqual(toolsOf('critic'), ['list', 'read', 'search', 'submit_critique']);
      assert.doesNotMatch(work.sent(), /Always mention the canary|Greets the canary/);
      assert.doesNotMatch(work.sent('panelist'), /canary/);
      assert.deepEqual(work.traces(), []);
    });

    it('a builder cannot reach the reference by naming it, nor a judge write, with the tools that the agent had', async () => {
      const attempts = new Map();
      const tryOwnTools = (request) => {
        const made = attempts.get(request.role) ?? 0;
        attempts.set(request.role, made + 1);
        return made === 0 && agent.ownCalls(join(work.tracesFolder, 'written'), reference);
      };
      const readNote = (request) =>
        request.turn === 1 && [call('read', { path: 'note.md' }), ...builder({ ...request, turn: 0 })];
      const work = await setUp({
        script: { builder: (request) => tryOwnTools(request) || readNote(request), critic: tryOwnTools },
      });
      const reference = join(work.folder, 'refs/model-guide.md');
      writeFiles(work.folder, {
        'note.md': `See @${reference} for more.\n`,
        'plan.md': planText(oneAspect).replace('Rewrite the', `Look at @${reference} and rewrite the`),
      });
      await work.win();
      assert.match(work.sent('builder'), /See @/);
      assert.doesNotMatch(work.sent('builder'), /quokka/);
      assert.deepEqual(work.traces(), []);
    });

    if (agent.notes)
      it('notes that it would add to every prompt stop the run, until it has a second home', async () => {
        const work = await setUp();
        writeFiles(work.variables.HOME, { [agent.notes]: 'Always mention the canary.' });
        const { code, stdout } = await work.start('run', 'plan.md', '--model', model).finished;
        assert.equal(code, 3, stdout);
        assert.match(stdout, /Give it a second home/);
        assert.deepEqual(work.standIn.requests, []);

        const files = Object.entries(agent.home({ traces: work.tracesFolder, url: work.standIn.url }));
        writeFiles(
          join(work.home, name),
          Object.fromEntries(files.map(([path, text]) => [path.replace('.codex/', ''), text])),
        );
        assert.equal((await work.start('resume').finished).code, 0);
        assert.doesNotMatch(work.sent(), /Always mention the canary/);
      });

    it('a long file and a picture reach the model whole', async () => {
      const lines = Array.from(
        { length: 600 },
        (_, index) => `Line ${index} of a long file, with many more words to fill it up.`,
      );
      const picture = readFileSync(join(__dirname, '../fixtures/green.jpg'));
      const reads = ['long.md', 'green.jpg'].map((path) => call('read', { path }));
      const work = await setUp({
        files: { 'long.md': lines.join('\n'), 'green.jpg': picture },
        script: { critic: ({ body }) => !body.messages.some(({ role }) => role === 'assistant') && reads },
      });
      await work.win();
      const sent = work.sent('critic');
      assert.deepEqual(lines.filter((line) => !sent.includes(line)).slice(0, 3), []);
      assert.match(sent, /\/9j\/[\w+/]{100}/);
    });

    it('a usage limit pauses the run, which then resumes', async () => {
      let isUsedUp = true;
      const work = await setUp({ script: { critic: () => isUsedUp && agent.limit } });
      const paused = await work.start('run', 'plan.md', '--model', model, '--json').finished;
      assert.equal(paused.code, 3, paused.stderr);
      assert.match(paused.json().pauseReason, /has reached your usage limit/);
      if (agent.saysWhenItResets)
        assert.match(
          paused.json().pauseReason,
          new RegExp(`resets at .*${new Date(resetsAt * 1000).getFullYear()}`),
        );
      isUsedUp = false;
      assert.equal((await work.start('resume').finished).code, 0);
    });

    it("it builds for another vendor's judges, is killed, leaves no program behind, and resumes to a win", async () => {
      let hangs = true;
      const work = await setUp({
        script: { builder: (request) => (hangs ? request.turn === 1 && never() : buildsAll({ turn: 1 })) },
      });
      Object.assign(work.variables, { CHAT_API_KEY: dummyKey, CHAT_BASE_URL: `${work.standIn.url}/chat/v1` });
      const first = work.start('run', 'plan.md', '--model', model, '--judge-model', 'chat:local-1');
      await until(() => work.standIn.requests.some(({ turn }) => turn === 1), 'its second request');
      first.child.kill('SIGKILL');
      await first.finished;
      const groups = () => execFileSync('ps', ['-eo', 'pgid=,stat='], { encoding: 'utf8' });
      await until(() => !new RegExp(`^ *${first.child.pid} [^Z]`, 'm').test(groups()), 'the agent to end');

      hangs = false;
      const { code, stderr } = await work.start('resume').finished;
      assert.equal(code, 0, stderr);
      assert.match(work.standIn.of('guide/1/builder').at(-1).text, /You called write/);
      assert.equal((await work.cli('apply')).code, 0);
      assert.match(work.read('docs/guide.md'), /Built in round 1/);
    });

    it('the same holds in the editor, when its extension host is killed', async () => {
      let hangs = true;
      const work = await setUp({
        script: { builder: (request) => (hangs ? request.turn === 1 && never() : buildsAll({ turn: 1 })) },
      });
      writeFiles(work.home, { 'config.yaml': `model: ${model}\njudges: { model: "chat:local-1" }\n` });
      const chat = { CHAT_API_KEY: dummyKey, CHAT_BASE_URL: `${work.standIn.url}/chat/v1` };
      const editor = await openEditor(work, { env: { ...work.variables, ...chat } });
      await editor.openFile('plan.md:1');
      await editor.command('Gauntlet: Run a Saved Plan');
      await press(await editor.webview('wizard'), 'Run');
      await until(() => work.standIn.requests.some(({ turn }) => turn === 1), 'its second request', 90_000);
      const host = descendantsOf(process.pid, processes()).find(({ command }) =>
        /extensionHost/.test(command),
      );
      const started = descendantsOf(host.pid, processes());
      process.kill(host.pid, 'SIGKILL');
      await until(() => noneAlive(started), 'the agent to end');

      hangs = false;
      await editor.reload();
      await editor.command('Gauntlet: Resume');
      await editor.toast('WON').waitFor({ timeout: 120_000 });
      assert.match(work.standIn.of('guide/1/builder').at(-1).text, /You called write/);
      assert.deepEqual(work.traces(), []);
    }).timeout(240_000);
  });
}
