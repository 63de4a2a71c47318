import { askClaude, quietClient } from '../anthropic/messages';
import { providerOver } from '../api';
import type { Provider } from '../provider';

/** Claude on Amazon Bedrock. With no key, the SDK uses the user's AWS login. */
export const bedrock: Provider = {
  id: 'bedrock',
  name: 'Amazon Bedrock',
  vendor: 'Anthropic',
  usualModel: 'global.anthropic.claude-opus-5-5',
  key: { variables: ['AWS_BEARER_TOKEN_BEDROCK'], isRequired: false },
  address: { variable: 'ANTHROPIC_BEDROCK_BASE_URL' },
  async connect({ key, baseUrl, variables }) {
    const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
    const awsRegion = variables.AWS_REGION ?? variables.AWS_DEFAULT_REGION;
    const client = new AnthropicBedrock({ ...quietClient, apiKey: key ?? null, baseURL: baseUrl, awsRegion });
    return providerOver({
      baseUrl: client.baseURL,
      isCustom: baseUrl !== undefined,
      ask: (attempt) => askClaude(client.messages, attempt),
    });
  },
};
