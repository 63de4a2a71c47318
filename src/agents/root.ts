import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { largestFileMb, megabyte } from '../core/limits';
import { ancestors, normalizePath, pathMatcher } from '../core/paths';
import type { Scope } from '../core/run/entries';
import { insideRun } from '../core/run/files';
import { isPicture } from '../evidence/exhibit';
import { decodeText } from '../storage/encoding';
import { pathInside, realPath, statOf, unlessMissing } from '../storage/files';
import { walk, walkMatching } from '../workspace/listing';
import { touchesGit, whyUnchangeable } from '../workspace/scope';

/** A mistake that the agent hears about and can fix. */
export class ToolError extends Error {}

/** The files that an agent can reach. Tools know no other way to the disk. */
export interface Root {
  /** Its files, or only those that match one of `patterns`. */
  list(patterns?: readonly string[]): string[];
  /** Where a path lies on disk, whether or not a file is there. Throws a `ToolError` if it is out of bounds. */
  locate(path: string, access: 'read' | 'write'): string;
  /** Whether a path is a picture that Gauntlet made, and so can go to a model as it is. */
  isOwnPicture?: (path: string) => boolean;
}

/** A folder. Without a scope, nothing in it can be written. */
export function folderRoot(folder: string, scope?: Scope): Root {
  return {
    list: (patterns) => (patterns ? walkMatching(folder, patterns) : walk(folder)),
    locate(given, access) {
      const real = realPath(folder);
      const file = followLinks(real, innerPath(given));
      const path = file === undefined ? undefined : pathInside(real, file);
      if (file === undefined || path === undefined || touchesGit(path)) {
        throw new ToolError(`"${given}" is a link that leads out of your folder, or to nothing.`);
      }
      const refusal =
        access === 'read' ? undefined : scope ? whyUnchangeable(scope, path) : 'you can only read';
      if (refusal !== undefined) throw new ToolError(`You cannot change "${given}": ${refusal}.`);
      return file;
    },
  };
}

/** Adds the run's logs and screenshots, which can be read by name but are not listed. */
export function withRunFiles(root: Root, runFolder: string): Root {
  const own = (path: string) => /^(logs|shots)\/.+/.exec(insideRun(innerPath(path)) ?? '')?.[0];
  return {
    list: (patterns) => root.list(patterns),
    locate(path, access) {
      const inner = own(path);
      return inner === undefined ? root.locate(path, access) : folderRoot(runFolder).locate(inner, access);
    },
    isOwnPicture: (path) => own(path) !== undefined && isPicture(path),
  };
}

/** Exactly these files, read-only, each under the path that is its key. */
export function listedRoot(files: ReadonlyMap<string, string>): Root {
  return {
    list: (patterns = ['']) => [...files.keys()].filter(pathMatcher(patterns)).sort(),
    locate(given, access) {
      const file = files.get(innerPath(given));
      if (file === undefined || access === 'write') throw noSuchFile(given);
      return file;
    },
  };
}

export function noSuchFile(path: string): ToolError {
  return new ToolError(`There is no file "${path}". Use list to see what there is.`);
}

export function innerPath(given: string): string {
  const path = normalizePath(given);
  if (path === undefined)
    throw new ToolError(`"${given}" is outside your folder. Use a relative path without "..".`);
  if (touchesGit(path)) throw new ToolError(`"${given}" belongs to git, and is out of bounds.`);
  return path;
}

/** The real place of a path whose end need not exist yet. A link to nothing gives `undefined`. */
function followLinks(folder: string, path: string): string | undefined {
  const existing = [...ancestors(path), path].findLast((part) => statOf(join(folder, part))) ?? '';
  const real = unlessMissing(() => realPath(join(folder, existing)));
  return real && join(real, path.slice(existing.length));
}

/** A command can write a file of any size. `path` is the agent's name for it. */
export function readWithinLimit(file: string, path: string): Buffer {
  if ((statOf(file)?.size ?? 0) > largestFileMb * megabyte)
    throw new ToolError(
      `"${path}" is larger than ${largestFileMb} MB, so it cannot be opened, and is not part of the work.`,
    );
  return readFileSync(file);
}

/** A file's text: empty if it is binary, `undefined` if the agent has no such file, or none that it can open. */
export function textIn(root: Root, path: string): string | undefined {
  try {
    const file = root.locate(path, 'read');
    return statOf(file)?.isFile() ? (decodeText(readWithinLimit(file, path))?.text ?? '') : undefined;
  } catch {
    return undefined;
  }
}
