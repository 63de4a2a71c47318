import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { statOf } from '../../storage/files';
import { removeEmptyFolders } from '../../workspace/versions';
import { innerPath, noSuchFile, ToolError } from '../root';
import { defineTool } from './tool';

export const remove = defineTool(
  { name: 'delete', group: 'write' },
  'Delete a file.',
  z.object({ path: z.string() }),
  ({ path }, context) => {
    const { root, intent, declare } = context;
    root.locate(path, 'write');
    // If the path is a link, the link goes and its target stays.
    const inner = innerPath(path);
    const file = join(root.locate(posix.dirname(inner), 'read'), posix.basename(inner));
    const stats = statOf(file);
    if (stats?.isDirectory()) throw new ToolError(`"${path}" is a folder. Delete its files one by one.`);
    if (!stats && intent === undefined) throw noSuchFile(path);

    declare('deleted');
    rmSync(file, { force: true });
    removeEmptyFolders(root.locate('', 'read'), inner);
    return `Deleted ${path}.`;
  },
);
