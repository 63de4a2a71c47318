import * as z from 'zod';
import { replaceFile, statOf } from '../../storage/files';
import { cellsOf, isNotebookPath, notebookGuide, withCells } from '../notebook';
import { ToolError } from '../root';
import { encodeLike, openText, withLineEndsOf } from './text-file';
import { defineTool } from './tool';

export const write = defineTool(
  { name: 'write', group: 'write' },
  'Create a text file, or replace all of one. Folders are made as needed.',
  z.object({ path: z.string(), content: z.string() }),
  ({ path, content }, { root, temporaryFile }) => {
    const file = root.locate(path, 'write');
    const old = statOf(file) && openText(file, path);
    const text = isNotebookPath(path) ? asNotebook(path, old?.text, content) : content;
    const bytes = old ? encodeLike(old, withLineEndsOf(old.text, text), path) : text;
    replaceFile(file, bytes, temporaryFile, old?.permissions);
    return `Wrote ${path}.`;
  },
);

/** A notebook can be given as its cells, or whole. */
function asNotebook(path: string, old: string | undefined, content: string): string {
  if (cellsOf(path, content) !== undefined) return content;
  if (content.trimStart().startsWith('{')) throw new ToolError(`That is no valid notebook. ${notebookGuide}`);
  return withCells(old, content);
}
