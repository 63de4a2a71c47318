import { join } from 'node:path';
import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { normalizePath } from '../../core/paths';
import { parseDocument } from '../../core/plan/document';
import { formatSpending } from '../../core/run/cost';
import { insideRun, transcriptFile } from '../../core/run/files';
import { followLine } from '../../core/text/follow-line';
import { checkOut, markdownReport, readPlanText, requireBuild, serveBuild, type Watcher } from '../../engine';
import { mediumOf } from '../../evidence/media';
import { statOf } from '../../storage/files';
import type { Copy } from '../../workspace/copy';
import { Repository } from '../../workspace/repository';
import { fileUri, showMarkdown, transcriptUri } from '../documents';
import { requireTrust } from '../launch';
import { cancellable, offer } from '../messages';
import { showReport as showReportPanel } from '../report-panel';
import { titleOf } from '../text';
import { anyRun, chooseLane, chooseOne, onRun, withBuild } from './choose';

/** The commands that show a run. None of them changes the run or the user's folder. */

export const showReport = onRun(anyRun, showReportPanel);

export const exportReport = onRun(anyRun, async (_services, run) => showMarkdown(await markdownReport(run)));

/**
 * Opens a location in a diff of the build. If the build is applied, or the location is in the user's original, opens
 * their own file.
 */
export const openPlace = onRun(anyRun, async (_services, { paths, board, history }, given) => {
  const path = given?.location && normalizePath(given.location.path);
  if (!given?.location || !path) return;
  const { commit, build } = given.location;
  let { line } = given.location;
  const at = (number: number) => ({
    selection: new vscode.Range(number - 1, 0, number - 1, 0),
    preview: true,
  });

  const call = history.ledger.calls().find(({ conversation }) => transcriptFile(conversation) === path);
  if (call) {
    await vscode.window.showTextDocument(transcriptUri(paths.id, call));
    return;
  }
  if (commit === null) {
    await vscode.commands.executeCommand(
      'vscode.open',
      vscode.Uri.file(join(paths.directory, insideRun(path) ?? path)),
      at(line ?? 1),
    );
    return;
  }

  const built = fileUri(paths.id, build ?? commit, path);
  if (build !== undefined && line !== null) line = await follow(fileUri(paths.id, commit, path), built, line);
  const own = join(paths.folder, path);
  if ((board.applied || commit === history.started.folderCommit) && statOf(own)?.isFile()) {
    const file = vscode.Uri.file(own);
    await vscode.window.showTextDocument(file, at(await follow(built, file, line ?? 1)));
  } else {
    const original = fileUri(paths.id, history.started.folderCommit, path);
    await vscode.commands.executeCommand(
      'vscode.diff',
      original,
      built,
      `${path} (yours ↔ build)`,
      at(line ?? 1),
    );
  }
});

/** Where a line of one version of a file is in another. */
async function follow(from: vscode.Uri, to: vscode.Uri, line: number): Promise<number> {
  const [then, now] = await Promise.all([
    vscode.workspace.openTextDocument(from),
    vscode.workspace.openTextDocument(to),
  ]);
  return followLine(then.getText(), now.getText(), line);
}

export const reviewChanges = onRun(withBuild, async (_services, run) => {
  const { paths, board, history } = run;
  const [before, { commit }] = [history.started.folderCommit, await requireBuild(run)];
  const repository = new Repository(paths.repository);
  const [changed, was, is] = await Promise.all([
    repository.changedPaths(before, commit),
    repository.tree(before),
    repository.tree(commit),
  ]);
  if (changed.length === 0) {
    offer('info', 'The build changes no file.');
    return;
  }
  const resources = changed.map((path) => [
    vscode.Uri.file(join(paths.folder, path)),
    was.has(path) ? fileUri(paths.id, before, path) : undefined,
    is.has(path) ? fileUri(paths.id, commit, path) : undefined,
  ]);
  await vscode.commands.executeCommand('vscode.changes', `Changes: ${titleOf(board)}`, resources);
});

export const openBuild = onRun(
  { fits: ({ board }) => board.lanes.some(({ commit }) => commit !== null), wanted: 'with a build' },
  async (_services, run, given) => {
    const { board, history } = run;
    const lane =
      history.delivered && given?.lane === undefined
        ? { id: 'delivered', title: titleOf(board), commit: history.delivered.commit }
        : await chooseLane(
            board.lanes.filter(({ commit }) => commit !== null).reverse(),
            given,
            'Whose build?',
          );
    if (!lane?.commit) return;
    const copy = await checkOut(run, lane.id, lane.commit);
    if (mediumOf(history.started.presentation).isBrowsable) await servePage(run, copy, lane.title);
    else
      await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(copy.folder), {
        forceNewWindow: true,
        noRecentEntry: true,
      });
  },
);

async function servePage(run: Watcher, copy: Copy, title: string): Promise<void> {
  requireTrust();
  await cancellable(`Serving the build of ${title}. Cancel ends the server.`, (stopped) =>
    serveBuild(run, copy, stopped, (address) => vscode.env.openExternal(vscode.Uri.parse(address))),
  );
}

export const showTranscript = onRun(anyRun, async (_services, { paths, history }, given) => {
  const calls = history.ledger
    .calls()
    .filter(({ step }) => given?.lane === undefined || step.startsWith(`${given.lane}/`));
  if (calls.length === 0) throw new UserError('No agent has replied yet.');
  const call = await chooseOne(calls.reverse(), 'Which agent call?', (each) => ({
    label: each.step,
    description: formatSpending(each),
  }));
  if (call) await vscode.window.showTextDocument(transcriptUri(paths.id, call));
});

/** Opens the saved plan file if it still matches the run. If either has changed, opens the run's own copy. */
export const openPlan = onRun(anyRun, async (_services, { board, paths, history }) => {
  const revisions = history.rules.planRevisions().length;
  const saved = statOf(board.planPath) && parseDocument(readPlanText(board.planPath, 'the plan'));
  const isCurrent = revisions === 0 && saved?.ok && saved.value.source === history.started.start.planText;
  const own = join(paths.directory, `plan-${revisions + 1}.md`);
  await vscode.window.showTextDocument(vscode.Uri.file(isCurrent || !statOf(own) ? board.planPath : own));
});
