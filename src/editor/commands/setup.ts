import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { paragraphs, withoutControls } from '../../core/text/format';
import { canRun, describeFindings, examine } from '../../engine';
import { cancellable } from '../messages';
import { readSettings } from '../settings';
import type { Command } from './choose';

const remedies = new Map([
  ['Set API Key', 'gauntlet.setApiKey'],
  ['Choose Models', 'gauntlet.chooseModels'],
]);

export const checkSetup: Command = async ({ models }) => {
  const connect = (model: string) =>
    models.provider([model], ({ name }) => {
      throw new UserError(`None is stored for ${name}. Set an API key, or choose another model.`);
    });
  const findings = await cancellable('Gauntlet: checking git, key, model, sandbox and browser', (stopped) =>
    examine({ settings: readSettings(), connect, stopped }),
  );
  if (!findings) return;
  const { verdict, lines } = describeFindings(findings);
  const options = { modal: true, detail: withoutControls(paragraphs(...lines)) };
  const lacksModel = findings.some(({ part, state }) => part === 'Model' && state !== 'ok');
  const show = canRun(findings) ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const chosen = await show(verdict, options, ...(lacksModel ? remedies.keys() : []));
  const remedy = chosen && remedies.get(chosen);
  if (remedy) await vscode.commands.executeCommand(remedy);
};
