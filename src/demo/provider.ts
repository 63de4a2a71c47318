import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { zeroTokens } from '../core/run/cost';
import { defaultSettings, type RunSettings, scriptedModel } from '../core/run/settings';
import type { ModelProvider } from '../models/model';
import { scriptedCalls } from './script';

export const demoSettings: RunSettings = {
  ...defaultSettings,
  default: { ...defaultSettings.default, model: scriptedModel },
  prices: { [scriptedModel]: zeroTokens },
};

/** Stands where a model would, and is slow enough to watch. The rest of the engine is the real one. */
export function scriptedProvider(replyMs = 2200): ModelProvider {
  return {
    list: () => Promise.resolve([]),
    check: () => Promise.resolve(undefined),
    async send(request, signal) {
      await sleep(replyMs, undefined, { signal }).catch(() => undefined);
      if (signal.aborted)
        return { kind: 'failure', cause: 'aborted', message: 'Stopped.', retryAfterMs: null, usage: null };
      const content = scriptedCalls(request).map(
        (call) => ({ type: 'tool_use', id: randomUUID(), ...call }) as const,
      );
      return { kind: 'reply', content, stop: 'finished', explanation: null, usage: zeroTokens };
    },
  };
}
