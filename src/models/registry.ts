import { anthropic } from './anthropic';
import { bedrock } from './bedrock';
import { chatServers } from './chat';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { gemini } from './gemini';
import { geminiCli } from './gemini-cli';
import { ollama } from './ollama';
import { openai } from './openai';
import { opencode } from './opencode';
import type { Provider } from './provider';
import { vertex } from './vertex';

/** Every provider but VS Code's, which only the editor can add. First use prefers them in this order. */
export const providers: readonly Provider[] = [
  anthropic,
  claudeCode,
  codex,
  openai,
  gemini,
  geminiCli,
  opencode,
  bedrock,
  vertex,
  ollama,
  ...chatServers,
];

/** Splits `provider:id`. A name with no provider is Anthropic's, and an agent's name alone is its own choice of model. */
export function parseModel(name: string, among = providers): { provider: Provider; id: string } {
  const [prefix = '', ...rest] = name.split(':');
  const provider = among.find(({ id, program }) => id === prefix && (rest.length > 0 || program));
  if (!provider) return { provider: anthropic, id: name };
  return { provider, id: rest.join(':') || (provider.usualModel ?? '') };
}

/** The shortest name that `parseModel` reads back. */
export function nameModel(provider: Provider, id: string): string {
  if (provider.program && id === provider.usualModel) return provider.id;
  return provider === anthropic ? id : `${provider.id}:${id}`;
}
