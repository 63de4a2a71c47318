import * as z from 'zod';
import { command, filled, word } from '../plan/keys';
import { parseNumber } from '../plan/spellings';
import type { Measure } from './measure';

const fields = z.strictObject({
  run: command,
  against: command.optional(),
  target: z.union([z.number(), filled]).optional(),
  better: word(['lower', 'higher']).optional(),
  by: z.union([z.number(), filled]).default(0),
  value: word(['time', 'output']).default('time'),
  build: command.optional(),
});

/** The plan's key `measures`. `readMeasures` finds the mistakes that need more than a schema. */
export const measuresKey = z
  .record(filled.max(64), fields)
  .default({})
  .describe(
    'one `name: {run, against or target, better, by, value, build}` on each indented line below it, such as ' +
      '`parse: {run: node bench.js ours, against: node bench.js rival, better: lower, by: 10%}`',
  );

export function readMeasures(given: z.output<typeof measuresKey>): { measures: Measure[]; faults: string[] } {
  const faults: string[] = [];
  const measures = Object.entries(given).map(([name, { run, against, target, better, by, value, build }]) => {
    const fault = (message: string) => void faults.push(`The measure ${name} ${message}`);
    if ((against === undefined) === (target === undefined))
      fault('needs one bar. Give it either `against`, a command, or `target`, a number.');
    if (better === undefined && value === 'output') fault('needs `better: lower` or `better: higher`.');
    const bar = against ?? (target === undefined ? 0 : readTarget(target, value));
    if (bar === undefined)
      fault(
        value === 'time'
          ? 'needs a `target` with its unit, such as `250ms` or `2s`.'
          : 'needs a plain number as its `target`.',
      );
    const share = by === 0 ? 0 : Number(/^([\d.]+) ?%$/.exec(String(by))?.[1]) / 100;
    if (!(share >= 0)) fault(`cannot have \`by: ${by}\`. Write a percentage, such as \`by: 10%\`.`);
    if (share >= 1 && better !== 'higher')
      fault('cannot be lower by 100% or more. Twice as fast is `by: 50%`.');
    return { name, run, build: build ?? null, value, better: better ?? 'lower', bar: bar ?? 0, by: share };
  });
  return { measures, faults };
}

/** A time without its unit could be seconds or milliseconds. */
function readTarget(target: string | number, value: Measure['value']): number | undefined {
  if (value === 'output') return typeof target === 'number' ? target : parseNumber(target);
  const [, amount = '', unit = ''] =
    /^(.*?) ?(ms|milliseconds?|s|secs?|seconds?)$/i.exec(String(target)) ?? [];
  const number = parseNumber(amount);
  return number === undefined ? undefined : number * (/^m/i.test(unit) ? 1 : 1000);
}
