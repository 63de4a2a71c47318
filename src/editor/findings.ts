import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../core/errors';
import { normalizePath } from '../core/paths';
import { followLine } from '../core/text/follow-line';
import { joined, oneLine, withoutControls } from '../core/text/format';
import type { Board, FindingView, Item } from '../core/view/board';
import type { Watcher } from '../engine';
import { decodeText } from '../storage/encoding';
import { statOf } from '../storage/files';
import { Repository } from '../workspace/repository';
import type { Services } from './services';
import type { Subject } from './subject';

/** Marks the findings of each folder's newest run in the user's own files: as problems, and as comment threads. */

interface Marked {
  item: Item;
  finding: FindingView;
  level: NonNullable<FindingView['level']>;
  subject: Subject;
}

const severities = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
  hint: vscode.DiagnosticSeverity.Hint,
};

export function registerFindings({ runs, log }: Services): vscode.Disposable {
  const problems = vscode.languages.createDiagnosticCollection('gauntlet-findings');
  const comments = vscode.comments.createCommentController('gauntlet', 'Gauntlet');
  let threads: vscode.CommentThread[] = [];
  let shown = '[]';

  const update = async () => {
    const newest = runs.all.filter(
      (run, index, all) => all.findIndex(({ paths }) => paths.folder === run.paths.folder) === index,
    );
    const marks = newest.flatMap((run) => marksOn(run.board).map((mark) => ({ run, mark })));
    const wanted = JSON.stringify(marks.map(({ run, mark }) => [mark, run.board.applied]));
    if (wanted === shown) return;
    shown = wanted;
    const placed = await Promise.all(
      marks.map(async ({ run, mark }) => ({ mark, place: await placeOf(run, mark.item) })),
    );
    if (wanted !== shown) return;

    for (const thread of threads) thread.dispose();
    const found = placed.flatMap(({ mark, place }) => (place ? [{ mark, place }] : []));
    threads = found.map(({ mark, place }) => openThread(comments, place, mark));
    problems.clear();
    problems.set(found.map(({ mark, place }) => [place.uri, [toDiagnostic(place.range, mark)]]));
  };
  const listener = runs.onDidChange(() => {
    update().catch((error: unknown) => log.error(messageOf(error)));
  });
  return vscode.Disposable.from(listener, problems, comments);
}

/** A fixed finding stays marked until the fix is applied to the user's folder. */
function marksOn({ run, lanes, offers, applied }: Board): Marked[] {
  return lanes
    .flatMap(({ items }) => items)
    .flatMap((item) => {
      const { finding, state } = item;
      if (!finding?.level || (state === 'closed' && applied)) return [];
      const subject = { run, decision: offers.find((offer) => offer.item === item.id)?.id };
      return [{ item, finding, level: finding.level, subject }];
    });
}

async function placeOf({ paths }: Watcher, { locations: [at] }: Item): Promise<vscode.Location | undefined> {
  const path = at && normalizePath(at.path);
  if (!at?.commit || !path || !statOf(join(paths.folder, path))?.isFile()) return undefined;
  const then = await new Repository(paths.repository).fileAt(at.commit, path);
  const [before = '', now = ''] = [then, readFileSync(join(paths.folder, path))].map(
    (bytes) => bytes && decodeText(bytes)?.text,
  );
  const line = followLine(before, now, at.line ?? 1) - 1;
  const text = now.split(/\r?\n/)[line] ?? '';
  const range = new vscode.Range(line, text.length - text.trimStart().length, line, text.length);
  return new vscode.Location(vscode.Uri.file(join(paths.folder, path)), range);
}

function standingOf({ item, finding }: Marked): string {
  return joined(item.detail, item.state === 'closed' ? `${finding.word}, not yet applied` : finding.word);
}

function toDiagnostic(range: vscode.Range, mark: Marked): vscode.Diagnostic {
  const message = oneLine(withoutControls(`${mark.item.text} (${standingOf(mark)})`));
  return Object.assign(new vscode.Diagnostic(range, message, severities[mark.level]), {
    source: 'Gauntlet',
    code: mark.item.id,
  });
}

/** VS Code passes the thread to the commands in its menu, so it also carries the ids of the run and the decision. */
function openThread(
  comments: vscode.CommentController,
  { uri, range }: vscode.Location,
  mark: Marked,
): vscode.CommentThread {
  const { item, finding, subject } = mark;
  const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;
  const { Resolved, Unresolved } = vscode.CommentThreadState;
  // A plain string is not rendered as Markdown, so a model's text cannot add links.
  const said = [{ label: item.id, value: item.text }, ...finding.facts].map(({ label, value }) => ({
    author: { name: label },
    body: withoutControls(value),
    mode: vscode.CommentMode.Preview,
  }));
  return Object.assign(comments.createCommentThread(uri, range, said), subject, {
    label: `Gauntlet: ${standingOf(mark)}`,
    canReply: false,
    contextValue: subject.decision === undefined ? 'finding' : 'offered',
    state: item.state === 'closed' || item.state === 'accepted' ? Resolved : Unresolved,
    collapsibleState: item.state === 'open' ? Expanded : Collapsed,
  });
}
