import * as z from 'zod';
import { count } from '../text/format';
import { stepId } from './steps';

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

export const zeroTokens: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };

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

export interface Spending {
  requests: number;
  /** In and out. For a provider that reports none, an estimate. */
  tokens: number;
  /** Null once any request went to a model with no known price. */
  usd: number | null;
}

export interface CostSummary extends Spending {
  agentCalls: number;
  byRole: Record<string, Spending>;
  byLane: Record<string, Spending>;
}

export interface AgentCall extends Spending {
  step: string;
  conversation: string;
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

/** Dollars where the price is known, and otherwise requests and tokens. */
export function formatSpending({ usd, requests, tokens: used }: Spending = nothing()): string {
  return usd === null ? `${count(requests, 'request')}, ${formatTokens(used)}` : formatUsd(usd);
}

export function formatTokens(used: number): string {
  return `about ${new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 2 }).format(used)} tokens`;
}

const nothing = (): Spending => ({ requests: 0, tokens: 0, usd: 0 });

/** Adds up charges: for the run, and by role, lane, round, conversation and step. */
export class Ledger {
  /** By role, the models that have answered. */
  readonly models = new Map<string, Set<string>>();
  private readonly total = nothing();
  private readonly byRole = new Map<string, Spending>();
  private readonly byLane = new Map<string, Spending>();
  private readonly byRound = new Map<string, Spending>();
  private readonly byConversation = new Map<string, Spending>();
  private readonly byStep = new Map<string, AgentCall>();
  private readonly agents = new Set<string>();
  /** The cost of the requests with a known price. A budget in dollars is compared with this. */
  private knownUsd = 0;

  add(charged: Charge): void {
    const { lane, round, role, conversation, attempt, model, usage, usd } = charged;
    const step = stepId(charged);
    const accounts = [
      this.total,
      accountIn(this.byRole, role, nothing),
      accountIn(this.byLane, lane, nothing),
      accountIn(this.byRound, `${lane}/${round}`, nothing),
      accountIn(this.byConversation, conversation, nothing),
      accountIn(this.byStep, step, () => ({ step, conversation, ...nothing() })),
    ];
    for (const account of accounts) {
      account.requests += 1;
      account.tokens += inputTokens(usage) + usage.output;
      account.usd = account.usd === null || usd === null ? null : Math.round((account.usd + usd) * 1e9) / 1e9;
    }
    accountIn(this.models, role, () => new Set<string>()).add(model);
    this.agents.add(`${step}/${attempt}`);
    this.knownUsd += usd ?? 0;
  }

  requestsOf(conversation: string): number {
    return this.byConversation.get(conversation)?.requests ?? 0;
  }

  ofRound(lane: string, round: number): Spending {
    return this.byRound.get(`${lane}/${round}`) ?? nothing();
  }

  ofRun(): Spending {
    return { ...this.total };
  }

  /** Oldest first. */
  calls(): AgentCall[] {
    return [...this.byStep.values()];
  }

  summary(): CostSummary {
    const copy = (accounts: Map<string, Spending>) =>
      Object.fromEntries([...accounts].map(([name, spending]) => [name, { ...spending }]));
    return {
      agentCalls: this.agents.size,
      ...this.total,
      byRole: copy(this.byRole),
      byLane: copy(this.byLane),
    };
  }

  /** Why a new budget limit is refused, if it is below what has already been spent. */
  whyTooLow(unit: keyof Budget, limit: number | null): string | undefined {
    const spent = unit === 'usd' ? this.knownUsd : this.total.requests;
    if (limit === null || limit >= spent) return undefined;
    const words = unit === 'usd' ? formatUsd(spent) : count(spent, 'request');
    return `The run has already used ${words}. A budget is for the whole run, so give more than that.`;
  }

  /** Why no further request may start, with `underWay` requests not yet charged. */
  exceeds(limits: Budget, underWay: number): string | undefined {
    if (limits.requests !== null && this.total.requests + underWay >= limits.requests) {
      return `The budget of ${count(limits.requests, 'request')} is used up. Raise it to go on.`;
    }
    if (limits.usd !== null && this.knownUsd >= limits.usd) {
      return `The budget of ${formatUsd(limits.usd)} is used up. Raise it to go on.`;
    }
    return undefined;
  }
}

/** Whether a run's reason to pause is one that `Ledger.exceeds` gave. */
export function isBudgetReason(reason: string | null): boolean {
  return reason?.startsWith('The budget of ') ?? false;
}

function accountIn<Account>(accounts: Map<string, Account>, name: string, open: () => Account): Account {
  const account = accounts.get(name) ?? open();
  accounts.set(name, account);
  return account;
}
