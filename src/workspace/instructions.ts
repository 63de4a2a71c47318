import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Scope } from '../core/run/entries';
import { decodeText } from '../storage/encoding';
import { pathInside, realPath, unlessMissing } from '../storage/files';
import { isHidden, looksSecret } from './scope';

const names = ['AGENTS.md', 'CLAUDE.md'];

/**
 * What the project tells agents in `AGENTS.md` and `CLAUDE.md`. One is often a link to the other, and counts once.
 * A link that leads out of the folder, or to a secret or hidden file, does not count.
 */
export function readInstructions(folder: string, scope?: Scope, inner = ''): string | null {
  const texts = names.flatMap((name) => {
    const file = unlessMissing(() => realPath(join(folder, inner, name)));
    const path = file && pathInside(realPath(folder), file);
    if (!file || !path || looksSecret(path) || (scope && isHidden(scope, path)) || !statSync(file).isFile())
      return [];
    return decodeText(readFileSync(file))?.text.trim() || [];
  });
  return texts.length === 0 ? null : [...new Set(texts)].join('\n\n');
}

/** The same for each subfolder that has its own. `paths` are the files that agents get. */
export function readFolderInstructions(
  folder: string,
  scope: Scope,
  paths: Iterable<string>,
): Record<string, string> | undefined {
  const folders = new Set(
    [...paths].flatMap((path) =>
      path.includes('/') && names.includes(posix.basename(path)) ? posix.dirname(path) : [],
    ),
  );
  const entries = [...folders].flatMap((inner) => {
    const text = readInstructions(folder, scope, inner);
    return text === null ? [] : [[inner, text] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
