import * as z from 'zod';

const tokens = z.number().nonnegative();

/** Tokens of one request, or dollars per million of them. */
export const tokenKinds = z.object({
  input: tokens,
  output: tokens,
  cacheRead: tokens,
  cacheWrite5m: tokens,
  cacheWrite1h: tokens,
});
export type Usage = z.infer<typeof tokenKinds>;
export type Price = z.infer<typeof tokenKinds>;

/** One request that the provider began to answer, and so charges for. */
export const charge = z.object({
  lane: z.string(),
  round: z.int(),
  role: z.string(),
  conversation: z.string(),
  /** Tells a step's agents apart when one had to be replaced. */
  attempt: z.int(),
  model: z.string(),
  usage: tokenKinds,
  usd: z.number().nullable(),
});
export type Charge = z.infer<typeof charge>;

export const budget = z.object({ usd: z.number().nullable(), requests: z.int().nullable() });
export type Budget = z.infer<typeof budget>;

export interface CostSummary {
  agentCalls: number;
  requests: number;
  /** Null once any request went to a model with no known price. */
  usd: number | null;
}

export function inputTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite5m + usage.cacheWrite1h;
}

export function priceUsage(usage: Usage, price: Price): number {
  return tokenKinds.keyof().options.reduce((sum, kind) => sum + usage[kind] * price[kind], 0) / 1e6;
}

export function formatUsd(usd: number | null): string {
  if (usd === null) return 'cost unknown';
  return usd > 0 && usd < 0.005 ? 'under $0.01' : `$${usd.toFixed(2)}`;
}

/** Adds up charges, for the run and for each round. */
export class Ledger {
  private readonly calls = new Set<string>();
  private readonly byConversation = new Map<string, number>();
  private readonly byRound = new Map<string, number>();
  private requests = 0;
  private knownUsd = 0;
  private complete = true;

  add({ lane, round, role, conversation, attempt, usd }: Charge): void {
    const roundKey = `${lane}/${round}`;
    this.calls.add(`${roundKey}/${role}/${attempt}`);
    this.byConversation.set(conversation, this.requestsOf(conversation) + 1);
    this.byRound.set(roundKey, (this.byRound.get(roundKey) ?? 0) + (usd ?? NaN));
    this.requests += 1;
    this.knownUsd += usd ?? 0;
    this.complete &&= usd !== null;
  }

  requestsOf(conversation: string): number {
    return this.byConversation.get(conversation) ?? 0;
  }

  usdOfRound(lane: string, round: number): number | null {
    const usd = this.byRound.get(`${lane}/${round}`) ?? 0;
    return Number.isNaN(usd) ? null : usd;
  }

  summary(): CostSummary {
    const usd = this.complete ? Math.round(this.knownUsd * 1e6) / 1e6 : null;
    return { agentCalls: this.calls.size, requests: this.requests, usd };
  }

  /** Why no further request may start, with `underWay` requests not yet charged. */
  exceeds(limits: Budget, underWay: number): string | undefined {
    if (limits.requests !== null && this.requests + underWay >= limits.requests) {
      return `The budget of ${limits.requests} requests is used up. Raise it to go on.`;
    }
    if (limits.usd !== null && this.knownUsd >= limits.usd) {
      return `The budget of ${formatUsd(limits.usd)} is used up. Raise it to go on.`;
    }
    return undefined;
  }
}
