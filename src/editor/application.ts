import * as vscode from 'vscode';
import { interruptedApplyNotice } from '../core/view/applied';
import { gauntletHome, Store } from '../engine';
import { modes } from '../registry';
import { execute } from './commands';
import { registerDocuments } from './documents';
import { registerFindings } from './findings';
import { offer } from './messages';
import { Models } from './models/models';
import { registerNotifications } from './notifications';
import { registerPlanFiles } from './plan-files';
import { restoreReport } from './report-panel';
import { Runs } from './runs';
import type { Services } from './services';
import { registerStatusBar } from './status-bar';
import { titleOf } from './text';
import { toTreeItem } from './tree/node';
import { followRuns, rootsOf, type Tree } from './tree/view';
import { panelTypes } from './window';
import { savedPlan, showPlayback } from './saved-plan';
import { recall } from './webview';
import { restoreWizard } from './wizard';

export type Application = ReturnType<typeof open>;

/** Starts the main part of the extension, and returns the handlers that `extension.ts` forwards to. */
export function open(context: vscode.ExtensionContext, tree: Tree) {
  const log = vscode.window.createOutputChannel('Gauntlet', { log: true });
  const store = new Store(gauntletHome(process.env), modes);
  const runs = new Runs(store, context.workspaceState, log);
  const services: Services = { context, log, store, runs, models: new Models(context) };

  context.subscriptions.push(
    log,
    runs,
    followRuns(tree, runs),
    registerStatusBar(runs),
    registerNotifications(services),
    registerFindings(services),
    registerDocuments(runs),
    registerPlanFiles(modes),
  );
  pickUp(services);
  return {
    execute: (id: string, argument: unknown) => execute(services, id, argument),
    restore: (panel: vscode.WebviewPanel, state: unknown) => restorePanel(services, panel, state),
    roots: () => rootsOf(runs),
    toTreeItem,
    shutDown: () => runs.shutDown(),
  };
}

/** Shows the runs that earlier windows left. It neither resumes a run nor writes files: only the user starts those. */
function pickUp({ runs }: Services): void {
  runs.refresh();
  for (const { board } of runs.all.filter((run) => run.board.interruptedApply)) {
    const buttons = { 'Finish Applying': 'gauntlet.apply', 'Undo Apply': 'gauntlet.undoApply' };
    offer('warning', `${titleOf(board)}: ${interruptedApplyNotice}`, buttons, { run: board.run });
  }
}

function restorePanel(services: Services, panel: vscode.WebviewPanel, state: unknown): void {
  const plan = savedPlan.safeParse(recall(state)).data;
  if (panel.viewType === panelTypes.report) restoreReport(services, panel, state);
  else if (plan && vscode.workspace.isTrusted) void showPlayback(services, plan, panel);
  else restoreWizard(services, panel, recall(state));
}
