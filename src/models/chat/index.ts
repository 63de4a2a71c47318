import { providerOver } from '../api';
import { hintOnAddress, listModels, openAiClient } from '../openai';
import type { Provider } from '../provider';
import { askCompletions } from './completions';

/** Servers that speak Chat Completions. They differ only in their names, addresses and keys. */

function server(
  id: string,
  name: string,
  prefix: string,
  more: { local?: string; hosted?: string } = {},
): Provider {
  const { local, hosted } = more;
  return {
    id,
    name,
    key: { variables: [`${prefix}_API_KEY`], isRequired: hosted !== undefined },
    address: { variable: `${prefix}_BASE_URL`, local, isRequired: (local ?? hosted) === undefined },
    async connect(access) {
      const client = await openAiClient({ ...access, baseUrl: access.baseUrl ?? local ?? hosted });
      return providerOver({
        baseUrl: client.baseURL,
        isCustom: true,
        notFoundHint: hintOnAddress(client),
        ask: (attempt) => askCompletions(client, attempt),
        list: () => listModels(client),
        lookUp: () => listModels(client),
      });
    },
  };
}

export const chatServers = [
  server('llamacpp', 'llama.cpp', 'LLAMA', { local: 'http://127.0.0.1:8080/v1' }),
  server('lmstudio', 'LM Studio', 'LMSTUDIO', { local: 'http://127.0.0.1:1234/v1' }),
  server('vllm', 'vLLM', 'VLLM', { local: 'http://127.0.0.1:8000/v1' }),
  server('openrouter', 'OpenRouter', 'OPENROUTER', { hosted: 'https://openrouter.ai/api/v1' }),
  server('chat', 'Another Chat Completions server', 'CHAT'),
];
