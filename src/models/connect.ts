import { UserError } from '../core/errors';
import type { ModelProvider } from './model';

/** Checks the user's key and endpoint, and only then loads the SDK. */
export async function connectAnthropic(apiKey: string, baseUrl: string | undefined): Promise<ModelProvider> {
  const malformed = whyMalformedKey(apiKey);
  if (malformed) throw new UserError(malformed);
  if (baseUrl !== undefined && !(/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) {
    throw new UserError(
      `The base URL "${baseUrl}" is not an http or https address. Correct it, or leave it empty.`,
    );
  }
  const { anthropicProvider } = await import('./anthropic');
  return anthropicProvider({ apiKey, baseUrl });
}

export function whyMalformedKey(apiKey: string): string | undefined {
  if (apiKey === '') return 'Enter an API key.';
  return /^[!-~]+$/.test(apiKey)
    ? undefined
    : 'The API key has spaces or other characters that no key has. Copy it again.';
}
