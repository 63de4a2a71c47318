import * as vscode from 'vscode';
import { formatSpending } from '../core/run/cost';
import { count, paragraphs, withoutControls } from '../core/text/format';
import { canApply } from '../core/view/applied';
import type { Board } from '../core/view/board';
import { stateOf } from '../core/view/wording';
import { describeCost } from '../core/view/report';
import type { Runs } from './runs';
import { titleOf } from './text';
import { treeViewId } from './window';

export function registerStatusBar(runs: Runs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('gauntlet.status', vscode.StatusBarAlignment.Left);
  item.name = 'Gauntlet';
  const listener = runs.onDidChange(() => {
    const boards = runs.all.map(({ board }) => board);
    const decisions = boards.flatMap((board) => board.decisions).length;
    const shown = mostPressing(boards);
    if (!shown) {
      item.hide();
      return;
    }
    const state =
      decisions > 0
        ? `${shown.state === 'paused' ? 'paused, ' : ''}${count(decisions, 'decision')}`
        : shown.activity.waiting
          ? 'waiting for the API'
          : stateOf(shown);
    const name = shown.scripted ? 'Gauntlet (scripted demo)' : 'Gauntlet';
    item.text = `$(${iconOf(shown)}) ${name}: ${state} · ${formatSpending(shown.cost)}`;
    item.tooltip = withoutControls(
      paragraphs(
        titleOf(shown),
        shown.pauseReason ?? shown.activity.waiting,
        shown.headline,
        describeCost(shown),
      ),
    );
    item.backgroundColor =
      decisions > 0 ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.command = decisions > 0 ? 'gauntlet.decide' : `${treeViewId}.focus`;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}

/** The run to show: one that needs a decision, else a running one, else the newest until it is applied, else a paused one. */
function mostPressing(boards: Board[]): Board | undefined {
  return (
    boards.find(({ decisions }) => decisions.length > 0) ??
    boards.find(({ state }) => state === 'running') ??
    boards.slice(0, 1).find((board) => board.state !== 'ended' || !board.built || canApply(board)) ??
    boards.find(({ state }) => state === 'paused')
  );
}

function iconOf({ state, outcome, decisions }: Board): string {
  if (decisions.length > 0) return 'bell-dot';
  if (outcome !== null) return outcome === 'met' ? 'verified-filled' : 'circle-large-filled';
  return state === 'paused' ? 'debug-pause' : 'loading~spin';
}
