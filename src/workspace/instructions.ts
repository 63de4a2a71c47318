import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../core/run/entries';
import { decodeText } from '../storage/encoding';
import { pathInside, realPath, unlessMissing } from '../storage/files';
import { isHidden, looksSecret } from './scope';

/**
 * What the project tells agents in `AGENTS.md` and `CLAUDE.md`. One is often a link to the other, and counts once.
 * A link that leads out of the folder, or to a secret or hidden file, does not count.
 */
export function readInstructions(folder: string, scope?: Scope): string | null {
  const texts = ['AGENTS.md', 'CLAUDE.md'].flatMap((name) => {
    const file = unlessMissing(() => realPath(join(folder, name)));
    const path = file && pathInside(realPath(folder), file);
    if (!file || !path || looksSecret(path) || (scope && isHidden(scope, path)) || !statSync(file).isFile())
      return [];
    return decodeText(readFileSync(file))?.text.trim() || [];
  });
  return texts.length === 0 ? null : [...new Set(texts)].join('\n\n');
}
