import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsOf, noneAlive, processes } from './commands';
import { eventfulProject } from './eventful';
import { everythingIn, git } from './folders';
import { until } from './project';
import { canonical } from './stand-in/rules';

const faults = [
  () => ({ status: 429, type: 'rate_limit_error', headers: { 'retry-after': '0' } }),
  () => ({ status: 529, type: 'overloaded_error', headers: { 'retry-after': '0' } }),
  () => ({ status: 500, headers: { 'retry-after': '0' } }),
  ...['error', 'drop', 'eof'].map((breakOff) => (calls) => ({ calls: [calls].flat(), breakOff })),
];

/** What a mode's run and its Apply leave when nothing disturbs them, and how long each takes. */
export async function undisturbed(mode) {
  const work = await eventfulProject(mode);
  const timed = async (...args) => {
    const start = Date.now();
    const { code, stderr } = await work.cli(...args);
    assert.equal(code, 0, stderr);
    return Date.now() - start;
  };
  return { runMs: await timed('run', 'plan.md'), applyMs: await timed('apply'), result: resultOf(work) };
}

/**
 * Takes a run to its end and applies it, with up to `maxKills` kills and a fault on one request in five. `draw`
 * chooses them. Gives the numbers of each, and fails if anything was lost, doubled or left behind.
 */
export async function disturbed(mode, calm, draw, maxKills) {
  const work = await eventfulProject(mode);
  const { standIn } = work;
  const tally = { kills: 0, faults: 0 };
  const { script } = standIn;
  const answer = async (request) => {
    const reply = await script[request.role](request);
    if (draw() >= 1 / 5) return reply;
    tally.faults += 1;
    return faults[Math.floor(draw() * faults.length)](reply);
  };
  standIn.script = new Proxy({}, { get: () => answer });

  const stored = new Set();
  /** Runs a command, and kills it at `moment` if it lives that long. */
  async function launch(args, moment) {
    const { child, finished } = work.spawn(args);
    const isDue = await Promise.race([
      finished.then(() => false),
      ...(moment ? [moment.then(() => true)] : []),
    ]);
    if (isDue && (await kill(child, draw() < 0.5))) tally.kills += 1;
    const { code, stderr } = await finished;
    await until(() => !processes().some(({ command }) => command.includes(work.home)), 'the commands to end');
    for (const id of storedCalls(work)) stored.add(id);
    // Three faults before the first reply pause a run.
    assert.ok(
      code === null || code === 0 || (code === 3 && /tried 3 times/.test(stderr + work.board().pauseReason)),
      stderr,
    );
    return code === 0;
  }
  /** Most of a run is waiting, so half of the kills come just after a request, when it writes. */
  const moment = async () => {
    const [from, kind, share] = [standIn.requests.length, draw(), draw()];
    if (kind < 0.5) return sleep((share * calm.runMs) / 2);
    await until(() => standIn.requests.length > from + kind * 4 - 2, 'a request', 20_000, 1).catch(
      () => undefined,
    );
    return sleep(share * 80);
  };

  for (let ended = false; !ended;) {
    const args = work.store.list(work.folder).length === 0 ? ['run', 'plan.md'] : ['resume'];
    ended = await launch(args, tally.kills < maxKills - 1 && moment());
  }
  // The first half of an Apply's time goes into starting Node.
  while (!(await launch(['apply'], tally.kills < maxKills && sleep(((1 + draw()) * calm.applyMs) / 2))));

  assert.deepEqual(resultOf(work), calm.result);
  const answered = new Set();
  for (const { step, body, calls = [] } of standIn.requests) {
    const asked = step + canonical(body.messages);
    assert.ok(!answered.has(asked), `${step} was asked again, though its reply was stored`);
    if (calls.some((id) => stored.has(id))) answered.add(asked);
  }
  assert.equal(work.board().cost.requests, entriesOf(work).filter(({ charge }) => charge).length);
  return { ...tally, requests: standIn.requests.length };
}

/** Kills a process, alone or with its group, and waits for all that it had started to end. */
async function kill(child, withGroup) {
  if (!child.kill('SIGSTOP')) return false;
  const started = descendantsOf(child.pid);
  process.kill(withGroup ? -child.pid : child.pid, 'SIGKILL');
  await until(() => noneAlive(started), `the end of ${JSON.stringify(started)}`);
  await until(() => child.exitCode !== null || child.signalCode !== null);
  return child.signalCode === 'SIGKILL';
}

function entriesOf({ store, folder }) {
  const [paths] = store.list(folder);
  if (!paths || !existsSync(paths.transcripts)) return [];
  return Object.entries(everythingIn(paths.transcripts))
    .filter(([path]) => path.endsWith('.jsonl'))
    .flatMap(([, text]) => text.replace(/^\d+ /, '').split('\n').slice(0, -1))
    .map((line) => JSON.parse(line));
}

function storedCalls(work) {
  return entriesOf(work).flatMap(({ content = [] }) => content.flatMap(({ id }) => id ?? []));
}

function resultOf({ folder, board }) {
  const files = Object.entries(everythingIn(folder)).filter(([path]) => !path.startsWith('.git/'));
  const history = existsSync(join(folder, '.git')) && [
    git(folder, 'log', '--format=%s %T'),
    git(folder, 'status', '--porcelain', '--branch'),
  ];
  const { ending, cost } = board();
  return { files: Object.fromEntries(files), history, ending, agentCalls: cost.agentCalls };
}
