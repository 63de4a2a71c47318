import { UserError } from '../core/errors';
import { forMode, isEditorModel, modelsInUse } from '../core/run/settings';
import { bullets, paragraphs } from '../core/text/format';
import { toMarkdown } from '../core/view/report';
import {
  addressesOf,
  allowHost,
  applyAsBranch,
  applyRun,
  canRun,
  decide,
  describeApplied,
  describeDiscard,
  describeDiskUse,
  describeFindings,
  describeUndone,
  discardRun,
  examine,
  findBuild,
  HeldRun,
  undoApply,
  Watcher,
} from '../engine';
import { requireGit } from '../workspace/git';
import { type Invocation, budgetFlag, type Signature } from './arguments';
import { judge, open } from './compare';
import { drive, exitCodes, outcomeCode } from './drive';
import { connect, connectFor, modelFlag, models, settingsFor } from './models';
import { print, printBoard, tell } from './output';
import { review, run } from './start';

interface Command extends Signature {
  /** Gives the exit code. */
  run: (invocation: Invocation) => number | Promise<number>;
}

const modelFlags = ['model', 'judge-model', 'effort'] as const;

export const commands = new Map<string, Command>([
  ['run', { operands: ['PLAN'], flags: ['commands', 'proof-outside-sandbox', 'json', ...modelFlags], run }],
  [
    'review',
    {
      operands: ['[BASE]'],
      flags: ['depth', 'criteria', 'scope', 'no-fix', 'commands', 'json', ...modelFlags],
      run: review,
    },
  ],
  ['status', { operands: [], flags: ['run', 'json'], run: status }],
  [
    'resume',
    { operands: [], flags: ['run', 'budget-usd', 'budget-requests', 'json', ...modelFlags], run: resume },
  ],
  ['decide', { operands: ['DECISION', 'CHOICE'], flags: ['run', 'note'], run: answer }],
  ['allow', { operands: ['HOST'], flags: ['run'], run: allow }],
  ['report', { operands: [], flags: ['run'], run: report }],
  ['judge', { operands: ['[CHOICE]'], flags: ['run'], run: judge }],
  ['open', { operands: ['[BUILD]'], flags: ['run'], run: open }],
  ['apply', { operands: [], flags: ['run', 'build', 'branch'], run: apply }],
  ['undo', { operands: [], flags: ['run'], run: undo }],
  ['discard', { operands: [], flags: ['run'], run: discard }],
  ['models', { operands: [], flags: ['local', 'save', ...modelFlags], run: models }],
  ['doctor', { operands: [], flags: modelFlags, run: doctor }],
]);

function status({ store, folder, flags }: Invocation): number {
  printBoard(new Watcher(store.find(folder, flags.run), store.modes).board, flags.json);
  return exitCodes.ok;
}

function report({ store, folder, flags }: Invocation): number {
  const paths = store.find(folder, flags.run);
  print(toMarkdown(new Watcher(paths, store.modes).board, addressesOf(paths)));
  return exitCodes.ok;
}

async function resume({ store, folder, flags }: Invocation): Promise<number> {
  const usd = budgetFlag('usd', flags['budget-usd']);
  const requests = budgetFlag('requests', flags['budget-requests']);
  const paths = store.find(folder, flags.run);
  const { board, history } = new Watcher(paths, store.modes);
  if (board.outcome !== null) {
    printBoard(board, flags.json);
    return outcomeCode(board.outcome);
  }
  if (board.scripted) throw new UserError('This is the scripted demo. Resume it in the editor.');
  const settings = forMode(
    settingsFor(flags, history.settings),
    history.mode.roles,
    modelFlag(flags, 'judge-model'),
  );
  if (modelsInUse(settings).some(isEditorModel))
    throw new UserError(
      'This run uses a model that VS Code provides. Resume it in the editor, or give --model and --judge-model.',
    );
  await requireGit(folder);
  const provider = await connectFor(settings);
  return drive(
    HeldRun.take(paths, store.modes),
    { provider, settings, budget: { usd, requests } },
    flags.json,
  );
}

async function answer({
  store,
  folder,
  operands: [decision = '', choice = ''],
  flags,
}: Invocation): Promise<number> {
  const paths = store.find(folder, flags.run);
  await decide(store, paths, { decision, choice, note: flags.note ?? null });
  const { state } = new Watcher(paths, store.modes).board;
  const next = {
    ended: ' The run has ended.',
    paused: ' `gauntlet resume` goes on.',
    running: '',
    waiting: '',
  };
  print(`Recorded.${next[state]}`);
  return exitCodes.ok;
}

function allow({ store, folder, operands: [host = ''], flags }: Invocation): number {
  allowHost(store, store.find(folder, flags.run), host);
  print(`Commands may read from ${host} for the rest of the run.`);
  return exitCodes.ok;
}

async function apply({
  store,
  folder,
  flags: { run: id, branch, build: wanted },
}: Invocation): Promise<number> {
  const run = new Watcher(store.find(folder, id), store.modes);
  const commit = wanted === undefined ? undefined : findBuild(run, wanted).commit;
  if (branch !== undefined) {
    print(await applyAsBranch(store, run, branch, commit));
    return exitCodes.ok;
  }
  const outcome = await applyRun(store, run.paths, { commit });
  if (outcome.kind === 'needs-branch')
    throw new UserError(
      `${outcome.why} Nothing was written. Try \`gauntlet apply --branch ${outcome.suggestion}\`.`,
    );
  if (outcome.kind === 'conflict') {
    const paths = bullets(outcome.conflicts.map(({ path }) => path));
    tell(`Nothing was written. Your changes since the run began conflict with the build in:\n${paths}`);
    tell('Set those changes aside, and apply again.');
    return exitCodes.conflict;
  }
  const { build, written, spared } = outcome;
  const section = (title: string, entries: string[]) =>
    entries.length > 0 && `${title}:\n${bullets(entries)}`;
  print(
    paragraphs(
      describeApplied(outcome),
      bullets(written),
      section('Left as they were', spared),
      section('Left out because of a conflict', build.leftOut),
      section('Placeholders for you to fill in', build.placeholders),
    ),
  );
  return exitCodes.ok;
}

async function undo({ store, folder, flags }: Invocation): Promise<number> {
  print(describeUndone(await undoApply(store, store.find(folder, flags.run))));
  return exitCodes.ok;
}

async function discard({ store, folder, flags }: Invocation): Promise<number> {
  const paths = store.find(folder, flags.run);
  const [freed, effect] = [await describeDiskUse(paths), describeDiscard(store, paths)];
  discardRun(paths);
  print(`Discarded the run ${paths.id}, which frees ${freed}. ${effect}`);
  return exitCodes.ok;
}

async function doctor({ flags }: Invocation): Promise<number> {
  const [settings, judge] = [settingsFor(flags), modelFlag(flags, 'judge-model')];
  const findings = await examine({
    settings: judge === undefined ? settings : { ...settings, judges: { model: judge } },
    connect: (model) => connect([model]),
    stopped: new AbortController().signal,
  });
  const { verdict, lines } = describeFindings(findings);
  print(paragraphs(lines.join('\n'), verdict));
  return canRun(findings) ? exitCodes.ok : exitCodes.badInput;
}
