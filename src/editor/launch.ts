import { join } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../core/errors';
import { bullets } from '../core/text/format';
import { createRun, type Origins, preflight, type RunPaths, type RunRequest } from '../engine';
import { isInsideAny, statOf } from '../storage/files';
import { requireGit } from '../workspace/git';
import { projectPlanFolder } from '../workspace/plan-location';
import { confirm } from './messages';
import type { Services } from './services';
import { readCommandMode, readPlanDefaults, readSettings } from './settings';
import { revealTree } from './window';

/** Commands can still be called in Restricted Mode, so each one that reads or changes a folder must call this. */
export function requireTrust(): void {
  if (!vscode.workspace.isTrusted) {
    throw new UserError('Gauntlet does not work in Restricted Mode. Trust this folder, and try again.');
  }
}

/** Checks trust, the folder, git and the model first, so that the user does not fill in a wizard in vain. */
export async function requireReadiness({ models }: Services, folder: string): Promise<void> {
  requireTrust();
  if (!statOf(folder)) throw new UserError(`The folder ${folder} is gone.`);
  await requireGit(folder);
  await models.requireUsable();
}

export function unsavedIn(folder: string): vscode.TextDocument[] {
  const roots = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  return vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && uri.scheme === 'file' && isInsideAny([folder, ...roots], uri.fsPath),
  );
}

export async function saveAll(documents: readonly vscode.TextDocument[]): Promise<void> {
  for (const document of documents) {
    if (!(await document.save()))
      throw new UserError(`${document.fileName} could not be saved. Save it, and try again.`);
  }
}

/** A run starts from what is on disk, which may not be what the user sees. False if they back out. */
export async function settleUnsaved(folder: string): Promise<boolean> {
  const unsaved = unsavedIn(folder);
  if (unsaved.length === 0) return true;
  const names = bullets(unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)));
  const choice = await confirm(
    'Some files have unsaved changes.',
    `The run starts from what is on disk.\n${names}`,
    'Save and Run',
    'Run Without Saving',
  );
  if (choice === 'Save and Run') await saveAll(unsaved);
  return choice !== undefined;
}

export function withSettings(request: Omit<RunRequest, 'settings'>): RunRequest {
  return {
    ...request,
    settings: readSettings(),
    usualCommands: readCommandMode(),
    defaults: readPlanDefaults(),
  };
}

/** For checking a plan that has no file yet. */
export function unsavedPlan(folder: string, planText: string) {
  return { folder, planPath: join(folder, projectPlanFolder, 'The plan'), planText };
}

/** Starts a run that the user has confirmed. `prepare` can add files to the run's folder before it starts. */
export async function launch(
  services: Services,
  request: Omit<RunRequest, 'settings'>,
  origins: Origins,
  prepare?: (paths: RunPaths) => void,
): Promise<void> {
  const provider = await services.models.provider();
  const paths = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Gauntlet: copying your folder' },
    async () => createRun(services.store, await preflight(services.store, withSettings(request)), origins),
  );
  prepare?.(paths);
  services.runs.drive(paths, { provider });
  await revealTree();
}
