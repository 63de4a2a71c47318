import * as z from 'zod';
import { efforts } from '../../core/run/settings';
import { lookUpMs, providerOver } from '../api';
import { parseArguments } from '../blocks';
import type { Refusal } from '../failures';
import type { OfferedModel } from '../model';
import type { Provider } from '../provider';
import { askGemini } from './contents';

/** Google's Gemini API. */
export const gemini: Provider = {
  id: 'gemini',
  name: 'Google Gemini',
  vendor: 'Google',
  usualModel: 'gemini-4-argon',
  key: { variables: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'], isRequired: true },
  address: { variable: 'GOOGLE_GEMINI_BASE_URL' },
  async connect({ key, baseUrl: custom }) {
    const sdk = await import('@google/genai');
    const baseUrl = custom ?? 'https://generativelanguage.googleapis.com';
    const { models } = new sdk.GoogleGenAI({ vertexai: false, apiKey: key, httpOptions: { baseUrl } });
    const config = { httpOptions: { timeout: lookUpMs } };
    return providerOver({
      baseUrl,
      isCustom: custom !== undefined,
      notFoundHint: /\/v1\w*\/?$/.test(baseUrl)
        ? 'Take the version off the end of the base URL: Gauntlet adds it.'
        : undefined,
      refusalIn,
      ask: (attempt) => askGemini(sdk, models, attempt),
      lookUp: (model) => models.get({ model, config }),
      async list() {
        const offered: OfferedModel[] = [];
        for await (const { name = '', displayName, supportedActions } of await models.list({ config }))
          if (supportedActions?.includes('generateContent'))
            offered.push({
              id: name.replace(/^models\//, ''),
              name: displayName ?? name,
              efforts: efforts.slice(0, 3),
            });
        return offered;
      },
    });
  },
};

const errorBody = z.object({ error: z.object({ message: z.string(), details: z.unknown().optional() }) });

/** The SDK's error has a status, and the server's JSON as its message. */
function refusalIn(error: unknown): Refusal | undefined {
  const { status, message } = z.object({ status: z.int(), message: z.string() }).safeParse(error).data ?? {};
  if (message === undefined) return undefined;
  const body = errorBody.safeParse(parseArguments(message.replace(/^[^{]*/, ''))).data?.error;
  const details = JSON.stringify(body?.details ?? '');
  const wait = /"retryDelay":"([\d.]+)s"/.exec(details)?.[1];
  return {
    status,
    kind: details,
    message: body?.message ?? message,
    retryAfterMs: wait === undefined ? null : Number(wait) * 1000,
  };
}
