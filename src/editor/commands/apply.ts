import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { bullets, capitalized, count, sentences, slugOf } from '../../core/text/format';
import { canUndo } from '../../core/view/applied';
import {
  type Applied,
  applyAsBranch as commitBranch,
  applyRun,
  describeApplied,
  describeUndone,
  undoApply as undo,
  type Watcher,
} from '../../engine';
import type { Resolution } from '../../workspace/three-way';
import { requireTrust, saveAll, unsavedIn } from '../launch';
import { closeMergeEditor, isMerging, resolveInTurn, storeInputs } from '../merge-editor';
import { confirm, offer, showFailure } from '../messages';
import type { Services } from '../services';
import { inert } from '../text';
import { chooseOne, onRun, withBuild } from './choose';

/** The commands that write a run's result to the user's folder, and undo that. */

export const apply = onRun(withBuild, (services, run) => applyBuild(services, run));

export const applyEarlierBuild = onRun(
  { fits: ({ board }) => board.builds.length > 0, wanted: 'with builds to choose from' },
  async (services, run, given) => {
    const builds = run.board.builds.filter(({ id }) => (given?.lane ?? id) === id);
    const build = await chooseOne(builds.toReversed(), 'Apply which build?', ({ description }) => ({
      label: inert(capitalized(description)),
    }));
    if (build) await applyBuild(services, run, build.commit);
  },
);

export const undoApply = onRun(
  { fits: ({ board }) => canUndo(board), wanted: 'that is applied' },
  async (services, run) => {
    if (!(await makeWayFor(services, run))) return;
    const undone = await undo(services.store, run.paths);
    services.runs.refresh();
    offer(undone.spared.length > 0 ? 'warning' : 'info', describeUndone(undone));
    await closeMergeEditor(run.paths);
  },
);

export const applyAsBranch = onRun(withBuild, (services, run) =>
  askForBranch(services, run, 'Your files stay as they are.', `gauntlet/${slugOf(run.board.title)}`),
);

async function askForBranch(services: Services, run: Watcher, prompt: string, value: string): Promise<void> {
  requireTrust();
  const entered = await vscode.window.showInputBox({
    title: 'Apply as a new branch',
    prompt: inert(prompt),
    value,
  });
  const name = entered?.trim();
  if (!name || (run.history.started.checkout && !(await makeWayFor(services, run)))) return;
  offer('info', await commitBranch(services.store, run, name));
  services.runs.refresh();
}

const resolutions: Record<string, Resolution> = {
  'Resolve in Merge Editor': 'markers',
  'Keep Mine': 'mine',
  "Take the Build's": 'build',
};

async function applyBuild(services: Services, run: Watcher, commit?: string): Promise<void> {
  // Applying saves open files, and saving an open merge would replace each unresolved conflict with the old text.
  if (isMerging(run.paths)) throw new UserError('Finish the merge that is open, and close it first.');
  if (!(await makeWayFor(services, run))) return;
  let outcome = await applyRun(services.store, run.paths, { commit });
  let resolution: Resolution | undefined;
  if (outcome.kind === 'conflict') {
    const paths = bullets(outcome.conflicts.slice(0, 15).map(({ path }) => path));
    const question = `Your changes conflict with the build in ${count(outcome.conflicts.length, 'file')}.`;
    const detail = `Nothing has been written. Your choice settles only the places that conflict. All else is applied, and Undo Apply takes it all back.\n${paths}`;
    resolution = resolutions[(await confirm(question, detail, ...Object.keys(resolutions))) ?? ''];
    if (!resolution) return;
    outcome = await applyRun(services.store, run.paths, { commit, resolution });
  }
  if (outcome.kind === 'needs-branch')
    return askForBranch(
      services,
      run,
      `${outcome.why} The commits can go on a new branch.`,
      outcome.suggestion,
    );
  services.runs.refresh();
  if (outcome.kind !== 'applied') return;
  announce(run, outcome);
  if (resolution === 'markers') storeInputs(run.paths, outcome.conflicts);
  resolveInTurn(run.paths, outcome.unresolved).catch((error: unknown) => showFailure(services.log, error));
}

function announce({ paths }: Watcher, outcome: Applied): void {
  const { build, written, unresolved, landed } = outcome;
  const message = sentences(
    describeApplied(outcome),
    unresolved.length > 1 && 'Each opens when you close the one before.',
    build.leftOut.length > 0 && `Left out because of a conflict: ${build.leftOut.join(', ')}.`,
    build.placeholders.length > 0 &&
      `It has ${count(build.placeholders.length, 'placeholder')} for you to fill in.`,
  );
  const buttons = written.length > 0 || landed ? { 'Undo Apply': 'gauntlet.undoApply' } : undefined;
  offer('info', message, buttons, { run: paths.id });
}

/** Asks to pause the run and to save open files, so that the user's edits take part in the merge. False if they decline. */
async function makeWayFor({ runs }: Services, { board, paths }: Watcher): Promise<boolean> {
  if (!board.scripted) requireTrust();
  const unsaved = unsavedIn(paths.folder);
  const needs = [
    (board.state === 'running' || board.state === 'waiting') && 'pause the run',
    unsaved.length > 0 && `save ${count(unsaved.length, 'open file')}`,
  ].filter(Boolean);
  if (needs.length === 0) return true;
  const names = bullets(unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)));
  if (!(await confirm(`Gauntlet must first ${needs.join(' and ')}.`, names, 'Continue'))) return false;
  await saveAll(unsaved);
  await runs.stop(paths);
  return true;
}
