import * as vscode from 'vscode';
import { UserError } from '../core/errors';
import { modelsInUse } from '../core/settings';
import { connectAnthropic, whyMalformedKey } from '../models/connect';
import type { ModelProvider } from '../models/model';
import { readBaseUrl, readSettings } from './settings';

const secretName = 'gauntlet.anthropicApiKey';

/** A model could not be used. Whoever shows this can offer to change the key or the settings. */
export class NoModelError extends UserError {}

/** The user's Anthropic key. It is asked for once, and lives only in VS Code's secret storage. */
export class ApiKey {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async ask(): Promise<string | undefined> {
    const entered = await vscode.window.showInputBox({
      title: 'Gauntlet: Anthropic API Key',
      prompt: "It is kept in VS Code's secret storage.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (key) => whyMalformedKey(key.trim()),
    });
    const key = entered?.trim();
    if (key) await this.secrets.store(secretName, key);
    return key;
  }

  forget(): Thenable<void> {
    return this.secrets.delete(secretName);
  }

  async provider(): Promise<ModelProvider> {
    const key = (await this.secrets.get(secretName)) ?? (await this.ask());
    if (!key)
      throw new NoModelError('Gauntlet has no API key, so nothing was started. The demo works without one.');
    return connectAnthropic(key, readBaseUrl());
  }

  /** Makes sure, at no cost, that the key is taken and that every chosen model exists. */
  async requireUsableModels(): Promise<void> {
    const provider = await this.provider();
    const problems = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Gauntlet: checking the model' },
      () => Promise.all(modelsInUse(readSettings()).map((model) => provider.check(model))),
    );
    const problem = problems.find((found) => found !== undefined);
    if (problem !== undefined) throw new NoModelError(problem);
  }
}
