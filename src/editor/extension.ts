import * as vscode from 'vscode';
import { finishInterruptedApply } from '../engine/apply';
import { gauntletHome, Store } from '../engine/store';
import { modes } from '../modes';
import { registerFindings } from './findings';
import { Models } from './models/models';
import { registerChat } from './chat';
import { registerCommands } from './commands';
import { registerDocuments } from './documents';
import { offer, showFailure } from './messages';
import { registerNotifications } from './notifications';
import { registerPlanFiles } from './plan-files';
import { registerReportSerializer } from './report-panel';
import { Runs } from './runs';
import type { Services } from './services';
import { registerStatusBar } from './status-bar';
import { titleOf } from './text';
import { registerTree, revealTree } from './tree/view';
import { registerWizardSerializer } from './wizard';

let runs: Runs | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Gauntlet', { log: true });
  const store = new Store(gauntletHome(process.env), modes);
  runs = new Runs(store, context.workspaceState, log);
  const services: Services = { context, log, store, runs, models: new Models(context) };

  context.subscriptions.push(
    log,
    runs,
    registerCommands(services),
    registerTree(runs),
    registerStatusBar(runs),
    registerNotifications(services),
    registerFindings(services),
    registerDocuments(runs),
    registerPlanFiles(modes),
    registerWizardSerializer(services),
    registerReportSerializer(services),
    registerChat(context.extensionUri),
  );
  setImmediate(() => {
    pickUp(services).catch((error: unknown) => showFailure(log, error));
  });
}

export function deactivate(): Promise<void> | undefined {
  return runs?.shutDown();
}

/** Shows what earlier windows left. It resumes nothing: only the user starts spending. */
async function pickUp({ runs, store, context }: Services): Promise<void> {
  runs.refresh();
  for (const { paths, board } of runs.all) {
    if (await finishInterruptedApply(store, paths))
      offer('info', `Finished an interrupted Apply of ${titleOf(board)}.`);
  }
  const developing = context.extensionMode === vscode.ExtensionMode.Development;
  if (developing && runs.all.length === 0) await revealTree();
}
