import { join } from 'node:path';
import * as vscode from 'vscode';
import { replaceFile } from '../storage/files';
import type { Conflict } from '../workspace/three-way';

/** Opens a file that holds conflict markers in the merge editor. Its three inputs are kept in `scratch`. */
export async function openMergeEditor(scratch: string, folder: string, conflict: Conflict): Promise<void> {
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
