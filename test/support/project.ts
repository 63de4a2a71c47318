import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultSettings } from '../../src/core/run/settings';
import { applyRun } from '../../src/engine/delivery/apply';
import { createRun } from '../../src/engine/launch/create';
import { preflight } from '../../src/engine/launch/preflight';
import { decide } from '../../src/engine/runner/actions';
import { Runner } from '../../src/engine/runner/runner';
import { HeldRun } from '../../src/engine/store/held-run';
import { Store } from '../../src/engine/store/store';
import { Watcher } from '../../src/engine/store/watcher';
import { connectAnthropic } from '../../src/models/anthropic';
import { modes } from '../../src/registry';
import { readFile, temporaryFolder } from './folders';
import { afterThisTest } from './hooks';
import { sampleFiles, winning } from './scripts';
import { dummyKey, startStandIn } from './stand-in/server';

export const repositoryRoot = join(__dirname, '..', '..');

export async function standInFor(script) {
  const standIn = await startStandIn(script);
  afterThisTest(() => standIn.close());
  return standIn;
}

/** Anthropic's provider, with little patience for a silent stream. */
export function providerFor(standIn, key = dummyKey) {
  const connected = connectAnthropic({ key, baseUrl: standIn.url, variables: {} }, 2000);
  const later =
    (method) =>
    async (...given) =>
      (await connected)[method](...given);
  return { list: later('list'), check: later('check'), send: later('send') };
}

/** A folder with a plan, a home for its runs and a stand-in. Each way of running it fails on a refused request. */
export async function project({
  plan,
  files,
  script,
  usual,
  commands,
  folder = temporaryFolder({ ...sampleFiles(plan), ...files }),
} = {}) {
  const home = join(temporaryFolder(), 'home');
  const standIn = await standInFor(winning(script, usual));
  const store = new Store(home, modes);
  const self = {
    folder,
    home,
    store,
    standIn,
    notices: [],
    read: (path) => readFile(folder, path),
    paths: () => store.find(folder, undefined),
    board: () => new Watcher(self.paths(), modes).board,
    decide: (decision, choice, note = null) => decide(store, self.paths(), { decision, choice, note }),
    apply: (options) => applyRun(store, self.paths(), options),

    async create(settings = {}) {
      const request = {
        folder,
        planPath: 'plan.md',
        commands,
        settings: { ...defaultSettings, ...settings },
      };
      return createRun(store, await preflight(store, request));
    },
    runner(options = {}) {
      const onNotice = (notice) => self.notices.push(notice);
      const defaults = {
        provider: providerFor(standIn),
        waitForAnswers: false,
        firstRetryDelayMs: 5,
        onNotice,
      };
      return new Runner(HeldRun.take(self.paths(), modes), { ...defaults, ...options });
    },
    async resume(options) {
      const { board } = await self.runner(options).drive();
      assert.deepEqual(standIn.faults, []);
      return board;
    },
    async run(settings) {
      await self.create(settings);
      return self.resume();
    },
    /** Stops at the first vote, while the run still has its copies. `resume` goes on. */
    async runToPanel() {
      await self.create();
      const [runner, { script }] = [self.runner(), standIn];
      standIn.script = { ...script, panelist: () => (runner.stop(), never()) };
      const { halt } = await runner.drive();
      standIn.script = script;
      assert.equal(halt?.cause, 'stopped', halt?.reason);
    },

    environment: () => ({
      ...process.env,
      GAUNTLET_HOME: home,
      ANTHROPIC_API_KEY: dummyKey,
      ANTHROPIC_BASE_URL: standIn.url,
    }),
    /** Starts the built command line. */
    spawn(args, env = {}) {
      const options = { cwd: folder, env: { ...self.environment(), ...env }, detached: true };
      const child = spawn(process.execPath, [join(repositoryRoot, 'dist', 'cli.js'), ...args], options);
      afterThisTest(() => child.kill('SIGKILL'));
      const finished = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
        ([[code], stdout, stderr]) => {
          assert.deepEqual(standIn.faults, []);
          return { code, stdout, stderr, json: () => JSON.parse(stdout) };
        },
      );
      return { child, finished };
    },
    cli: (...args) => self.spawn(args).finished,
  };
  return self;
}

export async function until(condition, what = String(condition), deadlineMs = 30_000, everyMs = 20) {
  for (const deadline = Date.now() + deadlineMs; Date.now() < deadline; await sleep(everyMs)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export const never = () => new Promise(() => undefined);

export function itemStates(board) {
  return Object.fromEntries(board.lanes.flatMap(({ items }) => items.map(({ id, state }) => [id, state])));
}
