import { appendFileSync, closeSync, fstatSync, openSync, readSync, truncateSync } from 'node:fs';
import { UserError } from '../core/errors';
import { unlessMissing } from './files';

/**
 * An append-only file of one JSON value a line. A line counts once its line feed is written, so a write that was
 * cut short is invisible to readers, and the next append removes it.
 */
export class JsonLines {
  private offset = 0;
  private lines = 0;
  private torn = false;

  constructor(readonly path: string) {}

  /** The values that were added since the last read or append. */
  readNew<T>(parse: (value: unknown) => T): T[] {
    const bytes = this.readRest();
    const complete = bytes.lastIndexOf('\n') + 1;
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
    const line = Buffer.from(`${JSON.stringify(value)}\n`);
    if (this.torn) unlessMissing(() => truncateSync(this.path, this.offset));
    this.torn = true;
    appendFileSync(this.path, line, { mode: 0o600 });
    this.torn = false;
    this.offset += line.length;
    this.lines += 1;
  }

  private parseLine<T>(text: string, line: number, parse: (value: unknown) => T): T {
    try {
      return parse(JSON.parse(text));
    } catch (cause) {
      if (cause instanceof UserError) throw cause;
      throw new UserError(`Line ${line} of ${this.path} is damaged. The file was left as it is.`, { cause });
    }
  }

  private readRest(): Buffer {
    const file = unlessMissing(() => openSync(this.path, 'r'));
    if (file === undefined) return Buffer.alloc(0);
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - this.offset));
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, this.offset));
    } finally {
      closeSync(file);
    }
  }
}
