import { join } from 'node:path';
import * as vscode from 'vscode';
import { replaceFile } from '../storage/files';
import type { Conflict } from '../workspace/three-way';
import { versionOnDisk } from '../workspace/versions';

/**
 * Opens the files that hold conflict markers in the merge editor, each once the one before is closed. With two open at
 * once, the editor shows the links of one in the other, where they change the wrong file.
 */
export async function resolveInTurn(
  scratch: string,
  folder: string,
  conflicts: readonly Conflict[],
): Promise<void> {
  for (const conflict of conflicts) {
    // The user may have resolved it elsewhere by now, or undone the Apply.
    if (!versionOnDisk(folder, conflict.path)?.content.includes('<<<<<<< yours')) continue;
    await openMergeEditor(scratch, folder, conflict);
    if (conflict !== conflicts.at(-1)) await activeTabClosed();
  }
}

function activeTabClosed(): Promise<void> {
  const { tabGroups } = vscode.window;
  const label = tabGroups.activeTabGroup.activeTab?.label;
  return new Promise((resolve) => {
    const listener = tabGroups.onDidChangeTabs(() => {
      if (tabGroups.all.some(({ tabs }) => tabs.some((tab) => tab.label === label))) return;
      listener.dispose();
      resolve();
    });
  });
}

/** Its three inputs are kept in `scratch`. */
async function openMergeEditor(scratch: string, folder: string, conflict: Conflict): Promise<void> {
  const input = (side: 'base' | 'mine' | 'build') => {
    const path = join(scratch, side, conflict.path);
    replaceFile(path, conflict[side]?.content ?? '', `${path}.tmp`);
    return vscode.Uri.file(path);
  };
  const output = vscode.Uri.file(join(folder, conflict.path));
  await catchUpWithDisk(output);
  try {
    await vscode.commands.executeCommand('_open.mergeEditor', {
      base: input('base'),
      input1: { uri: input('build'), title: 'The build' },
      input2: { uri: input('mine'), title: 'Yours' },
      output,
    });
    await vscode.commands.executeCommand('workbench.action.keepEditor');
  } catch {
    // The command is the one that the Git extension uses, and no public API. The markers work in any editor.
    await vscode.window.showTextDocument(output, { preview: false });
  }
}

/** An open editor hears of a change on disk only after a while, and the merge editor would start from its old text. */
async function catchUpWithDisk(uri: vscode.Uri): Promise<void> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (!open || open.isDirty) return;
  await vscode.window.showTextDocument(open);
  await vscode.commands.executeCommand('workbench.action.files.revert');
}
