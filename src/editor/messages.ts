import * as vscode from 'vscode';
import { messageOf, UserError } from '../core/errors';
import { withoutControls } from '../core/text/format';
import { gauntletHome } from '../engine';
import { explainFullDisk } from '../storage/disk';
import { NoModelError } from './models/models';
import { inert } from './text';

/** Shows a notification whose buttons run commands, by label. It does not wait for a click. */
export function offer(
  level: 'info' | 'warning' | 'error',
  message: string,
  buttons: Record<string, string> = {},
  argument?: unknown,
): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  void show(inert(message, 1000), ...Object.keys(buttons)).then((label) => {
    const command = label && buttons[label];
    return command && vscode.commands.executeCommand(command, argument);
  });
}

export function offerResume(run: string, message: string): void {
  offer('info', message, { Resume: 'gauntlet.resume' }, { run });
}

/** A modal question. It gives the label that was chosen. */
export function confirm<Label extends string>(question: string, detail: string, ...labels: Label[]) {
  return vscode.window.showWarningMessage(
    inert(question),
    { modal: true, detail: withoutControls(detail) },
    ...labels,
  );
}

export function showFailure(log: vscode.LogOutputChannel, thrown: unknown): void {
  const error = explainFullDisk(thrown, gauntletHome(process.env));
  if (error instanceof NoModelError) {
    offer('error', error.message, {
      'Set API Key': 'gauntlet.setApiKey',
      'Choose Models': 'gauntlet.chooseModels',
      'Try the Demo': 'gauntlet.tryDemo',
    });
  } else if (error instanceof UserError) {
    offer('error', error.message);
  } else {
    log.error(error instanceof Error ? error : String(error));
    offer('error', `Gauntlet failed: ${messageOf(error)}`, { 'Show Log': 'gauntlet.showLog' });
  }
}

/** Shows a notification with a Cancel button for as long as the work takes. Cancelling gives `undefined`. */
export function cancellable<T>(
  title: string,
  work: (stopped: AbortSignal) => Promise<T>,
): Thenable<T | undefined> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: inert(title), cancellable: true },
    async (_, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      try {
        const result = await work(stop.signal);
        return stop.signal.aborted ? undefined : result;
      } catch (error) {
        if (stop.signal.aborted) return undefined;
        throw error;
      }
    },
  );
}
