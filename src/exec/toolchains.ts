import { readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInsideAny, realPath, statOf } from '../storage/files';

/** Compilers and interpreters often live under the home folder, which commands cannot see. These are the exceptions. */

/** Each version manager's environment variable, with its default folder under the home folder. */
const managers = {
  NVM_DIR: '.nvm',
  VOLTA_HOME: '.volta',
  FNM_DIR: '.local/share/fnm',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  NODENV_ROOT: '.nodenv',
  RUSTUP_HOME: '.rustup',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  SDKMAN_DIR: '.sdkman',
  UV_PYTHON_INSTALL_DIR: '.local/share/uv/python',
  JAVA_HOME: null,
  GOROOT: null,
};

/** Where programs in `~/.local/bin` have their files. */
const toolStores = [
  '.local/share/uv/tools',
  '.local/share/pipx/venvs',
  '.local/pipx/venvs',
  '.local/share/pypoetry/venv',
];

/** Go finds its compiler and its library beside its `bin`. */
const goRoot = ['pkg/tool', 'pkg/include', 'src', 'go.env', 'VERSION'];

export function toolchainVariables(home: string): Record<string, string> {
  const found = Object.entries(managers).flatMap(([name, usual]) => {
    const path = process.env[name] || (usual && join(home, usual));
    return path && statOf(path) ? [[name, path] as const] : [];
  });
  const userPackages = statOf(join(home, '.local', 'lib')) && { PYTHONUSERBASE: join(home, '.local') };
  return { ...Object.fromEntries(found), ...userPackages };
}

/** The folders that programs on this PATH need to read. A prefix is never opened whole: `~/.cargo` holds a token. */
export function toolchainFolders(home: string, path: readonly string[]): string[] {
  const beside = (bin: string) => {
    const prefix = dirname(bin);
    if (basename(bin) !== 'bin' || prefix === home) return [];
    // `~/.local/share` is where applications keep their data, keyrings included.
    const data =
      basename(prefix) === '.local'
        ? []
        : ['share', 'pyvenv.cfg', ...(statOf(join(bin, 'go')) ? goRoot : [])];
    return ['lib', 'lib64', 'libexec', 'include', ...data].map((name) => join(prefix, name));
  };
  const managed = Object.entries(toolchainVariables(home)).flatMap(([name, folder]) =>
    name in managers ? [folder] : [],
  );
  return [
    ...managed,
    ...toolStores.map((store) => join(home, store)),
    ...path.flatMap((bin) => [bin, ...beside(bin)]),
    ...linkedPrograms(path).flatMap(({ needs }) => needs.flatMap((each) => [each, ...beside(each)])),
  ];
}

interface LinkedProgram {
  name: string;
  target: string;
  /** What must be readable for it to run. */
  needs: string[];
}

const system = /^\/(s?bin|lib\w*|usr|etc|opt|nix|gnu|snap|System|Library|Applications)\//;
const linksByPath = new Map<string, LinkedProgram[]>();

/** The programs on this PATH that are links out of the system's folders, as into the home folder. Reading every folder of a PATH is slow, so it is done once. */
function linkedPrograms(path: readonly string[]): LinkedProgram[] {
  const key = path.join('\0');
  const found =
    linksByPath.get(key) ??
    path.flatMap((bin) =>
      (readable(() => readdirSync(bin, { withFileTypes: true })) ?? []).flatMap((entry) => {
        const target = entry.isSymbolicLink() ? readable(() => realPath(join(bin, entry.name))) : undefined;
        const stats = target === undefined ? undefined : statOf(target);
        if (!target || !stats?.isFile() || (stats.mode & 0o111) === 0 || system.test(target)) return [];
        // A package brings its own files. Any other folder may be personal, so only the program is taken from it.
        const ofPackage = /^.*?\/node_modules\/(@[^/]+\/)?[^/]+/.exec(target)?.[0];
        const needs = [ofPackage ?? (basename(dirname(target)) === 'bin' ? dirname(target) : target)];
        return { name: entry.name, target, needs };
      }),
    );
  linksByPath.set(key, found);
  return found;
}

/** The linked programs that the sandbox gets without the files beside them, or cannot find for a second link on the way. */
export function programsAtRisk(home: string, path: readonly string[]): string[] {
  const open = toolchainFolders(home, path).flatMap((each) => readable(() => realPath(each)) ?? []);
  const isCut = (name: string) =>
    path.some((bin) => {
      const next = readable(() => resolve(bin, readlinkSync(join(bin, name))));
      return next !== undefined && isInsideAny([home], next) && !isInsideAny(open, next);
    });
  return linkedPrograms(path)
    .filter(({ name, target }) => isCut(name) || !isInsideAny(open, dirname(target)))
    .map(({ name, target }) => `${name} (${target})`);
}

function readable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
