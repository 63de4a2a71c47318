import type { Board, RunState } from './board';
import { type Budget, formatUsd, Ledger } from './cost';
import type { Build, Entry, Started } from './entries';
import type { Mode, ModeRun, Notice } from './mode';
import type { RunSettings } from './settings';

/** A run's journal, folded. */
export class History {
  readonly rules: ModeRun;
  readonly ledger = new Ledger();
  readonly answered = new Map<string, string>();
  readonly notes = new Set<string>();
  settings: RunSettings;
  budget: Budget;
  pauseReason: string | null = null;
  /** The result of a run that has ended. */
  delivered: Build | null = null;
  appliedCommit: string | null = null;

  constructor(
    readonly id: string,
    readonly started: Started,
    mode: Mode,
  ) {
    this.rules = mode.open(started.plan, started.start);
    this.settings = started.settings;
    this.budget = started.budget;
  }

  /** Folds an entry that was read from the journal. */
  restore(entry: Entry): void {
    if ('events' in entry) for (const event of entry.events) this.rules.restore(event);
    this.add(entry);
  }

  /** Folds a new entry. The mode folded its events when it emitted them. */
  add(entry: Entry): void {
    switch (entry.type) {
      case 'launched':
        this.settings = entry.settings;
        this.budget = entry.budget;
        this.pauseReason = null;
        break;
      case 'step-finished':
        break;
      case 'answered':
        this.answered.set(entry.decision, entry.choice);
        break;
      case 'noted':
        this.notes.add(entry.id);
        break;
      case 'charged':
        this.ledger.add(entry.charge);
        break;
      case 'paused':
        this.pauseReason = entry.reason;
        break;
      case 'delivered':
        this.delivered = entry.build;
        break;
      case 'applied':
        this.appliedCommit = entry.commit;
        break;
    }
  }

  /** `held` says whether a live process holds the run. */
  board(held: boolean): Board {
    const drawn = this.rules.board();
    const state = this.state(held);
    const remarks = [
      ...drawn.remarks,
      { title: 'Left out of the result because of a conflict', entries: this.delivered?.leftOut ?? [] },
      { title: 'Placeholders for you to fill in', entries: this.delivered?.placeholders ?? [] },
      ...this.started.remarks,
    ];
    const idle = drawn.decisions.length > 0 ? 'It needs a decision.' : 'No process is working on it.';
    return {
      run: this.id,
      mode: this.started.mode,
      state,
      pauseReason: state === 'paused' ? (this.pauseReason ?? idle) : null,
      ...drawn,
      remarks: remarks.filter(({ entries }) => entries.length > 0),
      planPath: this.started.planPath,
      startedAt: this.started.at,
      applied: this.appliedCommit !== null,
      cost: this.ledger.summary(),
    };
  }

  progressLine({ lane, round, text }: Notice): string {
    if (lane === null) return text;
    if (round === null) return `${lane}: ${text}`;
    const total = this.ledger.summary().usd;
    const cost = formatUsd(this.ledger.usdOfRound(lane, round));
    return `${lane} round ${round}: ${text} (${cost}${total === null ? '' : `; run ${formatUsd(total)}`})`;
  }

  private state(held: boolean): RunState {
    if (this.rules.ended()) return 'ended';
    if (!held || this.pauseReason !== null) return 'paused';
    return this.rules.due().length === 0 && this.rules.decisions().length > 0 ? 'waiting' : 'running';
  }
}
