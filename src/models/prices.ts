import { inputTokens, type Price, priceUsage, type Usage } from '../core/run/cost';
import { type Estimate, estimate } from '../core/run/estimate';
import type { Launch } from '../core/run/mode';
import { modelFor, type RunSettings } from '../core/run/settings';

type Prices = Readonly<Record<string, Price>>;

/** Dollars per million tokens. */
const listPrices: Prices = {
  'claude-fable-5-2': { input: 8, output: 40, cacheWrite5m: 10, cacheWrite1h: 16, cacheRead: 0.2 },
  'claude-opus-5-5': { input: 4, output: 20, cacheWrite5m: 5, cacheWrite1h: 8, cacheRead: 0.2 },
  'claude-sonnet-5-5': { input: 2, output: 10, cacheWrite5m: 2.5, cacheWrite1h: 4, cacheRead: 0.1 },
  'claude-haiku-5-5': { input: 0.1, output: 0.5, cacheWrite5m: 0.125, cacheWrite1h: 0.2, cacheRead: 0.01 },
};

const longInputSurcharges: Readonly<Record<string, { above: number; factor: number }>> = {
  'claude-haiku-5-5': { above: 100_000, factor: 5 },
};

export function priceOf(model: string, own: Prices): Price | undefined {
  return own[model] ?? listPrices[model];
}

/** Null for a model with no known price: unknown is not free. */
export function costOf(model: string, usage: Usage, own: Prices): number | null {
  const price = priceOf(model, own);
  if (!price) return null;
  const surcharge = model in own ? undefined : longInputSurcharges[model];
  return (
    priceUsage(usage, price) * (surcharge && inputTokens(usage) > surcharge.above ? surcharge.factor : 1)
  );
}

/** What these calls would cost with the models of these settings. */
export function estimateWith(
  settings: RunSettings,
  calls: Launch['calls'],
  workCharacters: number,
): Estimate {
  return estimate(calls, workCharacters, (role, usage) =>
    costOf(modelFor(settings, role).model, usage, settings.prices),
  );
}
