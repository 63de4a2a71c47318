import type * as vscode from 'vscode';
import { count } from '../../core/text/format';
import type { Runs } from '../runs';
import type { Node } from './node';
import { runNode, unreadableNode } from './run-node';

export interface Tree {
  view: vscode.TreeView<Node>;
  changed: vscode.EventEmitter<void>;
}

export function rootsOf(runs: Runs): Node[] {
  return [
    ...runs.all.map(({ board }, index) => runNode(board, index === 0)),
    ...runs.unreadable.map(unreadableNode),
  ];
}

export function followRuns({ view, changed }: Tree, runs: Runs): vscode.Disposable {
  return runs.onDidChange(() => {
    const value = runs.all.flatMap(({ board }) => board.decisions).length;
    view.badge = { value, tooltip: `${count(value, 'decision')} waiting` };
    changed.fire();
  });
}
