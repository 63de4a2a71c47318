import { execFile } from 'node:child_process';
import { Readable } from 'node:stream';
import { expect, UserError } from '../core/errors';
import { findOnPath, inheritedVariables } from '../storage/programs';

export interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  /** A generator is read only as fast as git takes it. */
  input?: string | Uint8Array | Generator<Uint8Array>;
  /** Reads the user's configuration, for their identity and filters. Their hooks still do not run. */
  asUser?: boolean;
  /** Says which exit codes are an answer, and not a failure. */
  allow?: (code: number) => boolean;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

const flagsFor = (...settings: string[]) => settings.flatMap((setting) => ['-c', setting]);
const noHooks = flagsFor('core.fsmonitor=false', 'core.hooksPath=/dev/null', 'gc.auto=0');

/** Nothing that the user configured may change a byte, run a program or make git fail. */
const neutralFlags = flagsFor(
  'core.excludesFile=/dev/null',
  'core.attributesFile=/dev/null',
  'core.autocrlf=false',
  'core.quotePath=false',
  'core.longpaths=true',
  'safe.directory=*',
  'checkout.workers=0',
  'pack.compression=0',
  // A commit must be on the disk before the journal names it. Git before 2.36 ignores these two.
  'core.fsync=objects,reference',
  'core.fsyncMethod=batch',
);

function environment(asUser: boolean): NodeJS.ProcessEnv {
  const unwanted = asUser ? /^(GIT_(DIR|WORK_TREE|INDEX_FILE)$|ANTHROPIC_)/i : /^(GIT_|ANTHROPIC_)/i;
  return {
    ...inheritedVariables((name) => !unwanted.test(name)),
    ...(!asUser && { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_ATTR_NOSYSTEM: '1' }),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    // Otherwise glibc hands its heap back after each object, which takes git longer than the object does.
    MALLOC_TOP_PAD_: String(4 * 2 ** 20),
  };
}

const advice = 'Install git 2.32 or later, make sure that it is on PATH, and try again.';

function gitProgram(): string {
  const program = findOnPath('git');
  if (program === undefined) throw new UserError(`Gauntlet needs git, and it was not found. ${advice}`);
  return program;
}

export function git(
  args: readonly string[],
  { cwd, env, input, allow, asUser = false }: GitOptions,
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env: { ...environment(asUser), ...env }, maxBuffer: Infinity, windowsHide: true };
    const child = execFile(
      gitProgram(),
      [...noHooks, ...(asUser ? [] : neutralFlags), ...args],
      { ...options, encoding: 'buffer' },
      (error, out, err) => {
        const code = error ? error.code : 0;
        const stderr = err.toString().trim();
        if (typeof code === 'number' && (code === 0 || allow?.(code))) resolve({ code, stdout: out, stderr });
        else
          reject(
            new Error(
              `git ${args[args[0] === '-c' ? 2 : 0] ?? ''} failed: ${stderr || (error?.message ?? '')}`,
              { cause: error },
            ),
          );
      },
    );
    // Git may exit before it has read its input. Its exit code says why.
    const stdin = expect(child.stdin, 'an input').on('error', () => undefined);
    if (input === undefined || typeof input === 'string' || input instanceof Uint8Array) stdin.end(input);
    else
      Readable.from(input, { highWaterMark: 2 })
        .on('error', (error) => {
          reject(error);
          stdin.end();
        })
        .pipe(stdin);
  });
}

export function outputLine({ stdout }: GitResult): string {
  return stdout.toString().trim();
}

/** The fields of output that was asked for with `-z`. */
export function outputFields({ stdout }: GitResult): string[] {
  return stdout.toString().split('\0').slice(0, -1);
}

/** The entries that `ls-tree -z` prints. They have a size only with `--long`. */
export function treeRows(result: GitResult) {
  return outputFields(result).map((row) => {
    const [mode = '', , object = '', size] = row.split(/\s+/, 4);
    return { path: row.slice(row.indexOf('\t') + 1), mode, object, size: Number(size) };
  });
}

export const submoduleMode = '160000';

/** Gives git's version. 2.32 is the first that can be told to skip the user's configuration. */
export async function requireGit(cwd: string): Promise<string> {
  const version = await git(['--version'], { cwd }).then(outputLine, (error: unknown) => {
    throw error instanceof UserError
      ? error
      : new UserError(`Gauntlet needs git, and it does not start. ${advice}`);
  });
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  if (major < 2 || (major === 2 && minor < 32))
    throw new UserError(`${version} is too old for Gauntlet. ${advice}`);
  return version;
}

/** The repository that a folder lies in, and where that keeps its history. Both can be outside the folder. */
export async function repositoryFolders(cwd: string): Promise<string[]> {
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const found = await git(args, { cwd, allow: () => true });
  return found.code === 0 ? outputLine(found).split('\n') : [];
}
