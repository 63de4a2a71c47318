import { randomBytes } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { truncate } from '../core/text/format';
import { parseArguments } from '../models/blocks';
import { ToolError } from './root';

/** Agents read and change a Jupyter notebook as text, in which a line such as `# %% [code] 3` starts each cell. */

const source = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))]);
const notebook = z.looseObject({
  cells: z.array(z.looseObject({ cell_type: z.string(), source })),
  nbformat: z.literal(4),
});
const output = z.object({
  text: source.optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.object({ 'text/plain': source.optional() }).optional(),
});

/** A cell as the file has it, with its keys in their order. */
type Cell = Record<string, unknown>;

const cellStart = /^# %%(?: \[(code|markdown|raw)\])?(?: (\d+))?[ \t]*$/;
const outputMark = '#> ';
const emptyNotebook = '{\n "cells": [],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 5\n}\n';

export const isNotebookPath = (path: string) => /\.ipynb$/i.test(path);

export const notebookGuide = `[A notebook, shown as cells. Edit or write it in this form: "# %% [code]" or "# %% [markdown]" starts a new cell. Lines with "${outputMark.trim()}" are output, which a changed cell loses.]`;

/** A cell's own line that looks like one of ours gets a backslash before it. */
const looksOurs = (line: string) =>
  cellStart.test(line.replace(/^\\+/, '')) || line.replace(/^\\+/, '').startsWith(outputMark);

/** `undefined` for a file that is no notebook, or a broken one. */
export function cellsOf(path: string, json: string): string | undefined {
  const cells = isNotebookPath(path) ? notebook.safeParse(parseArguments(json)).data?.cells : undefined;
  return cells
    ?.flatMap((cell, index) => [
      `# %% [${cell.cell_type}] ${index + 1}`,
      ...cell.source.split('\n').map((line) => (looksOurs(line) ? `\\${line}` : line)),
      ...z.array(output).catch([]).parse(cell.outputs).flatMap(describeOutput),
    ])
    .map((line) => `${line}\n`)
    .join('');
}

function describeOutput({ text, ename, evalue = '', data }: z.infer<typeof output>): string[] {
  const shown = text ?? data?.['text/plain'] ?? (ename === undefined ? '[Not text.]' : `${ename}: ${evalue}`);
  return truncate(stripVTControlCharacters(shown).trimEnd(), 400)
    .split('\n')
    .map((line) => outputMark + line);
}

/** The notebook `json`, or a new one, with the cells of `text`. All else stays, and so does each cell whose text is the same. */
export function withCells(json: string | undefined, text: string): string {
  const original =
    json !== undefined && notebook.safeParse(parseArguments(json)).success ? json : emptyNotebook;
  const whole = JSON.parse(original) as { cells: Cell[]; nbformat_minor?: number };
  const unused = new Map(whole.cells.map((cell, index) => [index + 1, cell]));
  const cells = splitCells(text).map(({ type, number, lines }): Cell => {
    const written = lines.join('\n');
    const isSame = (cell: Cell | undefined) =>
      cell?.cell_type === type && source.parse(cell.source) === written;
    const place = unused.has(number) ? number : ([...unused].find(([, cell]) => isSame(cell))?.[0] ?? 0);
    const old = unused.get(place);
    unused.delete(place);
    if (old && isSame(old)) return old;
    const id = (whole.nbformat_minor ?? 0) >= 5 ? (old?.id ?? randomBytes(4).toString('hex')) : undefined;
    const isCode = type === 'code';
    return {
      attachments: isCode ? undefined : old?.attachments,
      cell_type: type,
      execution_count: isCode ? null : undefined,
      id,
      metadata: old?.metadata ?? {},
      outputs: isCode ? [] : undefined,
      source: written.match(/[^\n]*\n|[^\n]+/g) ?? [],
    };
  });
  const indent = /^\{\r?\n([ \t]+)/.exec(original)?.[1] ?? ' ';
  try {
    const printed = `${JSON.stringify({ ...whole, cells }, null, indent)}\n`;
    return original.includes('\r\n') ? printed.replaceAll('\n', '\r\n') : printed;
  } catch {
    throw new ToolError('The notebook is nested too deeply to be changed. Delete it, and write it anew.');
  }
}

function splitCells(text: string): { type: string; number: number; lines: string[] }[] {
  const cells: ReturnType<typeof splitCells> = [];
  for (const line of text.replace(/\n$/, '').split('\n')) {
    const start = cellStart.exec(line);
    if (start || (cells.length === 0 && line.trim() !== ''))
      cells.push({ type: start?.[1] ?? 'code', number: Number(start?.[2] ?? 0), lines: [] });
    if (!start && !line.startsWith(outputMark))
      cells.at(-1)?.lines.push(looksOurs(line) ? line.slice(1) : line);
  }
  return cells;
}
