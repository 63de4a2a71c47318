import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { connectFor } from '../../src/cli/models';
import { formatUsd } from '../../src/core/run/cost';
import { defaultSettings } from '../../src/core/run/settings';
import { describeSize } from '../../src/core/run/steps';
import { describeCurrentMeasurement } from '../../src/core/view/measure-history';
import { buildsOf } from '../../src/engine';
import { buildSide } from '../../src/evidence/blind/pair';
import { sizeOf } from '../../src/evidence/blind/sides';
import { arms, runArm } from './arms';
import { compare } from './judge';

/** `npm run trial -- [TASK…] [--arms LIST] [--tasks FOLDER] [--out FOLDER]`. docs/trials.md has the method. */

const root = join(__dirname, '..', '..');

function readArguments() {
  const text = { type: 'string' };
  const { values, positionals } = parseArgs({
    options: { arms: text, tasks: text, out: text },
    allowPositionals: true,
  });
  const folderOf = (given, usual) =>
    given ? resolve(process.env.INIT_CWD ?? '.', given) : join(root, usual);
  const [from, out] = [folderOf(values.tasks, 'trials'), folderOf(values.out, '.cache/trial')];
  const known = readdirSync(from).filter((name) => existsSync(join(from, name, 'plan.md')));
  const chosen = (what, given, all) => {
    const unknown = given.find((name) => !all.includes(name));
    if (unknown) throw new Error(`There is no ${what} "${unknown}". There are: ${all.join(', ')}.`);
    return given.length > 0 ? all.filter((name) => given.includes(name)) : all;
  };
  return {
    tasks: chosen('task', positionals, known).map((name) => ({
      name,
      source: join(from, name),
      out: join(out, name),
    })),
    // The others are measured against the plain pass, so it is always made.
    rivals: chosen('arm', values.arms?.split(',') ?? [], arms).filter((arm) => arm !== 'plain'),
  };
}

async function trial(task, rivals, provider) {
  const plain = runArm(task, 'plain', provider);
  const vote = async (one, other, file) => {
    const votes = await compare(task, one, await other, provider);
    writeFileSync(join(task.out, `${file}-votes.json`), JSON.stringify(votes, null, 2));
    return votes;
  };
  const judged = async (arm) => {
    const own = await runArm(task, arm, provider);
    // Two plain passes differ by luck. The contest's own first draft shows what its further work has added.
    const draft = own.firstDraft !== own.commit && own.firstDraft;
    const [votes, draftVotes] = await Promise.all([
      vote(own, plain, arm),
      draft && vote(own, { ...own, arm: 'draft', commit: draft }, 'draft'),
    ]);
    return { ...own, votes, draftVotes };
  };
  const results = await Promise.all([plain, ...rivals.map(judged)]);
  return Promise.all(results.map((result) => toRow(task, result, results[0])));
}

function describeVotes(votes) {
  const [first, second] = votes.map(({ prefers }) => prefers ?? 'neither');
  return first === second ? `${first}, in both orders` : `${first}, then ${second}`;
}

async function toRow({ name }, { arm, run, commit, ending, reachedPanel, votes, draftVotes }, plain) {
  const { tokens, requests, usd } = run.board.cost;
  const size = sizeOf(await buildSide(buildsOf(run), commit));
  return [
    name,
    arm,
    votes ? describeVotes(votes) : '',
    draftVotes ? describeVotes(draftVotes) : arm === 'contest' ? 'one and the same' : '',
    `${tokens.toLocaleString('en')} (${(tokens / plain.run.board.cost.tokens).toFixed(1)}×)`,
    usd ? `${formatUsd(usd)} (${(usd / plain.run.board.cost.usd).toFixed(1)}×)` : '',
    requests,
    [describeSize(size), ...(run.board.measures ?? []).map(describeCurrentMeasurement)].join('; '),
    votes ? `${ending}${reachedPanel ? '' : ', before any panel'}` : '',
  ];
}

async function main() {
  const { tasks, rivals } = readArguments();
  const provider = await connectFor(defaultSettings);
  const settled = await Promise.allSettled(tasks.map((task) => trial(task, rivals, provider)));
  const head = [
    'Task',
    'Arm',
    'Preferred, beside the plain pass',
    'Beside its own first draft',
    'Tokens',
    'Cost',
    'Requests',
    'Size',
    'Ending',
  ];
  for (const row of [head, head.map(() => '---'), ...settled.flatMap(({ value }) => value ?? [])])
    console.log(`| ${row.join(' | ')} |`);
  const failures = settled.flatMap(({ reason }) => reason?.message ?? []);
  if (failures.length > 0) throw new Error(`${failures.join('\n')}\nThe same command goes on from here.`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
