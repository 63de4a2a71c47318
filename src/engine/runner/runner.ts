import { setMaxListeners } from 'node:events';
import { type McpServer, McpServers } from '../../agents/mcp-servers';
import { Requester } from '../../agents/requester';
import { type StuckCheck, StuckChecksError } from '../../core/checks/stuck';
import { messageOf, UserError } from '../../core/errors';
import type { Budget } from '../../core/run/cost';
import { forMode, type RunSettings } from '../../core/run/settings';
import { type Step, stepId } from '../../core/run/steps';
import type { Board } from '../../core/view/board';
import { Camera } from '../../evidence/browser/camera';
import type { CommandRunner } from '../../exec/command-runner';
import type { ModelProvider } from '../../models/model';
import { explainFullDisk } from '../../storage/disk';
import { deliverIfEnded } from '../delivery/build';
import { commandRunnerFor, commandScopeOf } from '../steps/context';
import { execute, type StepOutcome } from '../steps/execute';
import { ActivityFile } from '../store/activity';
import type { HeldRun } from '../store/held-run';
import { recover } from '../store/recovery';
import { removeFinishedCopies } from '../store/trash';
import { requireUsableBudget } from './actions';

export interface RunnerOptions {
  provider: ModelProvider;
  /** These replace the run's own from now on. */
  settings?: RunSettings;
  budget?: Partial<Budget>;
  /** The user's servers for builders, by name. The journal stores only the names. */
  mcpServers?: Record<string, McpServer> | undefined;
  /** Whether to keep the run's lock and wait, when nothing can go on until the user answers a decision. */
  waitForAnswers: boolean | (() => boolean);
  /** For what is worth telling but not storing, such as a wait for the API. */
  onNotice?: (text: string) => void;
  firstRetryDelayMs?: number;
}

/** Why a runner stopped before the run had ended. */
export interface Halt {
  cause: 'stopped' | 'needs-user' | 'failure';
  reason: string;
  /** The checks that cannot run, if that is the reason. */
  checks?: StuckCheck[];
}

const triesPerStep = 3;
const inboxPollMs = 250;

/** Starts every due step, and journals each result, until the run ends or cannot go on. */
export class Runner {
  private readonly running = new Map<string, Promise<void>>();
  private readonly halted = new AbortController();
  private readonly stopped = new AbortController();
  private readonly requester: Requester;
  private readonly activity: ActivityFile;
  private readonly commandRunner: CommandRunner | undefined;
  private readonly camera: Camera;
  private readonly mcpServers: McpServers;
  private halt: Halt | undefined;
  /** Set after a failed write. The state in memory may then be ahead of the journal, so nothing more is recorded from it. */
  private unsound = false;
  private wake: () => void = () => undefined;

  constructor(
    private readonly run: HeldRun,
    private readonly options: RunnerOptions,
  ) {
    setMaxListeners(0, this.halted.signal, this.stopped.signal);
    this.activity = new ActivityFile(run.paths.activity);
    this.commandRunner = commandRunnerFor(
      run.paths,
      commandScopeOf(run.history),
      this.stopped.signal,
      () => run.history.hosts,
    );
    this.camera = new Camera(() => run.history.settings.browser, this.stopped.signal);
    this.mcpServers = new McpServers(options.mcpServers ?? {}, this.stopped.signal);
    this.requester = new Requester({
      provider: options.provider,
      mayStart: (underWay) => this.withinBudget(underWay),
      halted: this.halted.signal,
      stopped: this.stopped.signal,
      onWait: (text, untilTime) => {
        this.activity.wait(text, untilTime);
        options.onNotice?.(text);
      },
      onNotice: options.onNotice,
      firstDelayMs: options.firstRetryDelayMs,
    });
  }

  /** Runs until the run ends or pauses, releases its lock, and returns its state at that moment. */
  async drive(): Promise<{ board: Board; halt: Halt | undefined }> {
    const poll = setInterval(() => {
      this.activity.publish();
      this.wake();
    }, inboxPollMs);
    try {
      await recover(this.run);
      this.launch();
      while (this.tick()) await new Promise<void>((resolve) => (this.wake = resolve));
      await this.windUp();
      return { board: this.run.history.board(true), halt: this.halt };
    } finally {
      clearInterval(poll);
      await Promise.allSettled([this.commandRunner?.close(), this.camera.close(), this.mcpServers.close()]);
      this.run.release();
    }
  }

  /** Pauses at once. Replies that are still streaming are lost; all else is kept. */
  stop(reason = 'You stopped the run.'): void {
    this.haltFor({ cause: 'stopped', reason });
    this.stopped.abort();
  }

