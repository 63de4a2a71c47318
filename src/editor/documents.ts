import * as vscode from 'vscode';
import * as z from 'zod';
import { readableTranscript } from '../agents/readable';
import type { AgentCall } from '../core/run/cost';
import { transcriptPathOf } from '../engine';
import { decodeText } from '../storage/encoding';
import { Repository } from '../workspace/repository';
import type { Runs } from './runs';

/** Read-only documents for what a run stores: a file at one of its commits, and an agent call. */

const scheme = 'gauntlet';

const address = z.union([
  z.object({ run: z.string(), commit: z.string().regex(/^[0-9a-f]+$/) }),
  z.object({ run: z.string(), step: z.string() }),
]);

export function fileUri(run: string, commit: string, path: string): vscode.Uri {
  return vscode.Uri.from({ scheme, path: `/${path}`, query: JSON.stringify({ run, commit }) });
}

export function transcriptUri(run: string, { step }: AgentCall): vscode.Uri {
  return vscode.Uri.from({
    scheme,
    path: `/${step.replaceAll('/', ' ')}.gauntlet-transcript`,
    query: JSON.stringify({ run, step }),
  });
}

export async function showMarkdown(text: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: 'markdown', content: `${text}\n` });
  await vscode.window.showTextDocument(document);
}

export function registerDocuments(runs: Runs): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const provider = vscode.workspace.registerTextDocumentContentProvider(scheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: (uri) => contentOf(runs, uri),
  });
  // Keeps open transcripts up to date while their agents work.
  const listener = runs.onDidChange(() => {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (document.uri.scheme === scheme && 'step' in addressOf(document.uri)) changed.fire(document.uri);
    }
  });
  return vscode.Disposable.from(provider, listener, changed);
}

function addressOf(uri: vscode.Uri) {
  return address.parse(JSON.parse(uri.query));
}

async function contentOf(runs: Runs, uri: vscode.Uri): Promise<string> {
  const wanted = addressOf(uri);
  const run = runs.find(wanted.run);
  if (!run) return 'This run has been discarded.';
  if ('step' in wanted) {
    const call = run.history.ledger.calls().find(({ step }) => step === wanted.step);
    return call ? readableTranscript(transcriptPathOf(run.paths, call.conversation), call.step) : '';
  }
  const bytes = await new Repository(run.paths.repository).fileAt(wanted.commit, uri.path.slice(1));
  return bytes ? (decodeText(bytes)?.text ?? `A binary file of ${bytes.length} bytes.`) : '';
}
