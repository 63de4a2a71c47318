import { formatUsd, type Usage, zeroTokens } from './cost';
import type { Launch } from './mode';

export interface Estimate {
  /** Null if a model has no known price. */
  usd: { low: number; high: number } | null;
  requests: { low: number; high: number };
}

const requestsPerBuild = 8;
const requestsPerJudgement = 2;

/**
 * A rough guess from the plan's shape and the size of the work. Its token counts are assumptions, not measurements.
 * `costOf` prices a usage for a role.
 */
export function estimate(
  calls: Launch['calls'],
  workCharacters: number,
  costOf: (role: string, usage: Usage) => number | null,
): Estimate {
  const work = workCharacters / 4;
  const build = {
    ...zeroTokens,
    output: 8000 + Math.min(work, 20_000),
    cacheWrite1h: 15_000 + work,
    cacheRead: requestsPerBuild * (30_000 + work),
  };
  const judgement = {
    ...zeroTokens,
    output: 4000,
    cacheWrite5m: 5000 + 2 * work,
    cacheRead: 5000 + 2 * work,
  };

  const sum = (each: (call: Launch['calls'][number]) => number) => ({
    low: calls.reduce((total, call) => total + call.few * each(call), 0),
    high: calls.reduce((total, call) => total + call.many * each(call), 0),
  });
  const usd = sum(({ role, builds }) => costOf(role, builds ? build : judgement) ?? NaN);
  return {
    usd: Number.isNaN(usd.high)
      ? null
      : { low: Math.max(1, Math.floor(usd.low)), high: Math.max(1, Math.ceil(usd.high * 1.5)) },
    requests: sum(({ builds }) => (builds ? requestsPerBuild : requestsPerJudgement)),
  };
}

export function describeEstimate({ usd, requests }: Estimate): string {
  return usd
    ? `${formatUsd(usd.low)} to ${formatUsd(usd.high)}`.replaceAll('.00', '')
    : `${requests.low} to ${requests.high} requests, at an unknown price`;
}
