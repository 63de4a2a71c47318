import { join } from 'node:path';
import * as vscode from 'vscode';
import type { RunPaths } from '../engine';
import { replaceFile } from '../storage/files';
import { type Conflict, holdsMarkers } from '../workspace/three-way';

const sides = ['base', 'mine', 'build'] as const;

/** By run, the label of the merge editor that is open for it. */
const openTabs = new Map<string, string | undefined>();

const inputOf = ({ applies }: RunPaths, side: (typeof sides)[number], path: string) =>
  join(applies, 'merging', side, path);
const tabsOf = ({ id }: RunPaths) =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(({ label }) => label === openTabs.get(id)));

/** Keeps what the merge editor shows of each conflict, for now and for when the user comes back to it. */
export function storeInputs(run: RunPaths, conflicts: readonly Conflict[]): void {
  for (const conflict of conflicts) {
    for (const side of sides) {
      const path = inputOf(run, side, conflict.path);
      replaceFile(path, conflict[side]?.content ?? '', `${path}.tmp`);
    }
  }
}

/**
 * Opens the files that hold conflict markers in the merge editor, each once the one before is closed. With two open at
 * once, the editor shows the links of one in the other, where they change the wrong file.
 */
export async function resolveInTurn(run: RunPaths, paths: readonly string[]): Promise<void> {
  for (const path of paths) {
    // The user may have resolved it elsewhere by now, or undone the Apply.
    if (!holdsMarkers(run.folder, path)) continue;
    await openMergeEditor(run, path);
    openTabs.set(run.id, vscode.window.tabGroups.activeTabGroup.activeTab?.label);
    await tabClosed(run);
    openTabs.delete(run.id);
  }
}

export function isMerging(run: RunPaths): boolean {
  return tabsOf(run).length > 0;
}

/** VS Code asks for confirmation if the merge still has unresolved conflicts. */
export async function closeMergeEditor(run: RunPaths): Promise<void> {
  await vscode.window.tabGroups.close(tabsOf(run));
}

function tabClosed(run: RunPaths): Promise<void> {
  return new Promise((resolve) => {
    const listener = vscode.window.tabGroups.onDidChangeTabs(() => {
      if (isMerging(run)) return;
      listener.dispose();
      resolve();
    });
  });
}

async function openMergeEditor(run: RunPaths, path: string): Promise<void> {
  const input = (side: (typeof sides)[number]) => vscode.Uri.file(inputOf(run, side, path));
  const output = vscode.Uri.file(join(run.folder, path));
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
    // `_open.mergeEditor` is not a public API, and may be missing. Conflict markers can be resolved in a text editor too.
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
