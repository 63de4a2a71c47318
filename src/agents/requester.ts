import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure, Message, ModelProvider, ModelRequest, Reply } from '../models/model';

export interface RequesterOptions {
  provider: ModelProvider;
  /** Asked before every request, with the number of others that are under way and not yet charged. */
  mayStart: (underWay: number) => boolean;
  /** No new request starts after this. */
  halted: AbortSignal;
  /** Like `halted`, but it also aborts the requests that are under way. */
  stopped: AbortSignal;
  onWait: (message: string, untilTime: number) => void;
  onNotice?: ((text: string) => void) | undefined;
  firstDelayMs?: number;
}

const triesAtStart = 3;
/** With the delays below, this outlasts an outage of a quarter of an hour. */
const triesOnceStarted = 20;
const longestDelayMs = 60_000;
const longestRetryAfterMs = 3_600_000;

/** Sends the requests of all of a run's agents. When one of them meets trouble, they all wait. */
export class Requester {
  private notBefore = 0;
  private underWay = 0;
  private reached = false;

  constructor(private readonly options: RequesterOptions) {}

  /**
   * Retries temporary failures. `store` gets every outcome that may have been charged for, before the request stops
   * counting as under way. Returns `undefined` if the run is halting.
   */
  async send(
    request: ModelRequest,
    store: (outcome: Reply | Failure) => void,
  ): Promise<Reply | Failure | undefined> {
    const { provider, mayStart, halted, stopped } = this.options;
    for (let tries = 1; ; tries++) {
      while (Date.now() < this.notBefore && !halted.aborted) {
        await sleep(this.notBefore - Date.now(), undefined, { signal: halted }).catch(() => undefined);
      }
      if (halted.aborted || !mayStart(this.underWay)) return undefined;

      this.underWay += 1;
      const outcome = await provider.send(request, stopped, this.options.onNotice);
      try {
        store(outcome);
      } finally {
        this.underWay -= 1;
      }
      this.reached ||= outcome.kind === 'reply' || outcome.cause === 'busy';
      if (outcome.kind === 'reply' || outcome.cause === 'fatal' || outcome.cause === 'history')
        return outcome;
      if (outcome.cause === 'aborted') return undefined;
      if (tries >= (this.reached ? triesOnceStarted : triesAtStart)) {
        return { ...outcome, cause: 'fatal', message: `${outcome.message} (tried ${tries} times)` };
      }
      this.backOff(outcome, tries);
    }
  }

  /** Ends whatever the provider keeps running for this conversation. */
  release(messages: readonly Message[]): void {
    this.options.provider.release?.(messages);
  }

  private backOff({ message, retryAfterMs }: Failure, tries: number): void {
    const doubling = Math.min((this.options.firstDelayMs ?? 1000) * 2 ** (tries - 1), longestDelayMs);
    const delay = Math.min(retryAfterMs ?? doubling, longestRetryAfterMs);
    const alreadyWaiting = this.notBefore - Date.now() > delay / 2;
    this.notBefore = Math.max(this.notBefore, Date.now() + delay);
    if (!alreadyWaiting)
      this.options.onWait(`All agents wait ${Math.ceil(delay / 1000)} s. ${message}`, this.notBefore);
  }
}
