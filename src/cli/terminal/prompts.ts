import * as clack from '@clack/prompts';
import { expect } from '../../core/errors';
import { oneLine, withoutControls } from '../../core/text/format';

/** Questions in a terminal. They are drawn on standard error, and no text in them can hold a terminal escape. */

/** Whether someone is there to watch. CI services often give a job a terminal that nobody looks at. */
export const isWatched = () => process.stderr.isTTY && process.env.TERM !== 'dumb' && !process.env.CI;

/** Whether someone is there to answer. A command whose result is piped away is a part of a script. */
export const canAsk = () => isWatched() && process.stdin.isTTY && process.stdout.isTTY;

/** The user pressed Ctrl+C or Escape, or the question was withdrawn. */
export class Dismissed extends Error {}

export interface Entry<T> {
  label: string;
  hint?: string;
  value: T;
}

const plain = (text: string) => withoutControls(oneLine(text));

function given<T>(answer: T | typeof clack.CANCEL_SYMBOL): T {
  if (clack.isCancel(answer)) throw new Dismissed();
  return answer;
}

export async function choose<T>(
  message: string,
  entries: readonly Entry<T>[],
  { initial, signal }: { initial?: T; signal?: AbortSignal } = {},
): Promise<T> {
  const options = entries.map(({ label, hint }, value) => ({
    value,
    label: plain(label),
    hint: hint && plain(hint),
  }));
  const initialValue = Math.max(
    0,
    entries.findIndex(({ value }) => value === initial),
  );
  const index = await clack.select({
    message: plain(message),
    options,
    initialValue,
    signal,
    output: process.stderr,
  });
  return expect(entries[given(index)], 'an entry').value;
}

interface Field {
  initial?: string;
  example?: string;
  /** Whether Enter starts a new line. Pressing it twice then ends the text. */
  multiline?: boolean;
  required?: boolean;
  signal?: AbortSignal;
}

export async function enter(
  message: string,
  { initial = '', example, multiline, required, signal }: Field = {},
): Promise<string> {
  const answer = await (multiline ? clack.multiline : clack.text)({
    message: plain(multiline ? `${message} (Enter twice to end)` : message),
    initialValue: withoutControls(initial),
    placeholder: example && plain(example),
    validate: (text) => (required && !text?.trim() ? 'This cannot be empty.' : undefined),
    signal,
    output: process.stderr,
  });
  return given(answer).trim();
}
