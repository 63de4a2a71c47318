import * as vscode from 'vscode';
import { whyMalformedKey } from '../../models/connect';
import type { Provider } from '../../models/provider';
import { providers } from '../../models/registry';

const secretOf = ({ id }: Provider) => `gauntlet.${id}ApiKey`;

/** A key for each provider. They live only in VS Code's secret storage. */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  get(provider: Provider): Thenable<string | undefined> {
    return this.secrets.get(secretOf(provider));
  }

  async holders(): Promise<Provider[]> {
    const keys = await Promise.all(providers.map(async (provider) => provider.key && this.get(provider)));
    return providers.filter((_, index) => keys[index] !== undefined);
  }

  async ask(provider: Provider): Promise<string | undefined> {
    const entered = await vscode.window.showInputBox({
      title: `Gauntlet: ${provider.name} API Key`,
      prompt: "It is kept in VS Code's secret storage.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (key) => whyMalformedKey(key.trim()),
    });
    const key = entered?.trim();
    if (key) await this.secrets.store(secretOf(provider), key);
    return key;
  }

  forget(provider: Provider): Thenable<void> {
    return this.secrets.delete(secretOf(provider));
  }
}
