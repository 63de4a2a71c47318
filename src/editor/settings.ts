import * as vscode from 'vscode';
import { UserError } from '../core/errors';
import type { PlanDefaults } from '../core/plan/read';
import { type CommandMode, commandModes } from '../core/run/commands';
import { isEditorModel, type ModelChoice, runSettings, type RunSettings } from '../core/run/settings';
import { type Config, gauntletHome, readConfig, settingsFrom, writeConfig } from '../engine';
import { modes } from '../registry';

const configuration = () => vscode.workspace.getConfiguration('gauntlet');
const setting = (name: string) => configuration().get<unknown>(name);

/** What the user has set, as opposed to a setting's default. */
const ownSetting = (name: string) =>
  configuration().inspect(name)?.globalValue === undefined ? undefined : setting(name);

const home = () => gauntletHome(process.env);

export function readSharedConfig(): Config {
  return readConfig(home());
}

/** The config that the command line reads too, and over it what is set in VS Code. */
export function readSettings(): RunSettings {
  const shared = settingsFrom(readSharedConfig());
  const judges = ownSetting('judges') ?? shared.judges;
  const parsed = runSettings.safeParse({
    default: {
      model: ownSetting('model') ?? shared.default.model,
      effort: ownSetting('effort') ?? shared.default.effort,
    },
    ...(judges !== undefined && { judges }),
    roles: { ...shared.roles, ...configuration().get<object>('roles') },
    prices: { ...shared.prices, ...configuration().get<object>('prices') },
    concurrency: setting('concurrency'),
    browser: setting('browser') || process.env.GAUNTLET_BROWSER?.trim() || null,
  });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `gauntlet.${path.join('.').replace(/^default\./, '')}: ${message}`,
  );
  throw new UserError(`Correct Gauntlet's settings. ${faults.join('. ')}`);
}

export function readBaseUrl(): string | undefined {
  const url = setting('baseUrl');
  return (typeof url === 'string' && url.trim()) || undefined;
}

export function readCommandMode(): CommandMode {
  const mode = commandModes.find((known) => known === setting('commands'));
  if (!mode)
    throw new UserError(
      `Correct the setting gauntlet.commands. It takes one of: ${commandModes.join(', ')}.`,
    );
  return mode;
}

/** Each setting `gauntlet.<mode>.<key>` stands for that key in a plan that leaves it out. */
export function readPlanDefaults(): PlanDefaults {
  const valuesOf = (id: string) => ({ ...configuration().get<Record<string, unknown>>(id) });
  return Object.fromEntries(modes.map(({ id }) => [id, valuesOf(id)]));
}

export function hasChosenModel(): boolean {
  return (ownSetting('model') ?? readSharedConfig().model) !== undefined;
}

/** Whom a choice of model is for. */
export type Who = 'everyone' | 'judges' | { role: string };

/**
 * Saves a choice in the shared config, and removes the VS Code setting that would hide it. A model of VS Code's is no use
 * to the command line, so that goes into the setting. No choice means that of everyone else.
 */
export async function saveChoice(who: Who, choice: Partial<ModelChoice> | undefined): Promise<void> {
  const isLocal = choice?.model !== undefined && isEditorModel(choice.model);
  const save = async (key: string, value: unknown) => {
    if (!isLocal) writeConfig(home(), [key], value);
    await writeSetting(key, isLocal ? value : undefined);
  };
  if (who === 'judges') return save('judges', choice);
  if (who === 'everyone') {
    await save('model', choice?.model);
    if (choice?.effort && !isLocal) await save('effort', choice.effort);
    return;
  }
  if (!isLocal) writeConfig(home(), ['roles', who.role], choice);
  const others = Object.entries({ ...configuration().get<object>('roles') }).filter(
    ([role]) => role !== who.role,
  );
  const roles = isLocal ? [...others, [who.role, choice]] : others;
  await writeSetting('roles', roles.length > 0 ? Object.fromEntries(roles) : undefined);
}

async function writeSetting(name: string, value: unknown): Promise<void> {
  if (value !== undefined || ownSetting(name) !== undefined)
    await configuration().update(name, value, vscode.ConfigurationTarget.Global);
}
