import type { Entry } from '../../core/run/entries';
import type { History } from '../../core/run/history';
import type { Mode } from '../../core/run/mode';
import { type Board, noActivity } from '../../core/view/board';
import { applierOf, isInterrupted, unresolvedIn } from '../delivery/unfinished-apply';
import { readActivity } from './activity';
import { Journal } from './journal';
import { liveHolder } from '../../storage/lock';
import type { RunPaths } from './paths';

/** Follows a run without taking its lock. When nothing is new, a `look` costs only a few file reads. */
export class Watcher {
  private readonly journal: Journal;
  private seen: { board: Board; outside: string } | undefined;

  constructor(
    readonly paths: RunPaths,
    modes: readonly Mode[],
  ) {
    this.journal = new Journal(paths, modes);
  }

  get history(): History {
    return this.journal.history;
  }

  /** The board as of the last look. It is the same object for as long as nothing changes. */
  get board(): Board {
    return this.seen?.board ?? this.look().board;
  }

  /** Gives the board as it is now, and the entries that are new since the last look. */
  look(): { board: Board; entries: Entry[] } {
    // The lock is read before the journal, so that a run that is seen as released has all of its entries.
    const held = liveHolder(this.paths.locks) !== undefined;
    const entries = this.journal.catchUp();
    const activity = held ? readActivity(this.paths.activity) : noActivity;
    const isPending = !held && applierOf(this).isPending();
    const unresolved = unresolvedIn(this);
    const outside = JSON.stringify([held, activity, isPending, unresolved]);
    if (entries.length > 0 || this.seen?.outside !== outside) {
      const interruptedApply = isPending && isInterrupted(this);
      const board = this.history.board(held, activity);
      const lastApply = board.lastApply && { ...board.lastApply, unresolved };
      this.seen = { board: { ...board, lastApply, interruptedApply }, outside };
    }
    return { board: this.seen.board, entries };
  }
}
