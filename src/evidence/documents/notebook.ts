import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { paragraphs } from '../../core/text/format';
import type { Converted } from './converted';

/** A Jupyter notebook as its reader sees it: prose, code, and what the code printed. */

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]);

const output = z.object({
  text: lines.optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.record(z.string(), lines.catch('')).default({}),
});

const cell = z.object({ cell_type: z.string(), source: lines, outputs: z.array(output).default([]) });

const notebook = z.object({
  cells: z.array(cell),
  metadata: z
    .object({ language_info: z.object({ name: z.string() }) })
    .optional()
    .catch(undefined),
});

export function readNotebook(json: string, fromHtml: (html: string) => string): Converted {
  const { cells, metadata } = notebook.safeParse(JSON.parse(json)).data ?? {};
  if (!cells) throw new Error('it is not a notebook of format 4');
  const print = ({ cell_type, source, outputs }: z.output<typeof cell>) =>
    cell_type === 'code'
      ? [
          fenced(source, metadata?.language_info.name),
          ...outputs.map((shown) => printOutput(shown, fromHtml)),
        ]
      : source.replace(/data:image\/[^;,]+;base64,[\w+/=]+/g, '').trim();
  return {
    text: paragraphs(...cells.flatMap(print)),
    pictures: cells.flatMap(({ outputs }) => outputs).filter(isPicture).length,
  };
}

function isPicture({ data }: z.output<typeof output>): boolean {
  return Object.keys(data).some((type) => type.startsWith('image/'));
}

function printOutput(shown: z.output<typeof output>, fromHtml: (html: string) => string): string {
  const { text, ename, evalue = '', data } = shown;
  if (isPicture(shown)) return '[A picture]';
  if (data['text/html']) return fromHtml(data['text/html']);
  const plain = text ?? data['text/plain'] ?? (ename === undefined ? '' : `${ename}: ${evalue}`);
  return data['text/markdown'] ?? data['text/latex'] ?? fenced(stripVTControlCharacters(plain), 'output');
}

function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return text.trim() === '' ? '' : `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
