import { insideRun } from '../core/run/files';
import type { Brief } from '../core/run/steps';
import { oneLine } from '../core/text/format';
import { type Root, textIn } from './root';
import type { Call } from './transcript';

/** Anything shorter stands in most files by chance. */
const shortestQuotation = 10;

/** The texts of the answer's quotations that are real. Line numbers and the breaking of lines do not matter. */
export function findQuotations(
  { form, attach }: Brief,
  answer: unknown,
  root: Root,
  { outputs }: Call,
): Set<string> {
  const logs = attach.filter((path) => insideRun(path) !== undefined);
  const found = (form.quotations?.(form.schema.parse(answer)) ?? []).filter(({ text, path }) => {
    const wanted = oneLine(text.replace(/^\d+\t/gm, ''));
    // Of the run's own files only the logs count. The others include the work as it was before.
    const inWork = path === null || insideRun(path) !== undefined ? [] : [path];
    const holds = (source = '') => oneLine(source).includes(wanted);
    // What a judge has had a command repeat is no evidence.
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
