import * as vscode from 'vscode';
import { UserError } from '../core/errors';
import type { PlanDefaults } from '../core/plan/read';
import { type CommandMode, commandModes } from '../core/run/commands';
import { runSettings, type RunSettings } from '../core/run/settings';
import { modes } from '../registry';

const configuration = () => vscode.workspace.getConfiguration('gauntlet');
const setting = (name: string) => configuration().get<unknown>(name);

export function readSettings(): RunSettings {
  const parsed = runSettings.safeParse({
    default: { model: setting('model'), effort: setting('effort') },
    roles: setting('roles'),
    prices: setting('prices'),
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

export function writeSetting(name: string, value: unknown): Thenable<void> {
  return configuration().update(name, value, vscode.ConfigurationTarget.Global);
}
