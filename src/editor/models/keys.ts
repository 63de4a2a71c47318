import * as vscode from 'vscode';
import { anthropic } from '../../models/anthropic';
import { whyMalformedKey } from '../../models/connect';
import type { Provider } from '../../models/provider';
import { providers } from '../../models/registry';
import { readBaseUrl, readSharedConfig } from '../settings';
import { inert } from '../text';

/** Where a stored key is sent, if not to the provider's own address. */
export function addressOf(provider: Provider): string | undefined {
  return (provider === anthropic ? readBaseUrl() : undefined) ?? readSharedConfig().base_urls?.[provider.id];
}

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
      prompt: inert(
        `It is kept in VS Code's secret storage, and sent only to ${addressOf(provider) ?? provider.name}.`,
      ),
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
