import { UserError } from '../core/errors';
import { efforts, isEditorModel, modelsInUse, type RunSettings } from '../core/run/settings';
import { bullets, paragraphs } from '../core/text/format';
import {
  canRun,
  configPath,
  describeFindings,
  examine,
  gauntletHome,
  readConfig,
  settingsFrom,
  variablesWith,
  writeConfig,
} from '../engine';
import { accessFromVariables, connectModels } from '../models/connect';
import { findLocalModels, findModels, proposeModels } from '../models/discover';
import type { ModelProvider } from '../models/model';
import type { Provider } from '../models/provider';
import { type Flags, type Invocation, misuse, oneOf } from './arguments';
import { exitCodes } from './drive';
import { print } from './output';

/** Which models the command line uses, and how it reaches them. */

const home = () => gauntletHome(process.env);

export function modelFlag(flags: Flags, name: 'model' | 'judge-model'): string | undefined {
  const model = flags[name]?.trim();
  if (model === '') throw misuse(`--${name} needs a model's id.`);
  return model;
}

/** The config's settings, or a run's own, with `--model` and `--effort`. The config's prices always count. */
export function settingsFor(flags: Flags, stored?: RunSettings): RunSettings {
  const configured = {
    ...settingsFrom(readConfig(home())),
    browser: process.env.GAUNTLET_BROWSER?.trim() || null,
  };
  const settings = stored ?? configured;
  return {
    ...settings,
    default: {
      model: modelFlag(flags, 'model') ?? settings.default.model,
      effort: oneOf('effort', flags.effort, efforts) ?? settings.default.effort,
    },
    prices: { ...configured.prices, ...settings.prices },
  };
}

export async function connect(models: readonly string[]): Promise<ModelProvider> {
  const ofEditor = models.find(isEditorModel);
  if (ofEditor)
    throw new UserError(
      `Only the editor can use ${ofEditor}. Go on there, or choose another model with --model and --judge-model.`,
    );
  const config = readConfig(home());
  return connectModels(models, (provider) => {
    const access = accessFromVariables(
      provider,
      variablesWith(config, process.env),
      config.base_urls?.[provider.id],
    );
    if (provider.key?.isRequired && access.key === undefined) throw noKey(provider);
    return access;
  });
}

function noKey({ key }: Provider): UserError {
  const proposal = proposeModels(findModels(process.env));
  const instead =
    proposal && `Or use what you have, since ${proposal.builder.source}: \`gauntlet models\` proposes how.`;
  return new UserError(
    [`There is no API key. Set ${key?.variables[0] ?? ''}, and try again.`, instead ?? []].flat().join('\n'),
  );
}

/** Shows the models in use and those that were found, and saves a choice. */
export async function models({ flags }: Invocation): Promise<number> {
  const local = flags.local ? await findLocalModels(process.env, readConfig(home()).base_urls) : [];
  const found = [...findModels(process.env), ...local];
  const proposal = proposeModels(found);
  const given = {
    model: modelFlag(flags, 'model'),
    judges: modelFlag(flags, 'judge-model'),
    effort: oneOf('effort', flags.effort, efforts),
  };
  const isGiven = Object.values(given).some(Boolean);

  if (isGiven || flags.save) {
    const chosen = isGiven
      ? given
      : proposal && {
          model: proposal.builder.model,
          judges: proposal.judge === proposal.builder ? null : proposal.judge.model,
        };
    if (!chosen) throw new UserError(`Nothing was saved. ${nothingFound}`);
    for (const [key, value] of Object.entries(chosen))
      if (value !== undefined) writeConfig(home(), [key], value ?? undefined);
    print(
      paragraphs(
        describeChoice(settingsFor({})),
        `Saved in ${configPath(home())}. \`gauntlet doctor\` tests the models.`,
      ),
    );
    return exitCodes.ok;
  }
  print(
    paragraphs(
      describeChoice(settingsFor({})),
      found.length > 0
        ? `Found:\n${bullets(found.map(({ model, source }) => `${model}: ${source}`))}`
        : nothingFound,
      proposal &&
        `Proposed: ${proposal.builder.model} builds, and ${proposal.judge.model} judges.${proposal.judge === proposal.builder ? ' A judge from another vendor would be worth more.' : ''}\n\`gauntlet models${flags.local ? ' --local' : ''} --save\` saves that.`,
      !flags.local &&
        '`gauntlet models --local` also asks the usual ports of Ollama, llama.cpp, LM Studio and vLLM.',
    ),
  );
  return exitCodes.ok;
}

const nothingFound =
  'No model was found. Install Claude Code or Codex, or set ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.';

function describeChoice(settings: RunSettings): string {
  const { default: usual, judges, roles } = settings;
  const lines = Object.entries({ 'Every role': {}, ...(judges && { Judges: judges }), ...roles }).map(
    ([who, own]) => `${who}: ${{ ...usual, ...own }.model}, ${{ ...usual, ...own }.effort} effort`,
  );
  return `In use:\n${bullets(lines)}`;
}

export function connectFor(settings: RunSettings): Promise<ModelProvider> {
  return connect(modelsInUse(settings));
}

export async function doctor({ flags }: Invocation): Promise<number> {
  const [settings, judge] = [settingsFor(flags), modelFlag(flags, 'judge-model')];
  const findings = await examine({
    settings: judge === undefined ? settings : { ...settings, judges: { model: judge } },
    connect: (model) => connect([model]),
    stopped: new AbortController().signal,
  });
  const { verdict, lines } = describeFindings(findings);
  print(paragraphs(lines.join('\n'), verdict));
  return canRun(findings) ? exitCodes.ok : exitCodes.badInput;
}
