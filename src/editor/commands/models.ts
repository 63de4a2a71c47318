import * as vscode from 'vscode';
import { isEditorModel, type ModelChoice, modelFor } from '../../core/run/settings';
import { offer } from '../messages';
import { chooseModel } from '../models/picker';
import { readSettings, writeSetting } from '../settings';
import { inert } from '../text';
import type { Command } from './choose';

export const setApiKey: Command = async ({ models }) => {
  if (await models.askForKey()) offer('info', 'The API key is stored.');
};

export const clearApiKey: Command = async ({ models }) => {
  await models.forgetKey();
  offer('info', 'The API key is removed.');
};

/** Comes back to the list of roles after each choice, until the user leaves it. */
export const chooseModels: Command = async ({ models, store }) => {
  const roles = [...new Set(['planner', ...store.modes.flatMap((mode) => Object.keys(mode.roles))])];
  const offered = models.offered();
  for (;;) {
    const settings = readSettings();
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { role?: string }>(
      [
        { label: 'Every role', description: describe(settings.default) },
        ...roles.map((role) => ({ role, label: role, description: describe(modelFor(settings, role)) })),
      ],
      {
        title: 'Gauntlet: Choose Models',
        placeHolder: "A verdict is worth more from another vendor's model than the builder's.",
      },
    );
    const choice =
      picked && (await chooseModel(await offered, picked.label, modelFor(settings, picked.role ?? '')));
    if (!choice) return;
    if (picked.role === undefined) {
      await writeSetting('model', choice.model);
      await writeSetting('effort', choice.effort);
    }
    await writeSetting(
      'roles',
      picked.role === undefined ? undefined : { ...settings.roles, [picked.role]: choice },
    );
  }
};

function describe({ model, effort }: ModelChoice): string {
  return inert(isEditorModel(model) ? model : `${model}, ${effort} effort`);
}
