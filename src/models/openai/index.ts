import type OpenAI from 'openai';
import { efforts } from '../../core/run/settings';
import { lookUpMs, providerOver } from '../api';
import type { OfferedModel } from '../model';
import type { Access, Provider } from '../provider';
import { askResponses } from './responses';

/** OpenAI, through its Responses API. */
export const openai: Provider = {
  id: 'openai',
  name: 'OpenAI',
  vendor: 'OpenAI',
  usualModel: 'gpt-6.2-sol',
  key: { variables: ['OPENAI_API_KEY'], isRequired: true },
  address: { variable: 'OPENAI_BASE_URL' },
  async connect(access) {
    const { OPENAI_ORG_ID: organization, OPENAI_PROJECT_ID: project } = access.variables;
    const client = await openAiClient(
      { ...access, baseUrl: access.baseUrl ?? 'https://api.openai.com/v1' },
      { organization, project },
    );
    return providerOver({
      baseUrl: client.baseURL,
      isCustom: access.baseUrl !== undefined,
      notFoundHint: hintOnAddress(client),
      ask: (attempt) => askResponses(client, attempt),
      lookUp: (model) => client.models.retrieve(model, { timeout: lookUpMs }),
      list: async () =>
        (await listModels(client)).filter(
          ({ id }) => /^(gpt|o\d)/.test(id) && !/audio|image|realtime|tts|transcribe/.test(id),
        ),
    });
  },
};

/** Every option is named, so that OpenAI's own variables never reach another server. */
export async function openAiClient(
  { key, baseUrl }: Access,
  { organization, project }: Record<string, string | undefined> = {},
): Promise<OpenAI> {
  const sdk = await import('openai');
  return new sdk.OpenAI({
    apiKey: key ?? 'none',
    adminAPIKey: null,
    baseURL: baseUrl,
    organization: organization ?? null,
    project: project ?? null,
    maxRetries: 0,
    logLevel: 'off',
  });
}

export async function listModels(client: OpenAI): Promise<OfferedModel[]> {
  const { data } = await client.models.list({ timeout: lookUpMs });
  return data.map(({ id }) => ({ id, name: id, efforts: [...efforts] }));
}

export function hintOnAddress({ baseURL }: OpenAI): string | undefined {
  return new URL(baseURL).pathname === '/'
    ? 'Check the model. This kind of base URL usually ends in /v1.'
    : undefined;
}
