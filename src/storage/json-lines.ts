import { appendFileSync, closeSync, fstatSync, openSync, readSync, truncateSync } from 'node:fs';
import * as z from 'zod';
import { newerRelease, UserError } from '../core/errors';
import { flush, statOf, unlessMissing } from './files';

/**
 * An append-only file of one JSON value a line. A line counts once its line feed is written, so a write that was
 * cut short is invisible to readers, and the next append removes it. A power cut can also leave zero bytes in place of
 * what was not yet flushed, with whole lines after them. The file ends where those begin.
 */
export class JsonLines {
  private offset = 0;
  private lines = 0;
  private torn = false;
  private inode: number | undefined;

  constructor(readonly path: string) {}

  /** The values that were added since the last read or append. */
  readNew<T>(parse: (value: unknown) => T): T[] {
    const bytes = this.readRest();
    const hole = bytes.indexOf(0);
    const complete = bytes.subarray(0, hole === -1 ? undefined : hole).lastIndexOf('\n') + 1;
    const values = bytes
      .toString('utf8', 0, complete)
      .split('\n')
      .slice(0, -1)
      .map((text, index) => this.parseLine(text, this.lines + index + 1, parse));
    this.offset += complete;
    this.lines += values.length;
    this.torn = complete < bytes.length;
    return values;
  }

  /** Only for the file's one writer, who must have read it to its end. */
  append(value: unknown): void {
    const line = `${JSON.stringify(value)}\n`;
    if (this.torn) this.cutOff();
    this.torn = true;
    appendFileSync(this.path, line, { mode: 0o600 });
    this.torn = false;
    this.offset += Buffer.byteLength(line);
    this.lines += 1;
  }

  flush(): void {
    flush(this.path);
  }

  /** Whether another file has taken the place of the one that was read so far. */
  wasReplaced(): boolean {
    return this.inode !== undefined && (statOf(this.path)?.ino ?? this.inode) !== this.inode;
  }

  /** Truncates the file after its last valid line. Any whole lines that are cut off are saved in a `.lost` file. */
  private cutOff(): void {
    const rest = this.readRest();
    if (rest.includes('\n')) appendFileSync(`${this.path}.lost`, rest, { mode: 0o600 });
    unlessMissing(() => truncateSync(this.path, this.offset));
  }

  private parseLine<T>(text: string, line: number, parse: (value: unknown) => T): T {
    try {
      return parse(JSON.parse(text));
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      if (cause instanceof z.ZodError && cause.issues.every(isUnknownWord))
        throw newerRelease(`line ${line} of ${this.path} has an entry that this one does not know`);
      throw new UserError(`Line ${line} of ${this.path} is damaged. The file was left as it is.`, { cause });
    }
  }

  private readRest(): Buffer {
    const file = unlessMissing(() => openSync(this.path, 'r'));
    if (file === undefined) return Buffer.alloc(0);
    try {
      const { size, ino } = fstatSync(file);
      this.inode ??= ino;
      const bytes = Buffer.allocUnsafe(Math.max(0, size - this.offset));
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, this.offset));
    } finally {
      closeSync(file);
    }
  }
}

/** An unknown entry type or enum value suggests a newer release, since damage would not produce well-formed JSON. */
function isUnknownWord(issue: z.core.$ZodIssue): boolean {
  return issue.code === 'invalid_value' || (issue.code === 'invalid_union' && 'discriminator' in issue);
}
