import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/**
 * Programs are started by their whole path. Windows looks for a bare name in the working folder first, as does a PATH
 * with `.` in it, and there an agent could have put a `git` of its own.
 */

export function searchPath(): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((entry) => isAbsolute(entry));
}

export function findOnPath(name: string): string | undefined {
  // Node starts no batch file without a shell.
  const file = process.platform === 'win32' ? name.replace(/(\.exe)?$/i, '.exe') : name;
  return searchPath()
    .map((folder) => join(folder, file))
    .find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Those of this process's environment variables that a program it starts should get. */
export function inheritedVariables(wanted: (name: string) => boolean): Record<string, string> {
  const entries = Object.entries(process.env).flatMap(([name, value]) =>
    value !== undefined && wanted(name) ? [[name, value] as const] : [],
  );
  return Object.fromEntries(entries);
}
