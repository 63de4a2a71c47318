import { posix } from 'node:path';
import type { Scope } from '../core/entries';
import { maskWords } from '../core/mask';
import { isWithin, pathMatcher } from '../core/paths';
import type { Origin, Presentation } from '../core/steps';
import { linesOf } from '../core/text';
import type { TextFile } from './reference';

export interface Side {
  files: TextFile[];
  origins: Origin[];
}

/** The deliverable's paths among these, in the order in which the plan names them. */
export function deliverablePaths(
  paths: readonly string[],
  { deliverable }: Presentation,
  scope: Scope,
): string[] {
  const own = paths.filter((path) => !scope.readOnly.some((shared) => isWithin(path, shared)));
  return [...new Set(deliverable.flatMap((pattern) => own.filter(pathMatcher([pattern]))))];
}

/** A side as one text, for showing it to the user. */
export function printSide({ files }: Side): string {
  return files.map(({ path, text }) => (files.length === 1 ? text : `━━ ${path} ━━\n${text}`)).join('\n');
}

/** Puts a build or a reference into the form that judges see. Both go through here, so the form tells nothing. */
export function neutralSide(files: readonly TextFile[], { medium, mask }: Presentation): Side {
  const plain = files.map(({ path, text }) => {
    const lines = linesOf(maskWords(text.trimEnd(), mask, medium === 'code' ? 'NAME' : undefined));
    return { path, text: lines.map((line) => `${line}\n`).join('') };
  });
  return medium === 'text' ? asOneDocument(plain) : asTree(plain, mask);
}

function asOneDocument(files: readonly TextFile[]): Side {
  const shown = 'document.md';
  const written = files.filter(({ text }) => text !== '');
  let firstLine = 1;
  const origins = written.map(({ path, text }) => {
    const origin = { shown, firstLine, path };
    firstLine += linesOf(text).length + 1;
    return origin;
  });
  return { files: [{ path: shown, text: written.map(({ text }) => text).join('\n') }], origins };
}

/** Files keep the names by which they import each other, but lose the folders that they share. */
function asTree(files: readonly TextFile[], mask: readonly string[]): Side {
  const shared = sharedFolder(files.map(({ path }) => path));
  const taken = new Set<string>();
  const named = files.map(({ path, text }) => {
    let shown =
      files.length === 1 ? `main${posix.extname(path)}` : maskWords(path.slice(shared.length), mask, 'NAME');
    while (taken.has(shown)) shown = posix.join(posix.dirname(shown), `_${posix.basename(shown)}`);
    taken.add(shown);
    return { shown, path, text };
  });
  return {
    files: named.map(({ shown, text }) => ({ path: shown, text })),
    origins: named.map(({ shown, path }) => ({ shown, firstLine: 1, path })),
  };
}

function sharedFolder(paths: readonly string[]): string {
  const [first = ''] = paths;
  const folders = [...first.matchAll(/\//g)].map(({ index }) => first.slice(0, index + 1));
  return folders.findLast((folder) => paths.every((path) => path.startsWith(folder))) ?? '';
}
