import { join } from 'node:path';
import { UserError } from '../../core/errors';
import type { Entry } from '../../core/run/entries';
import type { History } from '../../core/run/history';
import type { Mode } from '../../core/run/mode';
import { replaceFile, statOf } from '../../storage/files';
import { Copy } from '../../workspace/copy';
import { Repository } from '../../workspace/repository';
import { Inbox, type InboxMessage } from './inbox';
import { Journal } from './journal';
import { liveHolder, predatesBoot, takeLock } from '../../storage/lock';
import { nameOnDisk, type RunPaths } from './paths';

/** A run whose lock this process holds, so that it alone may write to it. */
export class HeldRun {
  readonly repository: Repository;
  readonly inbox: Inbox;
  onEntry: (entry: Entry) => void = () => undefined;
  private journal: Journal;
  private readonly copies = new Map<string, Copy>();

  private constructor(
    readonly paths: RunPaths,
    private readonly modes: readonly Mode[],
    readonly release: () => void,
    /** Whether the machine has restarted since the run was last held, so that files which were not flushed may be empty. */
    readonly afterRestart: boolean,
  ) {
    this.journal = new Journal(paths, modes);
    this.journal.catchUp();
    this.repository = new Repository(paths.repository);
    this.repository.clearLocks();
    this.inbox = new Inbox(paths.inbox);
    // Discards a request to stop that was meant for the process that had the run before.
    this.inbox.takeStop();
  }

  /** `undefined` if a live process holds the run. */
  static tryTake(paths: RunPaths, modes: readonly Mode[]): HeldRun | undefined {
    const afterRestart = predatesBoot(paths.locks);
    const release = takeLock(paths.locks);
    try {
      return release && new HeldRun(paths, modes, release, afterRestart);
    } catch (error) {
      release?.();
      throw error;
    }
  }

  static take(paths: RunPaths, modes: readonly Mode[]): HeldRun {
    const run = HeldRun.tryTake(paths, modes);
    if (run) return run;
    throw heldElsewhere(paths);
  }

  get history(): History {
    return this.journal.history;
  }

  copy(lane: string): Copy {
    const name = nameOnDisk(this.paths.copies, lane);
    const copy =
      this.copies.get(name) ??
      new Copy(this.repository, name, join(this.paths.copies, name), this.history.started.scope);
    this.copies.set(name, copy);
    return copy;
  }

  record(entry: Entry): void {
    this.journal.append(entry);
    this.onEntry(entry);
  }

  /** All of the journal but its first line. */
  entries(): Entry[] {
    return new Journal(this.paths, this.modes).catchUp();
  }

  dropConclusionsFrom(index: number): void {
    this.journal.dropConclusionsFrom(index);
  }

  /** Forgets what is only in memory. After a failed write, the rules may have concluded more than was stored. */
  reload(): void {
    this.journal = new Journal(this.paths, this.modes);
  }

  /** Records the answers, votes, notes, budgets and hosts that are waiting. */
  readInbox(): void {
    for (const message of this.inbox.readNew()) {
      const entry =
        this.history.rules.ended() && message.type !== 'answer' && message.type !== 'vote'
          ? undefined
          : this.entryFor(message, Date.now());
      if (entry) this.record(entry);
      if (entry?.type === 'answered') this.writePlanRevisions();
    }
  }

  /** The journal entry for a message, or `undefined` if it is already recorded or its decision is no longer open. */
  private entryFor(message: InboxMessage, at: number): Entry | undefined {
    const { rules, messages } = this.history;
    if (message.type === 'answer') {
      const { decision, choice } = message;
      if (!this.history.answerable().some(({ id, choices }) => id === decision && choices.includes(choice)))
        return undefined;
      return { type: 'answered', at, decision, choice, ...this.history.answer(message) };
    }
    if (message.type === 'vote')
      return this.history.ownVotes.has(message.digest) ? undefined : { ...message, type: 'voted', at };
    const { id } = message;
    if (messages.has(id)) return undefined;
    if (message.type === 'budget') return { type: 'budget-set', at, id, budget: message.budget };
    if (message.type === 'host') return { type: 'host-allowed', at, id, host: message.host };
    return { type: 'noted', at, id, ...rules.conclude(() => rules.note(message.lane, message.text)) };
  }

  /** The run's own copy of the plan is `plan-1.md`, and each change during the run adds the next number. */
  writePlanRevisions(): void {
    const { started, rules } = this.history;
    [started.start.planText, ...rules.planRevisions()].forEach((text, index) => {
      const path = join(this.paths.directory, `plan-${index + 1}.md`);
      if (!statOf(path)) replaceFile(path, text, `${path}.tmp`, 0o600);
    });
  }
}

export function heldElsewhere({ id, locks }: RunPaths): UserError {
  const pid = liveHolder(locks)?.pid;
  return new UserError(`The run ${id} is in use${pid ? ` by process ${pid}` : ''}. Stop it there first.`);
}

export async function holding<T>(run: HeldRun, work: (run: HeldRun) => Promise<T>): Promise<T> {
  try {
    return await work(run);
  } finally {
    run.release();
  }
}
