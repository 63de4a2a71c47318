import { randomBytes } from 'node:crypto';
import { turnFault } from '../rules';

export const newId = (prefix) => `${prefix}_${randomBytes(8).toString('hex')}`;
export const text = (words) => ({ type: 'text', text: words });
export const picture = (data) => ({
  type: 'image',
  source: { data: data.replace(/^data:image\/\w+;base64,/, '') },
});
export const argumentsOf = ({ input, json = JSON.stringify(input) }) => json;
export const bearer = (headers) => headers.authorization?.replace(/^Bearer /, '');
export const dataLine = (event) => `data: ${JSON.stringify(event)}\n\n`;

export function demand(condition, refusal) {
  if (!condition) throw new Error(refusal);
}

/** Joins `[role, ...blocks]` entries into the messages of the Messages API, and holds them to its rules for turns. */
export function toMessages(entries) {
  const messages = [];
  for (const [role, ...content] of entries) {
    if (messages.at(-1)?.role === role) messages.at(-1).content.push(...content);
    else messages.push({ role, content });
  }
  const fault = turnFault(messages);
  demand(!fault, fault);
  return messages;
}

/** Scripts read a result that is only text as a string. */
export function toolResult(id, parts) {
  const is_error = parts[0]?.text?.startsWith('Error:') ?? false;
  const isText = parts.every(({ type }) => type === 'text');
  return {
    type: 'tool_result',
    tool_use_id: id,
    is_error,
    content: isText ? parts.map((part) => part.text).join('\n') : parts,
  };
}

export const inputOf = (usage) =>
  usage.input_tokens + (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);

export const openAiError = ({ type = 'invalid_request_error', message = 'scripted', code = null }) => ({
  error: { message, type, code },
});

export function openAiModels(route) {
  if (route === 'GET /openai/v1/models')
    return { object: 'list', data: [{ id: 'gpt-6.2-sol' }, { id: 'tts-1' }] };
  return route.startsWith('GET /openai/v1/models/') ? { id: route.split('/').at(-1) } : undefined;
}
