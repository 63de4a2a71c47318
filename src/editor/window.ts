import * as vscode from 'vscode';

/** What the extension must know of a window before the rest of it is loaded. */

export const treeViewId = 'gauntlet.runs';
export const panelTypes = { wizard: 'gauntlet.wizard', report: 'gauntlet.report' };
export const extraFoldersKey = 'gauntlet.extraFolders';

export async function revealTree(): Promise<void> {
  await vscode.commands.executeCommand(`${treeViewId}.focus`);
}

/** Folders outside the workspace whose runs this window also shows, such as the demo's. */
export function extraFolders(memento: vscode.Memento): string[] {
  return memento.get<string[]>(extraFoldersKey, []);
}

export function shownFolders(memento: vscode.Memento): string[] {
  return [
    ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    ...extraFolders(memento),
  ];
}

/** A Markdown file is a plan if its name says so, or if its front matter has the key `gauntlet`. */
export function isPlan(document: vscode.TextDocument): boolean {
  if (document.languageId !== 'markdown' || document.uri.scheme !== 'file') return false;
  const top = document.getText(new vscode.Range(0, 0, 60, 0));
  return (
    document.fileName.endsWith('.gauntlet.md') ||
    /^\s*(?:(?!---|```)\S[^\n]*\n\s*){0,3}---\s*\n(?:(?!---)[^\n]*\n)*?gauntlet\s*:/i.test(top)
  );
}
