import type { Price } from '../core/run/cost';
import table from './catalogue.json';

/** Prices and sizes of hosted models. `npm run catalogue` writes the table. */

export interface ModelFacts {
  price: Price;
  /** The price of a request whose input has more tokens than `above`. */
  long?: { above: number; price: Price };
  context: number;
  maxOutput: number;
}

/** Dollars per million tokens: input, output, cache read, and cache write for five minutes and for an hour. */
type Rates = number[];
const rows: Partial<
  Record<string, { rates: Rates; context: number; maxOutput: number; long?: { above: number; rates: Rates } }>
> = table;

const toPrice = ([
  input = 0,
  output = 0,
  cacheRead = 0,
  cacheWrite5m = 0,
  cacheWrite1h = 0,
]: Rates): Price => ({ input, output, cacheRead, cacheWrite5m, cacheWrite1h });

export function factsOf(model: string): ModelFacts | undefined {
  const name = model.replace(/^(anthropic|vertex):/, '').replace(/^(claude.*)@(\d+)$/, '$1-$2');
  const row = Object.hasOwn(rows, name) ? rows[name] : undefined;
  return (
    row && {
      ...row,
      price: toPrice(row.rates),
      long: row.long && { above: row.long.above, price: toPrice(row.long.rates) },
    }
  );
}
