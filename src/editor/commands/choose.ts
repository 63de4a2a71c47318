import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { formatSpending } from '../../core/run/cost';
import { joined } from '../../core/text/format';
import type { Decision, Lane } from '../../core/view/board';
import { stateOf } from '../../core/view/wording';
import type { Watcher } from '../../engine';
import type { Services } from '../services';
import { type Subject, subjectOf } from '../subject';
import { inert, titleOf } from '../text';

/** Finds out what a command is about: from its argument when a row or a button gave one, or else by asking. */

export type Command = (services: Services, argument: unknown) => Promise<void> | void;

/** Asks only when there is more than one. */
export async function chooseOne<T>(
  candidates: readonly T[],
  title: string,
  describe: (candidate: T) => vscode.QuickPickItem,
) {
  if (candidates.length <= 1) return candidates[0];
  const items = candidates.map((candidate) => ({ ...describe(candidate), candidate }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDescription: true }))?.candidate;
}

export interface RunFilter {
  fits: (run: Watcher) => boolean;
  /** Completes the sentence "There is no run …". */
  wanted: string;
}

export const anyRun: RunFilter = { fits: () => true, wanted: 'here yet' };
export const withBuild: RunFilter = {
  fits: ({ board }) => board.built,
  wanted: 'with a build',
};
export const unfinished: RunFilter = {
  fits: ({ board }) => board.state !== 'ended',
  wanted: 'that has not ended',
};

/** Makes a command of something that is done to one run. */
export function onRun(
  { fits, wanted }: RunFilter,
  action: (services: Services, run: Watcher, subject: Subject | undefined) => Promise<void> | void,
): Command {
  return async (services, argument) => {
    const given = subjectOf(argument);
    services.runs.refresh();
    const candidates = services.runs.all.filter(
      (run) => fits(run) && (given?.run ?? run.paths.id) === run.paths.id,
    );
    if (candidates.length === 0)
      throw new UserError(given ? `This is not a run ${wanted}.` : `There is no run ${wanted}.`);
    const run = await chooseOne(candidates, 'Which run?', ({ board }) => ({
      label: inert(titleOf(board)),
      description: joined(
        stateOf(board),
        formatSpending(board.cost),
        new Date(board.startedAt).toLocaleString(),
      ),
    }));
    if (run) await action(services, run, given);
  };
}

export function chooseLane(
  lanes: readonly Lane[],
  given: Subject | undefined,
  title: string,
): Promise<Lane | undefined> {
  const candidates = lanes.filter(({ id }) => (given?.lane ?? id) === id);
  return chooseOne(candidates, title, (lane) => ({ label: inert(lane.title), description: lane.state }));
}

export function chooseDecision(decisions: readonly Decision[], given: Subject | undefined, title: string) {
  const candidates = decisions.filter(({ id }) => (given?.decision ?? id) === id);
  return chooseOne(candidates, title, ({ question }) => ({ label: inert(question) }));
}

/** A run belongs to one folder of the workspace. */
export async function chooseFolder(near: vscode.Uri | undefined): Promise<string | undefined> {
  const all = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  if (all.length === 0) throw new UserError('Gauntlet works on a folder. Open one, and try again.');
  const holder = near && vscode.workspace.getWorkspaceFolder(near);
  const chosen =
    holder ??
    (await chooseOne(all, 'Which folder?', ({ name, uri }) => ({ label: name, description: uri.fsPath })));
  return chosen?.uri.fsPath;
}
