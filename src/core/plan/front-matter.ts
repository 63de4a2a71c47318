import { Document, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { messageOf } from '../errors';
import { closestName } from '../text/closest';
import { lineAt as lineIn, truncate } from '../text/format';
import { aliasAdvice, excessIn, roomForValues } from '../text/yaml';
import { type PlanProblem, type Reading, refuse } from './problems';
import { plainYaml } from './spellings';

/** The keys at the top of a plan, with their names in lower case. */
export interface FrontMatter {
  values: Record<string, unknown>;
  /** The line of a key. For a missing key, the first line of the front matter. */
  lineOf: (key: string) => number;
}

export function parseFrontMatter(yaml: string, firstLine: number): Reading<FrontMatter> {
  const plain = plainYaml(yaml);
  const excess = excessIn(plain);
  if (excess)
    return refuse([{ line: firstLine + lineIn(plain, excess.offset) - 1, message: excess.message }]);
  const lineCounter = new LineCounter();
  const document = parseDocument(plain, { lineCounter, prettyErrors: false, logLevel: 'error' });
  const lineAt = (offset: number) => firstLine + lineCounter.linePos(offset).line - 1;
  const invalid = (line: number, cause: string) => {
    const advice = 'Write each key once, as `key: value`. Quote a value that starts with `*` or holds `: `.';
    return refuse([{ line, message: `This is not valid YAML (${cause}). ${advice}` }]);
  };

  const [error] = document.errors;
  if (error) return invalid(lineAt(error.pos[0]), error.message);
  if (!isMap(document.contents)) return invalid(firstLine, 'there are no keys');

  const values = new Map<string, unknown>();
  const lines = new Map<string, number>();
  const fits = roomForValues();
  for (const { key, value } of document.contents.items) {
    const name = String(isScalar(key) ? key.value : key).toLowerCase();
    const line = lineAt(key.range[0]);
    if (lines.has(name)) return invalid(line, `\`${name}\` is set twice`);
    lines.set(name, line);
    const overflow = refuse([{ line, message: `\`${name}\` cannot be read. ${aliasAdvice}` }]);
    try {
      values.set(name, value?.toJS(document) ?? null);
    } catch (badAlias) {
      return /excessive/i.test(messageOf(badAlias)) ? overflow : invalid(line, messageOf(badAlias));
    }
    if (!fits(values.get(name))) return overflow;
  }
  const lineOf = (key: string) => lines.get(key) ?? firstLine;
  return { ok: true, value: { values: Object.fromEntries(values), lineOf } };
}

/** Checks the keys against a schema in which each key's description says what to write. */
export function readKeys<Shape extends Record<string, z.ZodType>>(
  { values, lineOf }: FrontMatter,
  schema: z.ZodObject<Shape>,
): Reading<z.output<z.ZodObject<Shape>>> {
  const known = Object.keys(schema.shape);
  const problems: PlanProblem[] = Object.keys(values)
    .filter((key) => !known.includes(key))
    .map((key) => ({ line: lineOf(key), message: unknownKey(key, known) }));

  const parsed = schema.safeParse(values);
  for (const key of new Set(parsed.error?.issues.map((issue) => String(issue.path[0])))) {
    const fault = key in values ? `cannot be ${truncate(JSON.stringify(values[key]), 1000)}` : 'is missing';
    const advice = schema.shape[key]?.description ?? '';
    problems.push({ line: lineOf(key), message: `\`${key}\` ${fault}. Write ${advice}.` });
  }
  return parsed.success && problems.length === 0 ? { ok: true, value: parsed.data } : refuse(problems);
}

export function printFrontMatter(values: Record<string, unknown>): string {
  const document = new Document(values);
  if (isMap(document.contents)) {
    for (const { value } of document.contents.items) {
      if (isSeq(value) && value.items.every(isScalar)) value.flow = true;
    }
  }
  return `---\n${document.toString({ lineWidth: 0, flowCollectionPadding: false })}---`;
}

function unknownKey(key: string, known: string[]): string {
  const closest = closestName(key, known);
  const advice = closest ? `Did you mean \`${closest}\`?` : `The keys are: ${known.join(', ')}.`;
  return `\`${key}\` is not a key of this plan. ${advice}`;
}
