import * as z from 'zod';

/** A measure is a bar that code decides: a command's time or output, against a target or a rival. Stored runs depend on these shapes. */

export const measure = z.object({
  name: z.string(),
  run: z.string(),
  /** Runs first, and is not timed. */
  build: z.string().nullable(),
  value: z.enum(['time', 'output']),
  better: z.enum(['lower', 'higher']),
  /** A rival's command, or a target. A time is in milliseconds. */
  bar: z.union([z.string(), z.number()]),
  /** The share of the bar by which the build must be better: 0.1 for 10%. */
  by: z.number(),
});
export type Measure = z.infer<typeof measure>;

/** The build's median with its confidence interval, and the value that it had to reach. */
const interval = z.object({ value: z.number(), low: z.number(), high: z.number(), bar: z.number() });
export type Interval = z.infer<typeof interval>;

export const measurement = z.object({
  name: z.string(),
  verdict: z.enum(['met', 'missed', 'cannot-tell', 'failed']),
  /** Null if the command failed. */
  interval: interval.nullable(),
  samples: z.int(),
  log: z.string(),
  /** Why it failed. */
  excerpt: z.string(),
});
export type Measurement = z.infer<typeof measurement>;

export const verdictWords: Record<Measurement['verdict'], string> = {
  met: 'met',
  missed: 'missed',
  'cannot-tell': 'cannot tell',
  failed: 'failed',
};

/** The name in an item's `(measure: name)`. */
export function measureNamedIn(text: string): string | undefined {
  return /\(\s*measure\s*:\s*`?([^()`]*?)`?\s*\)/i.exec(text)?.[1];
}

export function formatValue({ value: kind }: Pick<Measure, 'value'>, value: number): string {
  const digits = Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString('en', digits)}${kind === 'time' ? ' ms' : ''}`;
}

/** Such as "met: 41 ms (40 ms to 43 ms), bar 90 ms". */
export function describeMeasurement(
  of: Pick<Measure, 'value'>,
  { verdict, interval: found }: Pick<Measurement, 'verdict' | 'interval'>,
): string {
  if (!found) return verdictWords[verdict];
  const [value, low, high, bar] = [found.value, found.low, found.high, found.bar].map((n) =>
    formatValue(of, n),
  );
  return `${verdictWords[verdict]}: ${value ?? ''}${low === high ? '' : ` (${low ?? ''} to ${high ?? ''})`}, bar ${bar ?? ''}`;
}

/** What a measure asks, as a sentence. A rival's command can name a reference that is hidden, so that may be left out. */
export function describeMeasure(given: Measure, namesRival = true): string {
  const { run, build, value, better, bar, by } = given;
  const subject = value === 'time' ? `The time of \`${run}\`` : `The last number that \`${run}\` prints`;
  const rival =
    typeof bar === 'number' ? formatValue(given, bar) : namesRival ? `that of \`${bar}\`` : "the rival's";
  const demand =
    by > 0
      ? `at least ${Number((by * 100).toPrecision(6))}% ${better} than ${rival}`
      : typeof bar === 'number'
        ? `${rival} or ${better}`
        : `${better} than ${rival}`;
  return `${subject}${build === null ? '' : `, after \`${build}\`,`} is ${demand}.`;
}

/** The last number in a command's output, which may have commas between its thousands. */
export function lastNumberIn(output: string): number | undefined {
  const numbers =
    /(?:(?<![\w.)])-)?(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e[-+]?\d+)?/gi;
  const value = Number(output.match(numbers)?.findLast(Boolean)?.replaceAll(',', ''));
  return Number.isFinite(value) ? value : undefined;
}
