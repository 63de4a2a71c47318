import * as z from 'zod';
import { replaceFile, statOf } from '../../storage/files';
import { encodeLike, openText, withLineEndsOf } from './text-file';
import { defineTool } from './tool';

export const write = defineTool(
  { name: 'write', group: 'write' },
  'Create a text file, or replace all of one. Folders are made as needed.',
  z.object({ path: z.string(), content: z.string() }),
  ({ path, content }, { root, temporaryFile }) => {
    const file = root.locate(path, 'write');
    const old = statOf(file) && openText(file, path);
    const bytes = old ? encodeLike(old, withLineEndsOf(old.text, content), path) : content;
    replaceFile(file, bytes, temporaryFile, old?.permissions);
    return `Wrote ${path}.`;
  },
);
