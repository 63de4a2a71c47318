import * as vscode from 'vscode';
import * as z from 'zod';
import { shownReferenceFolder } from '../core/run/files';
import { canApply, canUndo } from '../core/view/applied';
import { type Board, comparisonOffer } from '../core/view/board';
import { reportMessage, type ReportView } from '../core/view/report';
import { castOwnVote, ownVotesFolder, type Watcher, withLinesOfBuild } from '../engine';
import { showFailure } from './messages';
import { keyOfWorks, type Works, worksOf } from './report-works';
import type { Services } from './services';
import { titleOf } from './text';
import { loadPage, recall } from './webview';
import { panelTypes } from './window';

/** The page stays quick however long a run gets. The Markdown report has every round. */
const maxRounds = 40;

const draftCommands = { open: 'gauntlet.openBuild', apply: 'gauntlet.applyEarlierBuild' };

const openPanels = new Map<string, vscode.WebviewPanel>();

export function showReport(services: Services, run: Watcher): void {
  const open = openPanels.get(run.paths.id);
  if (open) open.reveal();
  else
    attach(
      services,
      vscode.window.createWebviewPanel(panelTypes.report, 'Report', vscode.ViewColumn.Active, {
        enableFindWidget: true,
      }),
      run,
    );
}

export function restoreReport(services: Services, panel: vscode.WebviewPanel, state: unknown): void {
  const run = services.runs.find(z.object({ run: z.string() }).safeParse(recall(state)).data?.run ?? '');
  if (run && !openPanels.has(run.paths.id)) attach(services, panel, run);
  else panel.dispose();
}

function attach({ context, runs, store, log }: Services, panel: vscode.WebviewPanel, run: Watcher): void {
  const { id } = run.paths;
  const directory = vscode.Uri.file(run.paths.directory);
  const files = panel.webview.asWebviewUri(directory).toString();
  let sent: Board | undefined;
  let followed: { of: Board; board: Board } | undefined;
  let shown: { of: string; works: Works } = { of: '', works: { sides: [], blind: [], drafts: [] } };
  const isShown = () => openPanels.get(id) === panel && panel.visible;

  const send = () => {
    sent = run.board;
    const board = followed?.of === sent ? followed.board : sent;
    const lanes = board.lanes.map((lane) => ({ ...lane, history: lane.history.slice(-maxRounds) }));
    const view: ReportView = {
      board: { ...board, lanes },
      ...shown.works,
      files,
      actions: actionsFor(run),
    };
    if (isShown()) void panel.webview.postMessage(view);
  };
  const update = async () => {
    const { board } = run;
    if (board.state === 'ended' && followed?.of !== board)
      followed = { of: board, board: await withLinesOfBuild(run) };
    send();
    const key = keyOfWorks(run);
    if (key === shown.of) return;
    const wanted = (shown = { of: key, works: shown.works });
    wanted.works = await worksOf(run, files);
    send();
  };
  const receive = async (raw: unknown) => {
    const message = reportMessage.parse(raw);
    if (message.type === 'ready') await update();
    else if (message.type === 'open')
      await vscode.commands.executeCommand('gauntlet.openPlace', { run: id, location: message.location });
    else if (message.type === 'decide')
      await vscode.commands.executeCommand('gauntlet.decide', { run: id, decision: message.decision });
    else if (message.type === 'draft')
      await vscode.commands.executeCommand(draftCommands[message.action], { run: id, lane: message.lane });
    else if (message.type === 'vote') castOwnVote(store, run, message.choice);
    else if (actionsFor(run).some((action) => action.id === message.action))
      await vscode.commands.executeCommand(message.action, { run: id });
  };
  const onFailure = (error: unknown) => showFailure(log, error);

  const listener = runs.onDidChange(() => {
    if (!runs.all.includes(run)) panel.dispose();
    else if (isShown() && run.board !== sent) update().catch(onFailure);
  });
  openPanels.set(id, panel);
  panel.title = `Report: ${titleOf(run.board)}`;
  panel.webview.onDidReceiveMessage((raw) => receive(raw).catch(onFailure));
  panel.onDidDispose(() => {
    listener.dispose();
    openPanels.delete(id);
  });
  loadPage(
    panel,
    context.extensionUri,
    'report',
    { run: id },
    ['shots', shownReferenceFolder, ownVotesFolder].map((name) => vscode.Uri.joinPath(directory, name)),
  );
}

function actionsFor({ board }: Watcher): ReportView['actions'] {
  const atRest = board.state === 'ended' || board.state === 'paused';
  const actions: [string, string, boolean][] = [
    ['gauntlet.resume', 'Resume', board.state === 'paused'],
    ['gauntlet.apply', 'Apply', atRest && canApply(board)],
    ['gauntlet.reviewChanges', 'Review Changes', board.built],
    ['gauntlet.undoApply', 'Undo Apply', atRest && canUndo(board)],
    ['gauntlet.compareWithPlainPass', 'Compare with a Single Pass', comparisonOffer(board) !== undefined],
    ['gauntlet.stop', 'Stop', !atRest],
    ['gauntlet.exportReport', 'Export as Markdown', true],
  ];
  return actions.filter(([, , offered]) => offered).map(([id, label]) => ({ id, label }));
}
