import { efforts } from '../../core/run/settings';
import { lookUpMs, providerOver } from '../api';
import type { OfferedModel } from '../model';
import type { Access, Provider } from '../provider';
import { askClaude, quietClient } from './messages';

/** Anthropic's own API, or any server that speaks its Messages API. */
export const anthropic: Provider = {
  id: 'anthropic',
  name: 'Anthropic',
  vendor: 'Anthropic',
  usualModel: 'claude-opus-5-5',
  key: { variables: ['ANTHROPIC_API_KEY'], isRequired: true },
  address: { variable: 'ANTHROPIC_BASE_URL' },
  connect: connectAnthropic,
};

/** `silenceMs` is how long a stream may be silent before it counts as dropped. */
export async function connectAnthropic({ key, baseUrl, variables }: Access, silenceMs?: number) {
  const { Anthropic } = await import('@anthropic-ai/sdk');
  const workspace = variables.ANTHROPIC_WORKSPACE_ID;
  // Naming each option keeps the SDK from looking for credentials or settings elsewhere.
  const client = new Anthropic({
    ...quietClient,
    apiKey: key ?? '',
    authToken: null,
    baseURL: baseUrl ?? 'https://api.anthropic.com',
    defaultHeaders: workspace ? { 'anthropic-workspace-id': workspace } : {},
    streamIdleTimeout: silenceMs,
  });
  return providerOver({
    baseUrl: client.baseURL,
    isCustom: baseUrl !== undefined,
    notFoundHint:
      baseUrl && /\/v1\/?$/.test(baseUrl)
        ? 'Take /v1 off the end of the base URL: Gauntlet adds it.'
        : undefined,
    ask: (attempt) => askClaude(client.messages, attempt),
    lookUp: (model) => client.models.retrieve(model, {}, { timeout: lookUpMs }),
    async list() {
      const models: OfferedModel[] = [];
      for await (const { id, display_name, lifecycle, capabilities } of client.models.list(
        {},
        { timeout: lookUpMs },
      )) {
        const supported = efforts.filter((effort) => !capabilities || capabilities.effort[effort]?.supported);
        if (lifecycle !== 'retired') models.push({ id, name: display_name || id, efforts: supported });
      }
      return models;
    },
  });
}
