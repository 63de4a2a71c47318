import * as z from 'zod';
import { lookUpMs, providerOver } from '../api';
import { type Refusal, RefusalError } from '../failures';
import type { Provider } from '../provider';
import { askOllama, type ContextSizes } from './chat';

/**
 * Ollama, through its own API. Through those of other vendors it cuts a long prompt and drops pictures without a word, so
 * that a judge could vote on half of a side.
 */

const local = 'http://127.0.0.1:11434';
/** Older versions cannot be told to refuse a prompt that is too long. */
const oldest = { major: 0, minor: 13 };

export const ollama: Provider = {
  id: 'ollama',
  name: 'Ollama',
  key: { variables: ['OLLAMA_API_KEY'], isRequired: false },
  address: { variable: 'OLLAMA_HOST', local },
  async connect({ key, baseUrl: given }) {
    const { Ollama } = await import('ollama/browser');
    const baseUrl = (given ?? local).replace(/(\/v1)?\/*$/, '');
    const clientFor = (signal: AbortSignal, headers: Record<string, string> = {}) =>
      new Ollama({
        host: baseUrl,
        headers: { ...headers, ...(key && { authorization: `Bearer ${key}` }) },
        fetch: (url, options) => fetch(url, { ...options, signal }),
      });
    const sizes: ContextSizes = new Map();
    return providerOver({
      baseUrl,
      isCustom: false,
      notFoundHint: 'Check its name, or fetch it with `ollama pull`.',
      refusalIn,
      async ask(attempt) {
        const client = clientFor(attempt.signal, attempt.headers);
        const [major = 0, minor = 0] = (await client.version()).version.split('.').map(Number);
        if (major === oldest.major && minor > 0 && minor < oldest.minor) {
          const message = `Ollama before ${oldest.major}.${oldest.minor} cuts long prompts silently. Update it.`;
          throw new RefusalError({ status: 426, kind: '', message, retryAfterMs: null });
        }
        return askOllama(client, attempt, sizes);
      },
      lookUp: (model) => clientFor(AbortSignal.timeout(lookUpMs)).show({ model }),
      list: async () =>
        (await clientFor(AbortSignal.timeout(lookUpMs)).list()).models.map(({ name }) => ({
          id: name,
          name,
          efforts: [],
        })),
    });
  },
};

/** Whether a server that the user has given as another kind is really Ollama. */
export async function isOllama(baseUrl: string): Promise<boolean> {
  try {
    const answer = await fetch(new URL('/api/version', baseUrl), { signal: AbortSignal.timeout(3000) });
    return z.strictObject({ version: z.string() }).safeParse(await answer.json()).success;
  } catch {
    return false;
  }
}

function refusalIn(error: unknown): Refusal | undefined {
  if (error instanceof RefusalError) return error.refusal;
  const answered = z.object({ status_code: z.int(), message: z.string() }).safeParse(error).data;
  return (
    answered && { status: answered.status_code, kind: '', message: answered.message, retryAfterMs: null }
  );
}
