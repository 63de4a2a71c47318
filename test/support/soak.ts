import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { descendantsOf, noneAlive, processes } from './commands';
import { eventfulProject } from './eventful';
import { everythingIn, git } from './folders';
import { powerCuts } from './power-cut';
import { until } from './project';
import { canonical } from './stand-in/rules';

const faults = [
  () => ({ status: 429, type: 'rate_limit_error', headers: { 'retry-after': '0' } }),
  () => ({ status: 529, type: 'overloaded_error', headers: { 'retry-after': '0' } }),
  () => ({ status: 500, headers: { 'retry-after': '0' } }),
  ...['error', 'drop', 'eof'].map((breakOff) => (calls) => ({ calls: [calls].flat(), breakOff })),
];

/** What a mode's run leaves after Apply and after Undo when nothing disturbs them, and how long each takes. */
export async function undisturbed(mode) {
  const work = await eventfulProject(mode);
  const timed = async (...args) => {
    const start = Date.now();
    const { code, stderr } = await work.cli(...args);
    assert.equal(code, 0, stderr);
    return { ms: Date.now() - start, result: resultOf(work) };
  };
  return { run: await timed('run', 'plan.md'), apply: await timed('apply'), undo: await timed('undo') };
}

/**
 * Takes a run to its end, applies it and undoes that. Each of the three meets up to `maxKills` kills, half of them with a
 * power cut, and one request in five meets a fault. `draw` chooses them. It counts them, and fails if anything was lost,
 * doubled or left behind.
 */
export async function disturbed(mode, calm, draw, maxKills) {
  const work = await eventfulProject(mode);
  const { standIn } = work;
  const tally = { run: 0, apply: 0, undo: 0, tails: 0, faults: 0 };
  const power = powerCuts(work, draw);
  const { script } = standIn;
  const answer = async (request) => {
    const reply = await script[request.role](request);
    if (draw() >= 1 / 5) return reply;
    tally.faults += 1;
    return faults[Math.floor(draw() * faults.length)](reply);
  };
  standIn.script = new Proxy({}, { get: () => answer });

  let stored = [];
  /** Runs a command, and kills it at `moment` if it lives that long. */
  async function launch(args, moment) {
    const { child, finished } = work.spawn(args, power.variables);
    const isDue = await Promise.race([
      finished.then(() => false),
      ...(moment ? [moment.then(() => true)] : []),
    ]);
    const wasKilled = isDue && (await kill(child, draw() < 0.5));
    if (wasKilled) tally[args[0] === 'resume' ? 'run' : args[0]] += 1;
    const { code, stderr } = await finished;
    await until(() => !processes().some(({ command }) => command.includes(work.home)), 'the commands to end');
    const now = new Set(storedCalls(work));
    assert.ok(
      stored.every((id) => now.has(id)),
      'A stored reply was lost.',
    );
    if (wasKilled && draw() < 0.5) tally.tails += power.strike();
    stored = storedCalls(work);
    // An Undo can be killed when it is all but done.
    if (tally.undo > 0 && stderr.includes('Nothing of this run is applied')) return true;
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
    // The first is sure to hit, however the machine's load has changed since the undisturbed run.
    if (tally.run === 0) return until(() => standIn.requests.length > from, 'a request', 120_000, 1);
    if (kind < 0.5) return sleep((share * calm.run.ms) / 2);
    await until(() => standIn.requests.length > from + kind * 4 - 2, 'a request', 20_000, 1).catch(
      () => undefined,
    );
    return sleep(share * 80);
  };

  for (let ended = false; !ended;) {
    const args = work.store.list(work.folder).length === 0 ? ['run', 'plan.md'] : ['resume'];
    ended = await launch(args, tally.run < maxKills && moment());
  }
  assert.deepEqual(resultOf(work), calm.run.result);
  for (const command of ['apply', 'undo']) {
    const { ms, result } = calm[command];
    // The first half of its time goes into starting Node.
    const limit = Math.min(maxKills, 1 + Math.floor(draw() * 4));
    while (!(await launch([command], tally[command] < limit && sleep(((1 + draw()) * ms) / 2))));
    assert.deepEqual(resultOf(work), result);
  }
  assert.deepEqual(readdirSync(work.paths().trash), []);

  const answered = new Set();
  for (const { step, body, calls = [] } of standIn.requests) {
    const asked = step + canonical(body.messages);
    assert.ok(!answered.has(asked), `${step} was asked again, though its reply was stored`);
    if (calls.some((id) => stored.includes(id))) answered.add(asked);
  }
  const [charged, inTranscripts] = [
    work.board().cost.requests,
    entriesOf(work).filter(({ charge }) => charge).length,
  ];
  // The journal can keep the charge for a reply that a power cut took from its transcript.
  if (tally.tails === 0) assert.equal(charged, inTranscripts);
  else assert.ok(inTranscripts <= charged && charged <= standIn.requests.length);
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
    .flatMap(([, text]) => text.replace(/^\d+ /, '').split('\0')[0].split('\n').slice(0, -1))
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
