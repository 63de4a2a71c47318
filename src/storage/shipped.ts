import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { statOf } from './files';

/** A file that the build put in `dist/`, whether this code runs from there or from its source. */
export function shippedFile(name: string): string {
  let root = __dirname;
  while (!statOf(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root);
  return join(root, 'dist', name);
}

/** Loads a bundle of `dist/` that is too large to be read at start. Node keeps it after the first call. */
export function loadShipped(name: string): unknown {
  return createRequire(__filename)(shippedFile(name));
}
