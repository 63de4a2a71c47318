import * as vscode from 'vscode';
import { efforts, type ModelChoice } from '../../core/run/settings';
import type { OfferedModel } from '../../models/model';
import { chooseOne } from '../commands/choose';
import { inert } from '../text';
import type { Offer } from './models';

/** Asks for a model and its effort. `who` is the role that it is for. */
export async function chooseModel(
  offered: readonly Offer[],
  who: string,
  current: ModelChoice,
): Promise<ModelChoice | undefined> {
  const section = (label: string, list: OfferedModel[]) => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...list.map((model) => ({ model, label: inert(model.name), description: inert(model.id) })),
  ];
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { model?: OfferedModel }>(
    [
      ...offered.flatMap(({ provider, models }) => section(provider, models)),
      { label: 'Enter a model id…', description: 'such as openai:…, gemini:… or ollama:…', alwaysShow: true },
    ],
    { title: `The model for ${who.toLowerCase()}`, matchOnDescription: true },
  );
  const model =
    picked?.model?.id ??
    (picked && (await vscode.window.showInputBox({ title: 'Model id', value: current.model })))?.trim();
  if (!model) return undefined;
  const choices = picked?.model?.efforts ?? efforts;
  const effort =
    choices.length === 0
      ? current.effort
      : await chooseOne(choices, 'How hard should it think?', (label) => ({ label }));
  return effort && { model, effort };
}
