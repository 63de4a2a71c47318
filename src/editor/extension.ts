import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { Catalogue, gauntletHome } from '../engine/store/catalogue';
import type { Application } from './application';
import { registerChat } from './chat';
import type { Node } from './tree/node';
import { isPlan, panelTypes, revealTree, shownFolders, treeViewId } from './window';

/**
 * Every window activates this file, and most have no use for Gauntlet. So it loads no library, and leaves the rest on
 * disk until there is a command, a run, a plan file or a page to restore.
 */

const lookForRunsMs = 1500;
let loaded: Promise<Application> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const load = () =>
    (loaded ??= import('./application').then(({ open }) => open(context, { view, changed })));
  const catalogue = new Catalogue(gauntletHome(process.env));
  const hasRuns = () =>
    shownFolders(context.workspaceState).some((folder) => catalogue.list(folder).length > 0);
  const loadIfNeeded = () => {
    if (!loaded && (vscode.workspace.textDocuments.some(isPlan) || hasRuns())) void load();
  };

  const changed = new vscode.EventEmitter<void>();
  const view: vscode.TreeView<Node> = vscode.window.createTreeView(treeViewId, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: async (node: Node) => (await load()).toTreeItem(node),
      getChildren: async (parent?: Node) =>
        parent ? parent.children : loaded || hasRuns() ? (await load()).roots() : [],
    },
  });
  const poll = setInterval(loadIfNeeded, lookForRunsMs);

  context.subscriptions.push(
    view,
    changed,
    { dispose: () => clearInterval(poll) },
    vscode.workspace.onDidOpenTextDocument(loadIfNeeded),
    registerChat(context.extensionUri),
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (argument: unknown) =>
        (await load()).execute(command, argument),
      ),
    ),
    ...Object.values(panelTypes).map((type) =>
      vscode.window.registerWebviewPanelSerializer(type, {
        deserializeWebviewPanel: async (panel, state) => (await load()).restore(panel, state),
      }),
    ),
  );
  setImmediate(() => {
    loadIfNeeded();
    if (!loaded && context.extensionMode === vscode.ExtensionMode.Development) void revealTree();
  });
}

export async function deactivate(): Promise<void> {
  await (await loaded)?.shutDown();
}
