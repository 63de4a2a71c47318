import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { modelsInUse } from '../../core/run/settings';
import { settingsFrom, variablesWith } from '../../engine';
import { anthropic } from '../../models/anthropic';
import { accessFromVariables, connectModels, connectProvider } from '../../models/connect';
import { findLocalModels, findModels, type Found } from '../../models/discover';
import type { ModelProvider, OfferedModel } from '../../models/model';
import type { Access, Provider } from '../../models/provider';
import { nameModel, parseModel, providers } from '../../models/registry';
import { hasChosenModel, readBaseUrl, readSettings, readSharedConfig } from '../settings';
import { editorProvider } from './editor-models';
import { chooseFirstModels } from './first-use';
import { addressOf, Keys } from './keys';

/** A model could not be used. Whoever shows this can offer to change the key or the models. */
export class NoModelError extends UserError {}

export interface Offer {
  provider: string;
  /** Each under its full name. */
  models: OfferedModel[];
}

/** The user's models: those that VS Code provides, and those of every other provider. */
export class Models {
  readonly keys: Keys;
  private readonly editor: Provider;
  private readonly all: readonly Provider[];

  constructor(context: vscode.ExtensionContext) {
    this.keys = new Keys(context.secrets);
    this.editor = editorProvider(context.languageModelAccessInformation);
    this.all = [this.editor, ...providers];
  }

  providersOf(models = modelsInUse(readSettings())): Provider[] {
    return [...new Set(models.map((model) => parseModel(model, this.all).provider))];
  }

  /** One provider for all these models. If one of them needs an API key and there is none, it calls `otherKey`. */
  provider(
    models = modelsInUse(readSettings()),
    otherKey = (provider: Provider) => this.keys.ask(provider),
  ): Promise<ModelProvider> {
    const accessTo = async (provider: Provider) => {
      const access = await this.accessTo(provider);
      if (access.key !== undefined || !provider.key?.isRequired) return access;
      const key = await otherKey(provider);
      if (!key)
        throw new NoModelError(
          'Gauntlet has no API key, so nothing was started. The demo works without one.',
        );
      return { ...access, key };
    };
    return connectModels(models, accessTo, this.all);
  }

  /**
   * A stored key goes to the address in the settings. The environment's key and address count only together, and only for a
   * provider that the shared config names, so that none is spent unasked.
   */
  private async accessTo(provider: Provider): Promise<Access> {
    const config = readSharedConfig();
    const variables = variablesWith(config, process.env);
    const ownUrl = provider === anthropic ? readBaseUrl() : undefined;
    const baseUrl = addressOf(provider);
    const key = await this.keys.get(provider);
    const named = modelsInUse(settingsFrom(config)).slice(config.model === undefined ? 1 : 0);
    const isShared = key === undefined && ownUrl === undefined && this.providersOf(named).includes(provider);
    return isShared ? accessFromVariables(provider, variables, baseUrl) : { key, baseUrl, variables };
  }

  /** The models of each provider that the user has a key, a program or a choice for. A gateway may list nothing. */
  async offered(): Promise<Offer[]> {
    const known = [this.editor, ...(await this.keys.holders()), ...this.providersOf()];
    const listed = async (provider: Provider) => {
      const access = await this.accessTo(provider);
      if (provider.key?.isRequired && access.key === undefined) return [];
      const models = await (await connectProvider(provider, access)).list();
      return models.map((model) => ({ ...model, id: nameModel(provider, model.id) }));
    };
    return Promise.all(
      this.all
        .filter((provider) => provider.program ?? known.includes(provider))
        .map(async (provider) => ({
          provider: provider.name,
          models: await listed(provider).catch(() => []),
        })),
    );
  }

  findLocal(): Promise<Found[]> {
    return findLocalModels(process.env, readSharedConfig().base_urls);
  }

  /** Makes sure, at no cost, that there is a model, that the key is taken and that every chosen model exists. */
  async requireUsable(): Promise<void> {
    const holders = await this.keys.holders();
    if (!hasChosenModel() && !holders.includes(anthropic)) {
      const found = findModels(process.env, (provider) => holders.includes(provider));
      if (!(await chooseFirstModels(this, found)))
        throw new NoModelError('Gauntlet has no model, so nothing was started. The demo works without one.');
    }
    const provider = await this.provider();
    const problems = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Gauntlet: checking the model' },
      () => Promise.all(modelsInUse(readSettings()).map((model) => provider.check(model))),
    );
    const problem = problems.find((found) => found !== undefined);
    if (problem !== undefined) throw new NoModelError(problem);
  }
}
