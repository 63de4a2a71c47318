import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statOf } from '../../storage/files';
import { findOnPath, searchPath } from '../../storage/programs';

/**
 * On Windows, npm installs a program as a batch file. That would pass its arguments through `cmd.exe`, which limits
 * their length and obeys characters in them. So what the batch file would start is started directly.
 */

/** The agent's program, or on Windows the script or program behind npm's batch file. */
export function findAgent(name: string, platform = process.platform): string | undefined {
  const program = findOnPath(name);
  if (program !== undefined || platform !== 'win32') return program;
  return searchPath()
    .map((folder) => join(folder, `${name}.cmd`))
    .filter((file) => statOf(file)?.isFile())
    .map(targetOf)
    .find((target) => target !== undefined && statOf(target)?.isFile());
}

/** The line that does the work ends with a path from the batch file's own folder, and `%*` for the arguments. */
function targetOf(batchFile: string): string | undefined {
  const path = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(readFileSync(batchFile, 'utf8'))?.[1];
  return path && join(dirname(batchFile), ...path.split('\\'));
}

/** What to spawn for an agent that `findAgent` gave. Windows reads no `#!` line, so a script is handed to Node. */
export function launchOf(path: string, platform = process.platform): [string, ...string[]] {
  return platform !== 'win32' || /\.exe$/i.test(path) ? [path] : [findOnPath('node') ?? 'node.exe', path];
}
