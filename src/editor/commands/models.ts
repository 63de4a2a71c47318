import * as vscode from 'vscode';
import { isEditorModel, type ModelChoice, type RunSettings } from '../../core/run/settings';
import type { Provider } from '../../models/provider';
import { providers } from '../../models/registry';
import { offer } from '../messages';
import { chooseModel } from '../models/picker';
import { readSettings, saveChoice, type Who } from '../settings';
import { inert } from '../text';
import type { Command } from './choose';

/** It asks for the key of the provider in use, and for which one only if there are several or none. */
export const setApiKey: Command = async ({ models, runs }) => {
  const inUse = models.providersOf().filter(({ key }) => key);
  const provider =
    inUse.length === 1
      ? inUse[0]
      : await chooseProvider([...new Set([...inUse, ...providers.filter(({ key }) => key)])]);
  if (!provider || !(await models.keys.ask(provider))) return;
  runs.refresh();
  const isPaused = runs.all.some(({ board }) => board.state === 'paused' && !board.scripted);
  offer('info', 'The API key is stored.', isPaused ? { Resume: 'gauntlet.resume' } : {});
};

export const clearApiKey: Command = async ({ models }) => {
  const holders = await models.keys.holders();
  const provider = holders.length > 1 ? await chooseProvider(holders) : holders[0];
  if (provider) await models.keys.forget(provider);
  if (provider || holders.length === 0)
    offer('info', provider ? 'The API key is removed.' : 'No API key is stored.');
};

async function chooseProvider(among: readonly Provider[]): Promise<Provider | undefined> {
  const items = among.map((provider) => ({ label: provider.name, provider }));
  return (await vscode.window.showQuickPick(items, { title: 'Gauntlet: Whose API key?' }))?.provider;
}

interface Entry extends vscode.QuickPickItem {
  who: Who | 'reset';
  current: ModelChoice;
}

/** Comes back to the list of roles after each choice, until the user leaves it. */
export const chooseModels: Command = async ({ models, store }) => {
  const roles = [...new Set(['planner', ...store.modes.flatMap((mode) => Object.keys(mode.roles))])];
  const onlyJudges = (role: string) =>
    role !== 'planner' && store.modes.every((mode) => (mode.roles[role] ?? 'decides') === 'decides');
  const offered = models.offered();
  for (;;) {
    const settings = readSettings();
    const picked = await vscode.window.showQuickPick(entriesFor(settings, roles, onlyJudges), {
      title: 'Gauntlet: Choose Models',
      placeHolder: "A verdict is worth more from another vendor's model than the builder's.",
    });
    if (picked?.who === 'reset') {
      for (const role of Object.keys(settings.roles)) await saveChoice({ role }, undefined);
      await saveChoice('judges', undefined);
      continue;
    }
    const choice = picked && (await chooseModel(await offered, picked.label, picked.current));
    if (!choice) return;
    await saveChoice(picked.who, choice);
  }
};

function entriesFor(
  { default: usual, judges, roles: own }: RunSettings,
  roles: string[],
  onlyJudges: (role: string) => boolean,
): Entry[] {
  const entry = (label: string, who: Who, current: ModelChoice) => ({
    label,
    who,
    current,
    description: describe(current),
  });
  const hasOwn = judges !== undefined || Object.keys(own).length > 0;
  return [
    {
      ...entry('Every role', 'everyone', usual),
      detail: hasOwn ? 'Except those that have a model of their own.' : undefined,
    },
    entry('All judges', 'judges', { ...usual, ...judges }),
    ...roles.map((role) =>
      entry(role, { role }, { ...usual, ...(onlyJudges(role) && judges), ...own[role] }),
    ),
    ...(hasOwn
      ? [
          {
            label: 'Use one model for all',
            who: 'reset' as const,
            current: usual,
            description: "forgets the judges' and the roles' own",
          },
        ]
      : []),
  ];
}

function describe({ model, effort }: ModelChoice): string {
  return inert(isEditorModel(model) ? model : `${model}, ${effort} effort`);
}
