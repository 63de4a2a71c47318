import { expect, UserError } from '../core/errors';
import { forMode, isEditorModel, modelsInUse } from '../core/run/settings';
import { scriptedProvider } from '../demo/provider';
import { allowHost, decide, describeDiscard, describeDiskUse, discardRun, Watcher } from '../engine';
import { requireGit } from '../workspace/git';
import { budgetFlag, type Invocation } from './arguments';
import { conclude, drive, exitCodes } from './drive';
import { connectFor, modelFlag, settingsFor } from './models';
import { print } from './output';
import { reviewOutput } from './review/output';

/** The commands that steer a run which exists. */

export async function resume(invocation: Invocation): Promise<number> {
  const { store, folder, flags } = invocation;
  const usd = budgetFlag('usd', flags['budget-usd']);
  const requests = budgetFlag('requests', flags['budget-requests']);
  const paths = store.find(folder, flags.run);
  const { board, history } = new Watcher(paths, store.modes);
  const output = reviewOutput(invocation);
  output?.check(board);
  if (board.outcome !== null) return expect(await conclude(board, flags, output), 'an exit code');
  if (board.scripted) return drive(invocation, paths, { provider: scriptedProvider() });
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
  return drive(invocation, paths, { provider, settings, budget: { usd, requests }, output });
}

export async function answer({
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

export function allow({ store, folder, operands: [host = ''], flags }: Invocation): number {
  allowHost(store, store.find(folder, flags.run), host);
  print(`Commands may read from ${host} for the rest of the run.`);
  return exitCodes.ok;
}

export async function discard({ store, folder, flags }: Invocation): Promise<number> {
  const paths = store.find(folder, flags.run);
  const [freed, effect] = [await describeDiskUse(paths), describeDiscard(store, paths)];
  discardRun(paths);
  print(`Discarded the run ${paths.id}, which frees ${freed}. ${effect}`);
  return exitCodes.ok;
}