  private launch(): void {
    const { history } = this.run;
    this.activity.publish();
    if (history.rules.ended()) return;
    const settings = forMode(this.options.settings ?? history.settings, history.mode.roles);
    const { usd = history.budget.usd, requests = history.budget.requests } = this.options.budget ?? {};
    requireUsableBudget(history, { usd, requests }, settings);
    this.storing(() => {
      const conclusions = history.rules.conclude(() => undefined);
      this.run.record({
        type: 'launched',
        at: Date.now(),
        settings,
        budget: { usd, requests },
        ...(this.mcpServers.names.length > 0 && { mcpServers: this.mcpServers.names }),
        ...conclusions,
      });
      this.run.writePlanRevisions();
    });
  }

  /** Says whether there is still something to wait for. */
  private tick(): boolean {
    const { rules, settings } = this.run.history;
    this.storing(() => {
      if (this.run.inbox.takeStop()) this.stop();
      this.run.readInbox();
    });
    if (rules.ended()) {
      this.halted.abort();
      this.stopped.abort();
    }
    if (this.halted.signal.aborted) return this.running.size > 0;

    const waiting = rules.due().filter((step) => !this.running.has(stepId(step)));
    for (const step of waiting.slice(0, Math.max(0, settings.concurrency - this.running.size))) {
      const finished = this.perform(step).finally(() => {
        this.running.delete(stepId(step));
        this.activity.set(step.lane, undefined);
        this.wake();
      });
      this.running.set(stepId(step), finished);
    }
    const { waitForAnswers } = this.options;
    return this.running.size > 0 || (typeof waitForAnswers === 'boolean' ? waitForAnswers : waitForAnswers());
  }

  private async perform(step: Step): Promise<void> {
    const outcome = await this.attempt(step);
    const { rules } = this.run.history;
    if (outcome.kind === 'failed') this.haltFor({ cause: 'needs-user', reason: outcome.reason });
    if (outcome.kind !== 'done' || rules.ended()) return;
    this.storing(() => {
      this.run.record({
        type: 'step-finished',
        at: Date.now(),
        step: stepId(step),
        ...rules.conclude(outcome.conclude),
      });
      this.run.writePlanRevisions();
      removeFinishedCopies(this.run);
    });
  }

  private async attempt(step: Step): Promise<StepOutcome> {
    for (let tries = 1; ; tries++) {
      try {
        const onActivity = (text: string) => this.activity.set(step.lane, text);
        const { run, requester, commandRunner, camera, mcpServers, stopped } = this;
        return await execute(
          { run, requester, commandRunner, camera, mcpServers, stopped: stopped.signal, onActivity },
          step,
        );
      } catch (error) {
        if (this.stopped.signal.aborted) return { kind: 'halted' };
        const halt = this.haltOn(error, `The step ${stepId(step)} failed ${triesPerStep} times`);
        if (halt.cause !== 'failure' || tries === triesPerStep) this.haltFor(halt);
        if (this.halted.signal.aborted) return { kind: 'halted' };
      }
    }
  }

  private storing(write: () => void): void {
    if (this.unsound) return;
    try {
      write();
    } catch (error) {
      this.unsound = true;
      this.haltFor(this.haltOn(error, 'The journal could not be written'));
    }
  }

  private withinBudget(underWay: number): boolean {
    const { ledger, budget } = this.run.history;
    const reason = ledger.exceeds(budget, underWay);
    if (reason !== undefined) this.haltFor({ cause: 'needs-user', reason });
    return reason === undefined;
  }

  /** Requests that are under way have been paid for, so they may finish. */
  private haltFor(halt: Halt): void {
    this.halt ??= halt;
    this.halted.abort();
    this.wake();
  }

  private async windUp(): Promise<void> {
    if (this.unsound) this.run.reload();
    if (this.run.history.rules.ended()) {
      this.halt = undefined;
      await deliverIfEnded(this.run);
    } else if (this.halt) {
      const { reason, checks } = this.halt;
      const paused = { type: 'paused', at: Date.now(), reason, checks } as const;
      try {
        this.run.record(paused);
      } catch {
        // On a full disk the reason cannot be stored, but the returned board can still show it.
        this.run.history.add(paused);
      }
    }
  }

  private haltOn(error: unknown, what: string): Halt {
    const cause = explainFullDisk(error, this.run.paths.directory);
    if (!(cause instanceof UserError)) return { cause: 'failure', reason: `${what}: ${messageOf(error)}` };
    const checks = cause instanceof StuckChecksError ? cause.checks : undefined;
    return { cause: 'needs-user', reason: cause.message, checks };
  }
}
