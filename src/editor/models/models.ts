import * as vscode from 'vscode';
import { UserError } from '../../core/errors';
import { isEditorModel, modelsInUse } from '../../core/run/settings';
import { connectAnthropic, whyMalformedKey } from '../../models/connect';
import type { ModelProvider, OfferedModel } from '../../models/model';
import { readBaseUrl, readSettings, writeSetting } from '../settings';
import { inert } from '../text';
import { editorModels } from './editor-models';

const secretName = 'gauntlet.anthropicApiKey';

/** A model could not be used. Whoever shows this can offer to change the key or the models. */
export class NoModelError extends UserError {}

/** The user's models: those that VS Code provides, and Anthropic's. The key lives only in VS Code's secret storage. */
export class Models {
  private readonly editor: ModelProvider;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.editor = editorModels(context.languageModelAccessInformation);
  }

  async askForKey(): Promise<string | undefined> {
    const entered = await vscode.window.showInputBox({
      title: 'Gauntlet: Anthropic API Key',
      prompt: "It is kept in VS Code's secret storage.",
      password: true,
      ignoreFocusOut: true,
      validateInput: (key) => whyMalformedKey(key.trim()),
    });
    const key = entered?.trim();
    if (key) await this.context.secrets.store(secretName, key);
    return key;
  }

  forgetKey(): Thenable<void> {
    return this.context.secrets.delete(secretName);
  }

  /** A provider for every model in the settings. If one of them needs an API key and none is stored, it calls `otherKey`. */
  async provider(otherKey = () => this.askForKey()): Promise<ModelProvider> {
    const { editor } = this;
    if (modelsInUse(readSettings()).every(isEditorModel)) return editor;
    const key = (await this.context.secrets.get(secretName)) ?? (await otherKey());
    if (!key)
      throw new NoModelError('Gauntlet has no API key, so nothing was started. The demo works without one.');
    const anthropic = await connectAnthropic(key, readBaseUrl());
    const serving = (model: string) => (isEditorModel(model) ? editor : anthropic);
    return {
      list: () => anthropic.list(),
      check: (model) => serving(model).check(model),
      send: (request, ...rest) => serving(request.model).send(request, ...rest),
    };
  }

  /** The models that each provider lists. Anthropic's list needs an API key, and a gateway may list nothing. */
  async offered(): Promise<{ editor: OfferedModel[]; anthropic: OfferedModel[] }> {
    const key = await this.context.secrets.get(secretName);
    const listed =
      key === undefined ? [] : (await connectAnthropic(key, readBaseUrl())).list().catch(() => []);
    return { editor: await this.editor.list(), anthropic: await listed };
  }

  /** Makes sure, at no cost, that there is a model, that the key is taken and that every chosen model exists. */
  async requireUsable(): Promise<void> {
    await this.offerEditorModels();
    const provider = await this.provider();
    const problems = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Gauntlet: checking the model' },
      () => Promise.all(modelsInUse(readSettings()).map((model) => provider.check(model))),
    );
    const problem = problems.find((found) => found !== undefined);
    if (problem !== undefined) throw new NoModelError(problem);
  }

  /** A user with no API key may already have a model through VS Code, so those are offered first. */
  private async offerEditorModels(): Promise<void> {
    if (
      isEditorModel(readSettings().default.model) ||
      (await this.context.secrets.get(secretName)) !== undefined
    )
      return;
    const models = await this.editor.list();
    if (models.length === 0) return;
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { id?: string }>(
      [
        ...models.map(({ id, name }) => ({
          id,
          label: inert(name),
          description: 'through VS Code, with no key',
        })),
        { label: 'Enter an Anthropic API key…' },
      ],
      {
        title: 'Gauntlet: Which model should it use?',
        placeHolder: 'A run makes many requests, which count against your plan with its provider.',
        ignoreFocusOut: true,
      },
    );
    if (!picked)
      throw new NoModelError('Gauntlet has no model, so nothing was started. The demo works without one.');
    if (picked.id !== undefined) await writeSetting('model', picked.id);
  }
}
