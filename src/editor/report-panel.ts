import * as vscode from 'vscode';
import * as z from 'zod';
import { shownReferenceFolder } from '../core/run/files';
import { truncate } from '../core/text/format';
import { canApply, canUndo } from '../core/view/applied';
import type { Board } from '../core/view/board';
import { reportMessage, type ReportView } from '../core/view/report';
import { buildsOf, requireBuild, type Watcher } from '../engine';
import { buildSide, shotsFolder } from '../evidence/blind/pair';
import { neutralSide, printSide } from '../evidence/blind/sides';
import { type Exhibit, readExhibit } from '../evidence/exhibit';
import { hasSides } from '../evidence/media';
import { showFailure } from './messages';
import type { Services } from './services';
import { titleOf } from './text';
import { loadPage, recall } from './webview';
import { panelTypes } from './window';

/** The page stays quick however long a run gets. The Markdown report has every round. */
const maxRounds = 40;
const maxSideCharacters = 60_000;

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

function attach({ context, runs, log }: Services, panel: vscode.WebviewPanel, run: Watcher): void {
  const { id } = run.paths;
  const directory = vscode.Uri.file(run.paths.directory);
  const files = panel.webview.asWebviewUri(directory).toString();
  let sent: Board | undefined;
  let sides: { of: string; sides: ReportView['sides'] } = { of: 'null', sides: [] };
  const isShown = () => openPanels.get(id) === panel && panel.visible;

  const send = () => {
    sent = run.board;
    const lanes = sent.lanes.map((lane) => ({ ...lane, history: lane.history.slice(-maxRounds) }));
    const view: ReportView = {
      board: { ...sent, lanes },
      sides: sides.sides,
      files,
      actions: actionsFor(run),
    };
    if (isShown()) void panel.webview.postMessage(view);
  };
  const update = async () => {
    send();
    const best = JSON.stringify(run.history.rules.bestBuild());
    if (best === sides.of || !hasSides(run.history.started.presentation)) return;
    const wanted = (sides = { of: best, sides: sides.sides });
    wanted.sides = await bothSides(run, files);
    send();
  };
  const receive = async (raw: unknown) => {
    const message = reportMessage.parse(raw);
    if (message.type === 'ready') await update();
    else if (message.type === 'open')
      await vscode.commands.executeCommand('gauntlet.openPlace', { run: id, location: message.location });
    else if (message.type === 'decide')
      await vscode.commands.executeCommand('gauntlet.decide', { run: id, decision: message.decision });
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
    ['shots', shownReferenceFolder].map((name) => vscode.Uri.joinPath(directory, name)),
  );
}

function actionsFor({ board }: Watcher): ReportView['actions'] {
  const atRest = board.state === 'ended' || board.state === 'paused';
  const actions: [string, string, boolean][] = [
    ['gauntlet.resume', 'Resume', board.state === 'paused'],
    ['gauntlet.apply', 'Apply', atRest && canApply(board)],
    ['gauntlet.reviewChanges', 'Review Changes', board.built],
    ['gauntlet.undoApply', 'Undo Apply', atRest && canUndo(board)],
    ['gauntlet.stop', 'Stop', !atRest],
    ['gauntlet.exportReport', 'Export as Markdown', true],
  ];
  return actions.filter(([, , offered]) => offered).map(([id, label]) => ({ id, label }));
}

async function bothSides(run: Watcher, files: string): Promise<ReportView['sides']> {
  const { commit, description } = await requireBuild(run);
  const builds = buildsOf(run);
  const { presentation, repository } = builds;
  const toShown = (label: string, side: Exhibit, folder: string) => ({
    label,
    text: truncate(printSide(side), maxSideCharacters),
    pictures: side.pictures.map(({ path }) => ({ name: path, source: `${files}/${folder}/${path}` })),
  });
  const reference = neutralSide(readExhibit(run.paths.reference.shown), presentation);
  return [
    toShown(
      `Best build: ${description}`,
      await buildSide(builds, commit),
      await shotsFolder(repository, commit),
    ),
    ...(presentation.withReference
      ? [
          toShown(
            presentation.live ? 'The reference, at launch' : 'The reference',
            reference,
            shownReferenceFolder,
          ),
        ]
      : []),
  ];
}
