import { binomialDistribution, median, medianSorted } from 'simple-statistics';
import type { Interval, Measure, Measurement } from './measure';

/**
 * Decides a measure from samples. The interval is that of the median, from the sign test. That assumes nothing of the
 * noise but that the two sides of a sample ran in a random order, so a timing's long tail cannot fool it.
 */

/** The numbers of samples at which the question is asked. The last is the limit. */
export const looks = [12, 18, 27, 40, 60, 90];

/** The chance, over a whole run, that a build which is no better than the bar is found to meet it. */
const falseWinRate = 0.009;

/** One run of the build's command, and the rival's value beside it, or the target. */
export interface Sample {
  own: number;
  other: number;
}

/**
 * Each look is a chance to be lucky, and so is each merged build that is measured. The nth gets the share 1/(n(n+1)) of
 * the whole chance, which adds up to 1 however many there are. One more look is made when time runs out.
 */
function chancePerLook(attempt: number): number {
  return falseWinRate / (attempt * (attempt + 1)) / (looks.length + 1);
}

/** `attempt` counts from 1. */
export function assess(
  measure: Measure,
  samples: readonly Sample[],
  attempt: number,
): { verdict: Measurement['verdict']; interval: Interval } {
  const sign = measure.better === 'lower' ? 1 : -1;
  const pairs = samples.map(({ own, other }) => ({ own, bar: other - sign * measure.by * Math.abs(other) }));
  const bar = median(pairs.map((pair) => pair.bar));
  // Each value is scaled to the usual bar, which cancels what slowed down both sides of its sample.
  const canScale = pairs.every((pair) => pair.bar > 0 && pair.own >= 0);
  const values = pairs
    .map((pair) =>
      pair.bar === bar ? pair.own : canScale ? bar * (pair.own / pair.bar) : bar + (pair.own - pair.bar),
    )
    .sort((a, b) => a - b);

  const outliers = outliersAllowed(values.length, chancePerLook(attempt));
  const [low = bar, high = bar] = [values[outliers ?? 0], values.at(-1 - (outliers ?? 0))];
  const interval = { value: medianSorted(values), low, high, bar };
  if (outliers === undefined) return { verdict: 'cannot-tell', interval };

  // To equal a target is to reach it, and to equal a rival is not to beat it.
  const mayEqual = typeof measure.bar === 'number' || measure.by > 0;
  const meets = (value: number) => sign * (bar - value) > 0 || (mayEqual && value === bar);
  return { verdict: meets(low) !== meets(high) ? 'cannot-tell' : meets(low) ? 'met' : 'missed', interval };
}

/** How many of the values may lie beyond each end of the interval. `undefined` if there are too few for one. */
function outliersAllowed(count: number, chance: number): number | undefined {
  let tail = 0;
  const tooMany = (binomialDistribution(count, 0.5) ?? []).findIndex((share) => (tail += share) > chance);
  return tooMany > 0 ? tooMany - 1 : undefined;
}

/** Positive if the first is clearly further towards its bar than the second, negative if the second is, and else 0. */
export function compareIntervals({ better }: Measure, one: Interval, other: Interval): number {
  const share = (value: number, { bar }: Interval) => (value - bar) / (Math.abs(bar) || 1);
  const isBelow = (a: Interval, b: Interval) => Number(share(a.high, a) < share(b.low, b));
  return (isBelow(one, other) - isBelow(other, one)) * (better === 'lower' ? 1 : -1);
}
