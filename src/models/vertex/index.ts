import { UserError } from '../../core/errors';
import { askClaude, quietClient } from '../anthropic/messages';
import { providerOver } from '../api';
import type { Provider } from '../provider';

/** Claude on Google's Vertex AI. With no access token, the SDK uses the user's Google login. */
export const vertex: Provider = {
  id: 'vertex',
  name: 'Google Vertex AI',
  vendor: 'Anthropic',
  usualModel: 'claude-opus-5-5',
  key: { variables: ['CLOUDSDK_AUTH_ACCESS_TOKEN'], isRequired: false },
  address: { variable: 'ANTHROPIC_VERTEX_BASE_URL' },
  async connect({ key, baseUrl, variables }) {
    const projectId = variables.ANTHROPIC_VERTEX_PROJECT_ID ?? variables.GOOGLE_CLOUD_PROJECT;
    if (!projectId) throw new UserError('Vertex needs a project. Set ANTHROPIC_VERTEX_PROJECT_ID.');
    const [{ AnthropicVertex }, { OAuth2Client }] = await Promise.all([
      import('@anthropic-ai/vertex-sdk'),
      import('google-auth-library'),
    ]);
    // Only a client of our own keeps the SDK from searching for a login as well.
    const authClient =
      key === undefined ? undefined : new OAuth2Client({ credentials: { access_token: key } });
    const region = variables.CLOUD_ML_REGION ?? 'global';
    const client = new AnthropicVertex({ ...quietClient, baseURL: baseUrl, projectId, region, authClient });
    return providerOver({
      baseUrl: client.baseURL,
      isCustom: baseUrl !== undefined,
      ask: (attempt) => askClaude(client.messages, attempt),
    });
  },
};
