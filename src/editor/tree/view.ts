import * as vscode from 'vscode';
import { count } from '../../core/text';
import type { Runs } from '../runs';
import { type Node, toTreeItem } from './node';
import { runNode, unreadableNode } from './run-node';

export const treeViewId = 'gauntlet.runs';

export function registerTree(runs: Runs): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Node>(treeViewId, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: toTreeItem,
      getChildren: (parent) =>
        parent
          ? parent.children
          : [
              ...runs.all.map(({ board }, index) => runNode(board, index === 0)),
              ...runs.unreadable.map(unreadableNode),
            ],
    },
  });
  const listener = runs.onDidChange(() => {
    const value = runs.all.flatMap(({ board }) => board.decisions).length;
    view.badge = { value, tooltip: `${count(value, 'decision')} waiting` };
    changed.fire();
  });
  return vscode.Disposable.from(view, listener, changed);
}

export async function revealTree(): Promise<void> {
  await vscode.commands.executeCommand(`${treeViewId}.focus`);
}
