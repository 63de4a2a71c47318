import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { newerRelease, UserError } from '../../core/errors';
import {
  entry,
  type Entry,
  journalFormat,
  originalFolder,
  started,
  type Started,
} from '../../core/run/entries';
import { History } from '../../core/run/history';
import type { Mode } from '../../core/run/mode';
import { pathInside, replaceFile } from '../../storage/files';
import { JsonLines } from '../../storage/json-lines';
import type { RunPaths } from './paths';

/** A run's journal, and the state that its entries add up to. Any process may read it, but only the one with the lock appends. */
export class Journal {
  private file: JsonLines;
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

  /** Applies the entries that were written since the last call, and returns them. */
  catchUp(): Entry[] {
    if (this.file.wasReplaced()) [this.file, this.folded] = [new JsonLines(this.paths.journal), undefined];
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
    // These need no flush. A charge that is lost in a crash is recovered from the agent's transcript.
    if (next.type !== 'charged' && next.type !== 'denied') this.file.flush();
  }

  /** Removes the results of steps from the entry with this index on. Charges and settings stay. */
  dropConclusionsFrom(index: number): void {
    const { journal } = this.paths;
    const [header, ...rest] = new JsonLines(journal).readNew((value) => value);
    const isConclusion = (value: unknown) => {
      const parsed = entry.parse(value);
      return 'events' in parsed || parsed.type === 'delivered' || parsed.type === 'paused';
    };
    const kept = [header, ...rest.filter((value, at) => at < index || !isConclusion(value))];
    copyFileSync(journal, `${journal}.lost`);
    replaceFile(journal, kept.map((value) => `${JSON.stringify(value)}\n`).join(''), `${journal}.tmp`, 0o600);
    this.catchUp();
  }

  private open(firstLine: unknown): History {
    const header = z.object({ format: z.number(), mode: z.string() }).parse(firstLine);
    const mode = this.modes.find(({ id }) => id === header.mode);
    if (header.format > journalFormat) throw newerRelease(`its journal has format ${header.format}`);
    if (!mode) throw newerRelease(`it has \`mode: ${header.mode}\``);
    return new History(this.paths.id, movedTo(this.paths.folder, started.parse(firstLine)), mode);
  }
}

/** Updates the paths in a run's first entry, in case the user's folder has been moved or renamed since. */
function movedTo(folder: string, given: Started): Started {
  const moved = (path: string) => {
    const inner = pathInside(originalFolder(given) ?? folder, path);
    return inner === undefined ? path : join(folder, inner);
  };
  const forbidden = [...new Set([...given.forbidden, ...given.forbidden.map(moved)])];
  return { ...given, planPath: moved(given.planPath), forbidden };
}
