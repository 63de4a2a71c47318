import * as vscode from 'vscode';
import { readPlan } from '../core/plan/read';
import type { Mode } from '../core/run/mode';
import { isPlan } from './window';

/** Gives plan files a Run lens, and marks their mistakes as the user types. */
export function registerPlanFiles(modes: readonly Mode[]): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection('gauntlet');
  const check = (document: vscode.TextDocument) => {
    const reading = isPlan(document) ? readPlan(document.getText(), modes) : undefined;
    const problems = reading && !reading.ok ? reading.problems : [];
    if (problems.length === 0 && !diagnostics.has(document.uri)) return;
    const marks = problems.map(({ line, message }) => {
      const { range } = document.lineAt(Math.min(line, document.lineCount) - 1);
      return Object.assign(new vscode.Diagnostic(range, message), { source: 'Gauntlet' });
    });
    diagnostics.set(document.uri, marks);
  };
  vscode.workspace.textDocuments.forEach(check);

  const run = (document: vscode.TextDocument) =>
    new vscode.CodeLens(document.lineAt(0).range, {
      title: '$(play) Run this plan',
      command: 'gauntlet.runPlan',
      arguments: [document.uri],
    });
  return vscode.Disposable.from(
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
    vscode.languages.registerCodeLensProvider('markdown', {
      provideCodeLenses: (document) => (isPlan(document) ? [run(document)] : []),
    }),
  );
}
