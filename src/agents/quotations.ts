import { insideRun } from '../core/run/files';
import type { Brief } from '../core/run/steps';
import { oneLine } from '../core/text/format';
import { type Root, textIn } from './root';
import type { Call } from './transcript';

/** Anything shorter occurs in most files by chance. */
const shortestQuotation = 10;

/** The answer's quotations that really occur in a file, a log or a command's output. Line numbers and line breaks are ignored. */
export function findQuotations(
  { form, attach }: Brief,
  answer: unknown,
  root: Root,
  { outputs }: Call,
): Set<string> {
  const logs = attach.filter((path) => insideRun(path) !== undefined);
  const found = (form.quotations?.(form.schema.parse(answer)) ?? []).filter(({ text, path }) => {
    const wanted = oneLine(text.replace(/^\d+\t/gm, ''));
    // Of the run's own files only the logs count, because the others include earlier versions of the work.
    const inWork = path === null || insideRun(path) !== undefined ? [] : [path];
    const holds = (source = '') => oneLine(source).includes(wanted);
    // Output that only repeats the command, as with `echo`, is not evidence.
    const isEcho = (input: unknown) =>
      oneLine(JSON.stringify(input)).includes(JSON.stringify(wanted).slice(1, -1));
    return (
      wanted.length >= shortestQuotation &&
      ([...inWork, ...logs].some((file) => holds(textIn(root, file))) ||
        outputs.some((output) => holds(output.text) && !isEcho(output.input)))
    );
  });
  return new Set(found.map(({ text }) => text));
}
