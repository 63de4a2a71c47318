import * as vscode from 'vscode';
import { canApply } from '../core/view/applied';
import type { Board } from '../core/view/board';
import type { Halt, Watcher } from '../engine';
import { askByNotification } from './decisions';
import { offer, showFailure } from './messages';
import type { Services } from './services';
import { titleOf } from './text';

/** Notifies the user when a run needs a decision or access to a host, and when one that runs in this window ends or pauses. */
export function registerNotifications(services: Services): vscode.Disposable {
  const { runs, log } = services;
  const announced = new Set<string>();
  const isNews = ({ paths }: Watcher, subject: string) => {
    const key = `${paths.id}/${subject}`;
    return !announced.has(key) && Boolean(announced.add(key));
  };
  const announceNeeds = () => {
    for (const run of runs.all.filter(({ board }) => board.state !== 'paused')) {
      for (const decision of run.board.decisions) {
        if (isNews(run, decision.id))
          askByNotification(services, run, decision).catch((error: unknown) => showFailure(log, error));
      }
      for (const { host, step } of run.board.state === 'ended' ? [] : run.board.denials) {
        if (host === null || !isNews(run, host)) continue;
        const message = `${titleOf(run.board)}: a command of ${step} could not reach ${host}.`;
        offer(
          'warning',
          message,
          { 'Allow for This Run': 'gauntlet.allowHost' },
          { run: run.paths.id, host },
        );
      }
    }
  };
  return vscode.Disposable.from(
    runs.onDidChange(announceNeeds),
    runs.onDidRelease(({ run, board, halt }) => announceRelease(run, board, halt)),
  );
}

function announceRelease({ history }: Watcher, board: Board, halt: Halt | undefined): void {
  const subject = { run: board.run };
  const report = { Report: 'gauntlet.showReport' };
  if (board.ending !== null) {
    const build =
      history.delivered && canApply(board)
        ? { 'Review Changes': 'gauntlet.reviewChanges', Apply: 'gauntlet.apply' }
        : undefined;
    offer(
      board.warnings.length > 0 ? 'warning' : 'info',
      `${titleOf(board)}: ${board.ending}. ${board.headline}`,
      { ...build, ...report },
      subject,
    );
  } else if (halt) {
    const overBudget = history.ledger.exceeds(board.budget, 0) !== undefined;
    const host = board.denials.find(
      (denial) => denial.host !== null && halt.reason.includes(denial.host),
    )?.host;
    const remedy: Record<string, string> = {
      ...(host && { [`Allow ${host}`]: 'gauntlet.allowHost' }),
      ...(overBudget ? { 'Raise the Budget': 'gauntlet.setBudget' } : { Resume: 'gauntlet.resume' }),
      ...(halt.checks && { 'Decide…': 'gauntlet.decide' }),
    };
    if (halt.reason.includes('API key')) remedy['Set API Key'] = 'gauntlet.setApiKey';
    const level = halt.cause === 'stopped' ? 'info' : 'warning';
    offer(
      level,
      halt.checks
        ? `${titleOf(board)} is paused, because a check could not run: ${halt.checks.map(({ name }) => name).join(', ')}.`
        : `${titleOf(board)} is paused. ${halt.reason}${board.cost.requests > 0 ? ' All its work is kept.' : ''}`,
      { ...remedy, ...report },
      { ...subject, host: host ?? undefined },
    );
  }
}
