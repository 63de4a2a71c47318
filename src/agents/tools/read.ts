import * as z from 'zod';
import { count, linesOf, truncate } from '../../core/text';
import { ToolError } from '../root';
import { numbered, openText } from './text-file';
import { defineTool } from './tool';

const charactersPerRead = 50_000;

export const read = defineTool(
  'Read a text file. Each line comes after its number and a tab, which are not part of the file.',
  z.object({ path: z.string(), offset: z.int().nullish().describe('The line to start at.') }),
  ({ path, offset }, { root }) => {
    const lines = linesOf(openText(root.locate(path, 'read'), path).text);
    if (lines.length === 0) return '[The file is empty.]';
    const first = Math.max(offset ?? 1, 1);
    if (first > lines.length) throw new ToolError(`"${path}" has only ${count(lines.length, 'line')}.`);

    const shown: string[] = [];
    let room = charactersPerRead;
    for (const line of lines.slice(first - 1)) {
      room -= line.length + 8;
      if (room < 0 && shown.length > 0) break;
      shown.push(truncate(line, charactersPerRead));
    }
    const next = first + shown.length;
    const rest =
      next > lines.length ? '' : `\n[The file has ${lines.length} lines. Read on with offset ${next}.]`;
    return numbered(shown, first) + rest;
  },
);
