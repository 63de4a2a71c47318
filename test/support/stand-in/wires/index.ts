import { chat } from './chat';
import { bedrock, claudeCode, vertex } from './claude';
import { gemini } from './gemini';
import { ollama } from './ollama';
import { responses } from './responses';

/**
 * The other APIs that the stand-in speaks, each under a path of its own. A wire `read`s a request into the form of the
 * Messages API, so that one script serves all, and throws for what its API would refuse. It `write`s a reply as chunks.
 */
export const wires = [responses, chat, gemini, ollama, vertex, bedrock, claudeCode];

/** The variables that send every provider to the stand-in. */
export const variablesFor = (url, key) => ({
  ANTHROPIC_API_KEY: key,
  ANTHROPIC_BASE_URL: url,
  OPENAI_API_KEY: key,
  OPENAI_BASE_URL: `${url}/openai/v1`,
  GEMINI_API_KEY: key,
  GOOGLE_GEMINI_BASE_URL: `${url}/gemini`,
  CHAT_API_KEY: key,
  CHAT_BASE_URL: `${url}/chat/v1`,
  OLLAMA_API_KEY: key,
  OLLAMA_HOST: `${url}/ollama`,
  AWS_BEARER_TOKEN_BEDROCK: key,
  ANTHROPIC_BEDROCK_BASE_URL: `${url}/bedrock`,
  CLOUDSDK_AUTH_ACCESS_TOKEN: key,
  ANTHROPIC_VERTEX_BASE_URL: `${url}/vertex`,
  ANTHROPIC_VERTEX_PROJECT_ID: 'stand-in',
});
