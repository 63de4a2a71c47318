import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { describeDiscard, describeDiskUse, discardRun, requireBuild, type RunPaths } from '../../engine';
import { requireReadiness } from '../launch';
import { confirm } from '../messages';
import type { Services } from '../services';
import { subjectOf } from '../subject';
import { inert, titleOf } from '../text';
import { revealTree } from '../window';
import { showPlayback } from '../saved-plan';
import { anyRun, chooseFolder, type Command, onRun, withBuild } from './choose';

export const runAgain = onRun(withBuild, async (services, run) => {
  const { paths, board, history } = run;
  if (board.scripted)
    throw new UserError('The demo has only one script. To see it again, choose "Gauntlet: Try the Demo".');
  await requireReadiness(services, paths.folder);
  const planText = history.rules.planRevisions().at(-1) ?? history.started.start.planText;
  const { checkout } = history.started;
  if (checkout && !board.lastApply)
    throw new UserError('This kind of run starts from HEAD. Apply its commits first.');
  const intro = checkout
    ? 'A new run starts from HEAD.'
    : `A new run starts from your folder with ${(await requireBuild(run)).description} merged in. Your folder itself stays as it is.`;
  await showPlayback(services, {
    folder: paths.folder,
    planPath: board.planPath,
    intro,
    again: { run: paths.id, planText },
  });
});

/** Attaches a run to a folder that was moved to another disk or restored. A folder that was only renamed keeps its runs. */
export const takeOverRun: Command = async ({ store, runs }) => {
  const orphans = store.orphans();
  if (orphans.length === 0) throw new UserError('Every run is still with its folder.');
  const items = orphans.map(({ id, folder }) => ({ label: inert(folder), description: id }));
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Where was this folder before?',
    matchOnDescription: true,
  });
  const folder = picked && (await chooseFolder(undefined));
  if (!picked || folder === undefined) return;
  store.assign(picked.description, folder);
  runs.refresh();
  await revealTree();
};

const discardReadable = onRun(anyRun, (services, { paths, board }) =>
  confirmDiscard(services, paths, titleOf(board)),
);

export const discard: Command = (services, argument) => {
  const unreadable = services.runs.unreadable.find(({ paths }) => paths.id === subjectOf(argument)?.run);
  return unreadable
    ? confirmDiscard(services, unreadable.paths, unreadable.paths.id)
    : discardReadable(services, argument);
};

async function confirmDiscard({ runs, store }: Services, paths: RunPaths, title: string): Promise<void> {
  const detail = `Its builds and transcripts are deleted for good, which frees ${await describeDiskUse(paths)}. The saved plan stays. ${describeDiscard(store, paths)}`;
  if (!(await confirm(`Discard the run "${title}"?`, detail, 'Discard'))) return;
  await runs.stop(paths);
  discardRun(paths);
  runs.refresh();
}
