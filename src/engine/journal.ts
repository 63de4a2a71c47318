import * as z from 'zod';
import { type Entry, entry, journalFormat, started } from '../core/entries';
import { UserError } from '../core/errors';
import { History } from '../core/history';
import type { Mode } from '../core/mode';
import { JsonLines } from '../storage/json-lines';
import type { RunPaths } from './store';

/** A run's journal, and the history that it folds into. Any process may read it, and only the holder appends. */
export class Journal {
  private readonly file: JsonLines;
  private folded: History | undefined;

  constructor(
    readonly paths: RunPaths,
    private readonly modes: readonly Mode[],
  ) {
    this.file = new JsonLines(paths.journal);
  }

  get history(): History {
    if (!this.folded) this.catchUp();
    if (!this.folded)
      throw new UserError(`The run ${this.paths.id} has no journal. It may have been discarded.`);
    return this.folded;
  }

  /** Folds what was written since the last look, and returns it. */
  catchUp(): Entry[] {
    const entries = this.file.readNew((value) => {
      if (!this.folded) {
        this.folded = this.open(value);
        return [];
      }
      const parsed = entry.parse(value);
      this.folded.restore(parsed);
      return [parsed];
    });
    return entries.flat();
  }

  append(next: Entry): void {
    const { history } = this;
    this.file.append(next);
    history.add(next);
  }

  private open(firstLine: unknown): History {
    const header = z.object({ format: z.number(), mode: z.string() }).parse(firstLine);
    const mode = this.modes.find(({ id }) => id === header.mode);
    if (header.format > journalFormat || !mode) {
      throw new UserError(
        `The run ${this.paths.id} was made by a newer Gauntlet. Update Gauntlet to open it.`,
      );
    }
    return new History(this.paths.id, started.parse(firstLine), mode);
  }
}
