import type { Answer } from '../core/run/mode';
import type { Decision } from '../core/view/board';

/** Gives the answer to a decision, or nothing to put it off. `withdrawn` is aborted once no answer is needed. */
export type Ask = (decision: Decision, withdrawn: AbortSignal) => Promise<Answer | undefined>;

interface Options {
  open: () => Decision[];
  ask: Ask;
  record: (answer: Answer) => Promise<void>;
  onFailure: (error: unknown) => void;
}

/** Asks a running run's decisions, one at a time and each once. */
export class Answerer {
  private readonly asked = new Set<string>();
  private current: { id: string; withdrawn: AbortController; done: Promise<void> } | undefined;
  private closed = false;

  constructor(private readonly options: Options) {}

  /** Whether an answer may still come, so that the run should wait for it. */
  get isAsking(): boolean {
    return this.current !== undefined;
  }

  /** Call it whenever the open decisions may have changed. */
  update(): void {
    const open = this.options.open();
    if (this.current) {
      // It may have been answered in the editor.
      if (!open.some(({ id }) => id === this.current?.id)) this.current.withdrawn.abort();
      return;
    }
    const decision = open.find(({ id }) => !this.asked.has(id));
    if (!decision || this.closed) return;
    this.asked.add(decision.id);
    const withdrawn = new AbortController();
    const done = this.settle(decision, withdrawn.signal).finally(() => {
      this.current = undefined;
      this.update();
    });
    this.current = { id: decision.id, withdrawn, done };
  }

  async close(): Promise<void> {
    this.closed = true;
    this.current?.withdrawn.abort();
    await this.current?.done;
  }

  private async settle(decision: Decision, withdrawn: AbortSignal): Promise<void> {
    try {
      const answer = await this.options.ask(decision, withdrawn);
      if (answer) await this.options.record(answer);
    } catch (error) {
      if (!withdrawn.aborted) this.options.onFailure(error);
    }
  }
}
