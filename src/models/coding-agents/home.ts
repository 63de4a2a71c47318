import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors';
import type { Access } from '../provider';

/** Some agents add the notes in their home folder to every prompt. A user can give such an agent a second home, without any. */

/** Where the second home would be, and the variables that send the agent there if the user has made it. */
export function homeFor(id: string, variable: string, variables: Access['variables']) {
  const folder = join(variables.GAUNTLET_HOME ?? join(homedir(), '.gauntlet'), id);
  return { folder, variables: existsSync(folder) ? { ...variables, [variable]: folder } : variables };
}

export function notesRefusal(name: string, notes: string, folder: string, login: string): UserError {
  return new UserError(
    `${name} would add ${notes} to every prompt, a judge's too, and has no switch for that. Give it a second home: make the folder ${folder}, and log in there by running ${login} set to it.`,
  );
}
