import picomatch from 'picomatch/posix';

/**
 * A relative path in the one form that plans, tools and git share: forward slashes, no `.` and no empty parts.
 * An absolute path, or one with `..`, gives `undefined`. The root itself is the empty string.
 */
export function normalizePath(path: string): string | undefined {
  if (/^([\\/]|[a-z]:[\\/]|~[\\/])/i.test(path) || path.includes('\0')) return undefined;
  const parts = path.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  return parts.includes('..') ? undefined : parts.join('/');
}

/** Normalizes a path for comparison on a file system that ignores letter case and how accents are encoded. */
export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}

/** Whether this is a valid path on Windows, and not an alias of another one. */
export function fitsWindows(path: string): boolean {
  return !/[<>:"|?*\p{Cc}]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com\d|lpt\d) *(\.|\/|$)/iu.test(path);
}

/** Windows treats names such as `aux` and `con` as devices, so this appends `_` to each. */
export function withoutDeviceNames(path: string): string {
  return path.replace(/(?<=^|\/)(con|prn|aux|nul|com\d|lpt\d)(?=[./]|$)/gi, '$1_');
}

/** The folders above a path, outermost first. */
export function ancestors(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The innermost folder that holds all of the paths. */
export function sharedFolder(paths: readonly string[]): string {
  return (
    ancestors(paths[0] ?? '').findLast((folder) => paths.every((path) => path.startsWith(`${folder}/`))) ?? ''
  );
}

export function isWithin(path: string, parent: string): boolean {
  return parent === '' || path === parent || path.startsWith(`${parent}/`);
}

/** Matches a path that a pattern names outright, holds as a folder, or matches as a glob. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const plain = patterns.map((pattern) => normalizePath(pattern) ?? pattern);
  const matchesGlob = picomatch(plain.filter(isGlob).flatMap(readingsOf), { dot: true });
  return (path) => plain.some((pattern) => isWithin(path, pattern)) || matchesGlob(path);
}

/** The paths that a pattern matches. A pattern that names a real file or folder is taken literally, and not as a glob. */
export function pathsNamedBy(pattern: string, paths: readonly string[]): string[] {
  const named = paths.filter((path) => isWithin(path, normalizePath(pattern) ?? pattern));
  return named.length > 0 ? named : paths.filter(pathMatcher([pattern]));
}

/** Plain parentheses are part of a name, as in `app/(site)/page.md`. */
const wildcard = /[*?]|\{.*(,|\.\.).*\}|\[.+\]|[+@!]\(.*\)|\(.*\|.*\)/;

export function isGlob(pattern: string): boolean {
  return wildcard.test(pattern);
}

/** A part such as `[slug]` can be a set of letters or a folder's name, so both count. */
function readingsOf(glob: string): string[] {
  const escaped = (isName: (part: string) => boolean) =>
    glob
      .split('/')
      .map((part) => (isName(part) ? part.replace(/[()[\]]/g, '\\$&') : part))
      .join('/');
  return [escaped((part) => !isGlob(part)), escaped((part) => !/[+@!?*]\(|\|/.test(part))];
}

/** The part of a pattern before its first wildcard: `src` for `src/*.ts`. */
export function globBase(pattern: string): string {
  const start = pattern.search(wildcard);
  const base = start === -1 ? pattern : pattern.slice(0, pattern.lastIndexOf('/', start) + 1);
  return normalizePath(base) ?? '';
}

/** Paths that between them hold all that these patterns can match. A negated pattern can match anywhere. */
export function searchBases(patterns: readonly string[]): string[] {
  return patterns.map((pattern) => (pattern.includes('!') ? '' : globBase(pattern)));
}

/** A relative path as a relative address. */
export function encodePath(path: string): string {
  return path
    .split('/')
    .map((segment) => encodeURIComponent(segment.toWellFormed()))
    .join('/');
}
