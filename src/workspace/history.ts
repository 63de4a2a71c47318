import type { Scope } from '../core/run/entries';
import { git, outputFields, outputLine } from './git';

/** Reads the history of the user's repository for an agent, who must not find a hidden file in it under any name. */

export interface History {
  folder: string;
  /** The user's commit that the run started from. */
  head: string;
  scope: Scope;
  /** The paths that agents have. Only their changes are shown. */
  visible: ReadonlyMap<string, unknown>;
}

const maxCommits = 60;
const maxFiles = 200;
/** The repository's own settings could otherwise start a program. */
const plain = ['--no-show-signature', '--no-ext-diff', '--no-textconv', '--no-renames', '--relative'];

export async function headOf(folder: string): Promise<string | undefined> {
  const found = await git(['rev-parse', '--verify', '--quiet', 'HEAD'], { cwd: folder, allow: () => true });
  return found.code === 0 ? outputLine(found) : undefined;
}

/** The latest commits, or with `commit` the changes of one. Empty if there is nothing to show. */
export async function readHistory(
  history: History,
  path: string | undefined,
  commit: string | undefined,
): Promise<string> {
  const { folder: cwd, head, scope, visible } = history;
  const read = (...args: string[]) => git(args, { cwd, allow: () => true });
  const wanted = [`:(literal)${path ?? '.'}`, ...scope.hidden.map((hidden) => `:(exclude,literal)${hidden}`)];
  if (commit === undefined)
    return outputLine(
      await read('log', ...plain, `-${maxCommits}`, '--format=%h %as %s', head, '--', ...wanted),
    );
  if (
    !/^[\da-f]{4,64}$/i.test(commit) ||
    (await read('merge-base', '--is-ancestor', commit, head)).code !== 0
  )
    return '';

  const changes = async (...args: string[]) => {
    const fields = outputFields(
      await read('log', ...plain, '--format=', '--raw', '--no-abbrev', '-z', ...args),
    );
    return fields.flatMap((field, index) =>
      index % 2 === 0
        ? {
            objects: field
              .split(' ')
              .slice(2, 4)
              .filter((id) => /[^0]/.test(id)),
            path: fields[index + 1] ?? '',
          }
        : [],
    );
  };
  const ofHidden =
    scope.hidden.length === 0
      ? []
      : await changes(head, '--', ...scope.hidden.map((hidden) => `:(literal)${hidden}`));
  const secret = new Set(ofHidden.flatMap(({ objects }) => objects));
  const shown = (await changes('-1', `${commit}^!`, '--', ...wanted))
    .filter((change) => visible.has(change.path) && !change.objects.some((object) => secret.has(object)))
    .slice(0, maxFiles)
    .map((change) => `:(literal)${change.path}`);
  return shown.length === 0
    ? ''
    : outputLine(await read('show', ...plain, '--format=%h %as%n%B', commit, '--', ...shown));
}
