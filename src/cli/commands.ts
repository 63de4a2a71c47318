import { commandModes } from '../core/commands';
import { UserError } from '../core/errors';
import { toMarkdown } from '../core/report';
import { defaultSettings, isEditorModel, modelsInUse } from '../core/settings';
import { bullets, count, paragraphs } from '../core/text';
import { allowHost, decide, discardRun } from '../engine/actions';
import { applyRun } from '../engine/apply';
import { createRun } from '../engine/create';
import { HeldRun } from '../engine/held-run';
import { Watcher } from '../engine/watcher';
import { NoSandboxError, preflight } from '../engine/preflight';
import type { Store } from '../engine/store';
import { requireGit } from '../workspace/git';
import { type Flags, misuse, positiveNumber, type Signature } from './arguments';
import { connect, drive, exitCodes, outcomeCode } from './drive';
import { print, printBoard, tell } from './output';

interface Invocation {
  store: Store;
  folder: string;
  operands: string[];
  flags: Flags;
}

interface Command extends Signature {
  /** Gives the exit code. */
  run: (invocation: Invocation) => number | Promise<number>;
}

export const commands = new Map<string, Command>([
  ['run', { operands: ['PLAN'], flags: ['commands', 'json'], run }],
  ['status', { operands: [], flags: ['run', 'json'], run: status }],
  ['resume', { operands: [], flags: ['run', 'budget-usd', 'budget-requests', 'json'], run: resume }],
  ['decide', { operands: ['DECISION', 'CHOICE'], flags: ['run', 'note'], run: answer }],
  ['allow', { operands: ['HOST'], flags: ['run'], run: allow }],
  ['report', { operands: [], flags: ['run'], run: report }],
  ['apply', { operands: [], flags: ['run'], run: apply }],
  ['discard', { operands: [], flags: ['run'], run: discard }],
]);

async function run({ store, folder, operands: [planPath = ''], flags }: Invocation): Promise<number> {
  const mode = commandModes.find((known) => known === flags.commands);
  if (flags.commands !== undefined && !mode) {
    throw misuse(`--commands cannot be "${flags.commands}". Give one of: ${commandModes.join(', ')}.`);
  }
  const cleared = await preflight(store, {
    folder,
    planPath,
    settings: { ...defaultSettings, browser: namedBrowser() },
    commands: mode,
  }).catch((error: unknown) => {
    if (!(error instanceof NoSandboxError)) throw error;
    throw new UserError(
      `${error.message}\nNothing was run. To go on without a sandbox, add \`--commands off\` or \`--commands unconfined\`.`,
    );
  });
  const provider = await connect();
  const paths = await createRun(store, cleared);
  return drive(HeldRun.take(paths, store.modes), provider, {}, flags.json);
}

function namedBrowser(): string | null {
  return process.env.GAUNTLET_BROWSER?.trim() || null;
}

function status({ store, folder, flags }: Invocation): number {
  printBoard(new Watcher(store.find(folder, flags.run), store.modes).board, flags.json);
  return exitCodes.ok;
}

function report({ store, folder, flags }: Invocation): number {
  print(toMarkdown(new Watcher(store.find(folder, flags.run), store.modes).board));
  return exitCodes.ok;
}

async function resume({ store, folder, flags }: Invocation): Promise<number> {
  const usd = positiveNumber('budget-usd', flags['budget-usd'], 'number');
  const requests = positiveNumber('budget-requests', flags['budget-requests'], 'whole number');
  const paths = store.find(folder, flags.run);
  const { board, history } = new Watcher(paths, store.modes);
  if (board.outcome !== null) {
    printBoard(board, flags.json);
    return outcomeCode(board.outcome);
  }
  if (board.scripted) throw new UserError('This is the scripted demo. Resume it in the editor.');
  if (modelsInUse(history.settings).some(isEditorModel))
    throw new UserError('This run uses a model that VS Code provides. Resume it in the editor.');
  await requireGit(folder);
  const provider = await connect();
  return drive(HeldRun.take(paths, store.modes), provider, { usd, requests }, flags.json);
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

async function apply({ store, folder, flags }: Invocation): Promise<number> {
  const outcome = await applyRun(store, store.find(folder, flags.run));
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
      section(`Applied ${build.description}, changing ${count(written.length, 'file')}`, written) ||
        'The folder already holds this build.',
      section('Left alone, because they changed just now', spared),
      section('Left out because of a conflict', build.leftOut),
      section('Placeholders for you to fill in', build.placeholders),
    ),
  );
  return exitCodes.ok;
}

function discard({ store, folder, flags }: Invocation): number {
  const paths = store.find(folder, flags.run);
  discardRun(paths);
  print(`Discarded the run ${paths.id}. Your folder is as it was.`);
  return exitCodes.ok;
}
