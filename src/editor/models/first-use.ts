import * as vscode from 'vscode';
import { anthropic } from '../../models/anthropic';
import { type Found, proposeModels } from '../../models/discover';
import { nameModel, providers } from '../../models/registry';
import { saveChoice } from '../settings';
import { inert } from '../text';
import { listEditorModels } from './editor-models';
import type { Models } from './models';

interface Entry extends vscode.QuickPickItem {
  /** False if the user backs out. */
  choose: () => Promise<boolean>;
}

/** Proposes builders and judges from what the user already has, and saves their choice. False if they make none. */
export async function chooseFirstModels(
  models: Pick<Models, 'keys' | 'findLocal'>,
  found: readonly Found[],
  hasLooked = false,
): Promise<boolean> {
  const ofEditor = await listEditorModels();
  const all = [...found, ...ofEditor];
  const use = async (builder: string, judge?: string) => {
    await saveChoice('everyone', { model: builder });
    if (judge !== undefined) await saveChoice('judges', { model: judge });
    return true;
  };
  const { builder, judge } = proposeModels(all) ?? {};
  const nameOf = (one: Found) => inert(ofEditor.find((each) => each === one)?.name ?? one.model);

  const entries: Entry[] = [
    ...(builder && judge && builder !== judge
      ? [
          {
            label: `${nameOf(builder)} builds, and ${nameOf(judge)} judges`,
            description: "recommended: a verdict is worth more from another vendor's model",
            choose: () => use(builder.model, judge.model),
          },
        ]
      : []),
    ...all.map((one) => ({
      label: nameOf(one),
      description: inert(one.source),
      choose: () => use(one.model),
    })),
    ...providers
      .filter(({ key, usualModel }) => key?.isRequired && usualModel)
      .map((provider) => ({
        label: `Enter ${/^[AEIOU]/.test(provider.name) ? 'an' : 'a'} ${provider.name} API key…`,
        choose: async () =>
          (await models.keys.ask(provider)) !== undefined &&
          (provider === anthropic || use(nameModel(provider, provider.usualModel ?? ''))),
      })),
    {
      label: hasLooked ? 'Look again for a server on this machine' : 'Look for a server on this machine',
      description: 'Ollama, llama.cpp, LM Studio or vLLM, at its usual port',
      choose: async () => {
        const local = await models.findLocal();
        return chooseFirstModels(
          models,
          [...local, ...found.filter(({ model }) => !local.some((each) => each.model === model))],
          true,
        );
      },
    },
  ];
  const picked = await vscode.window.showQuickPick(entries, {
    title: 'Gauntlet: Which model should it use?',
    placeHolder: 'A run makes many requests, which count against your plan with its provider.',
    ignoreFocusOut: true,
  });
  return (await picked?.choose()) ?? false;
}
