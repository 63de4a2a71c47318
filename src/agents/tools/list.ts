import * as z from 'zod';
import { innerPath } from '../root';
import { defineTool } from './tool';

const maxPaths = 500;

export const list = defineTool(
  { name: 'list', group: 'read' },
  'List the files in a folder, or those that match a glob such as **/*.md.',
  z.object({ glob: z.string() }),
  ({ glob }, { root }) => {
    const paths = root.list([innerPath(glob)]);
    if (paths.length === 0) return '[No file matches. The glob ** lists them all.]';
    const rest = paths.length > maxPaths ? [`[${paths.length - maxPaths} more. Use a narrower glob.]`] : [];
    return [...paths.slice(0, maxPaths), ...rest].join('\n');
  },
);
