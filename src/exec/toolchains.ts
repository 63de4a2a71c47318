import { basename, dirname, join } from 'node:path';
import { statOf } from '../storage/files';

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
  ];
}
