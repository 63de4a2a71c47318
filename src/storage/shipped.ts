import { dirname, join } from 'node:path';
import { statOf } from './files';

/** A file that the build put in `dist/`, whether this code runs from there or from its source. */
export function shippedFile(name: string): string {
  let root = __dirname;
  while (!statOf(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root);
  return join(root, 'dist', name);
}
