import { inputTokens, type Price, priceUsage, type Usage } from '../core/run/cost';
import { type Estimate, estimate } from '../core/run/estimate';
import type { Launch } from '../core/run/mode';
import { modelFor, type RunSettings } from '../core/run/settings';
import { factsOf } from './catalogue';

type Prices = Readonly<Record<string, Price>>;

export function priceOf(model: string, own: Prices): Price | undefined {
  return own[model] ?? factsOf(model)?.price;
}

/** Null for a model with no known price: unknown is not free. */
export function costOf(model: string, usage: Usage, own: Prices): number | null {
  const long = model in own ? undefined : factsOf(model)?.long;
  const price = long && inputTokens(usage) > long.above ? long.price : priceOf(model, own);
  return price ? priceUsage(usage, price) : null;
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
