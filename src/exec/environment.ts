import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathInside, statOf } from '../storage/files';
import { inheritedVariables, searchPath } from '../storage/programs';
import { toolchainVariables } from './toolchains';

/** Where a command works. `home` and `temporary` belong to its copy alone. */
export interface CopyHome {
  folder: string;
  home: string;
  temporary: string;
}

/** Variables that keep tools from prompting, checking for updates and printing colours. */
const unattended = {
  CI: '1',
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'false',
  VISUAL: 'false',
  GIT_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  // Python trusts its cache of a file that changed within the same second and kept its size.
  PYTHONDONTWRITEBYTECODE: '1',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

const harmless =
  /^(LANG|LANGUAGE|LC_\w+|TZ|USER|LOGNAME|(PYENV|RBENV|NODENV)_VERSION|RUSTUP_TOOLCHAIN|DEVELOPER_DIR|SDKROOT)$/;
const secret = /^(ANTHROPIC_|CLAUDE_|VSCODE_|ELECTRON_|NODE_CHANNEL)|KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH/i;
/** These would lead a command from its copy back to the user's folder. */
const misleading = /^(PATH|PWD|OLDPWD|VIRTUAL_ENV|INIT_CWD|GIT_(DIR|WORK_TREE|INDEX_FILE)|npm_\w+)$/i;

/** The helper keeps the user's proxy and certificates, since it connects on behalf of sandboxed commands. */
export function helperEnvironment(): NodeJS.ProcessEnv {
  const wanted =
    /^(TMPDIR|TEMP|TMP|HOME|SystemRoot|ComSpec|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
  return {
    ...inheritedVariables((name) => wanted.test(name)),
    PATH: searchPath().join(delimiter),
    ELECTRON_RUN_AS_NODE: '1',
  };
}

export function withoutSecrets(): Record<string, string> {
  return inheritedVariables((name) => !secret.test(name));
}

/** A sandboxed command gets only what is named here. An unconfined one gets all but what looks like a secret. */
export function commandEnvironment(
  sandboxed: boolean,
  copyHome: CopyHome,
  userFolder: string,
): Record<string, string> {
  const { folder, home, temporary } = copyHome;
  const inherited = sandboxed
    ? {
        ...inheritedVariables((name) => harmless.test(name)),
        ...toolchainVariables(homedir()),
        HOME: home,
        NODE_USE_ENV_PROXY: '1',
      }
    : inheritedVariables((name) => !secret.test(name) && !misleading.test(name));
  return {
    ...inherited,
    ...unattended,
    ...forLockFiles(copyHome, sandboxed),
    PATH: pathFor(folder, userFolder).join(delimiter),
    TMPDIR: temporary,
    ...(process.platform === 'win32' && { TEMP: temporary, TMP: temporary }),
    GIT_CEILING_DIRECTORIES: dirname(folder),
  };
}

export const pnpmStoreOf = ({ home }: CopyHome) => join(home, '.pnpm-store');

/**
 * With CI set, pnpm and Yarn refuse to follow a changed manifest. And pnpm, which cannot link from a sandbox's home into
 * the copy, would put its store among the work. npm warns of these settings, so only pnpm's projects get them.
 */
function forLockFiles(copyHome: CopyHome, sandboxed: boolean): Record<string, string> {
  const has = (name: string) => statOf(join(copyHome.folder, name)) !== undefined;
  const isPnpm = has('pnpm-lock.yaml') || has('pnpm-workspace.yaml');
  const settings = Object.entries({
    frozen_lockfile: 'false',
    ...(sandboxed && { store_dir: pnpmStoreOf(copyHome) }),
  });
  const prefixes = isPnpm ? ['pnpm', 'npm'] : ['pnpm'];
  return {
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    ...Object.fromEntries(
      prefixes.flatMap((tool) => settings.map(([name, value]) => [`${tool}_config_${name}`, value])),
    ),
  };
}

/** The user's PATH as it would be if they worked in the copy, with its virtual environment active. */
function pathFor(folder: string, userFolder: string): string[] {
  const programs = process.platform === 'win32' ? 'Scripts' : 'bin';
  const environments = ['.venv', 'venv', 'env'].filter((name) => statOf(join(folder, name, 'pyvenv.cfg')));
  const moved = searchPath().map((entry) => {
    const inner = pathInside(userFolder, entry);
    return inner === undefined ? entry : join(folder, inner);
  });
  return [
    ...environments.map((name) => join(folder, name, programs)),
    ...moved,
    join(folder, 'node_modules', '.bin'),
  ];
}
