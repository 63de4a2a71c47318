import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { detect as detectPackageManager } from 'package-manager-detector/detect';
import * as z from 'zod';
import { isHost } from '../core/run/commands';
import { statOf, unlessMissing } from '../storage/files';
import { findCarried } from './carry';

/** The plan keys for a project's commands. */
export interface ProjectCommands {
  setup: string | null;
  carry: string[];
  hosts: string[];
  checks: Record<string, string>;
}

interface Project {
  folder: string;
  has: (path: string) => boolean;
  /** Empty if there is no such file. */
  read: (path: string) => string;
  manager: string;
}

const manifest = z.looseObject({ scripts: z.record(z.string(), z.unknown()).optional() });

/** What a project's own files suggest. Dependencies that are installed are carried, so that no network is needed. */
export async function detectCommands(folder: string): Promise<ProjectCommands> {
  const project = await openProject(folder);
  const found = Object.entries({ node, python, cargo, go }).map(([kind, detect]) => ({
    kind,
    ...detect(project),
  }));
  const checks: Record<string, string> = {};
  for (const { kind, checks: own = {} } of found) {
    for (const [name, command] of Object.entries(own))
      checks[name in checks ? `${name}-${kind}` : name] = command;
  }
  const setup = found.flatMap((each) => each.setup ?? []).join(' && ') || null;
  return {
    setup,
    carry: found.flatMap((each) => each.carry ?? []),
    hosts: [...new Set(found.flatMap(({ kind, setup: own }) => (own ? hostsOf(project, kind) : [])))],
    checks: { ...checks, ...make(project) },
  };
}

/** The command that brings carried dependencies up to date, if they are of a known kind. */
export async function detectReinstall(
  folder: string,
  carried: readonly string[],
): Promise<string | undefined> {
  if (carried.length === 0) return undefined;
  const project = await openProject(folder);
  const hasEnvironment = carried.some((path) => project.has(`${path}/pyvenv.cfg`));
  const commands = [
    carried.some((path) => path.endsWith('node_modules')) &&
      project.has('package.json') &&
      `${project.manager} install`,
    hasEnvironment && pythonInstall(project, 'python -m pip install', []),
  ];
  return commands.filter(Boolean).join(' && ') || undefined;
}

async function openProject(folder: string): Promise<Project> {
  const detected = await detectPackageManager({
    cwd: folder,
    stopDir: folder,
    packageJsonParser: (text) => parseManifest(text) ?? {},
  });
  return {
    folder,
    has: (path) => statOf(join(folder, path)) !== undefined,
    read: (path) =>
      unlessMissing(() =>
        statSync(join(folder, path)).isFile() ? readFileSync(join(folder, path), 'utf8') : '',
      ) ?? '',
    manager: detected?.name ?? 'npm',
  };
}

function node({ folder, has, read, manager }: Project): Partial<ProjectCommands> {
  const { scripts = {}, ...rest } = parseManifest(read('package.json')) ?? {};
  if (!has('package.json')) return {};
  const names = ['test', 'lint', 'typecheck'].filter(
    (name) => typeof scripts[name] === 'string' && !scripts[name].includes('no test specified'),
  );
  // In Bun and Deno, a bare `test` starts their own runner and not the project's script.
  const test = ['bun', 'deno'].includes(manager) ? 'run test' : 'test';
  const checks = Object.fromEntries(
    names.map((name) => [name, `${manager} ${name === 'test' ? test : `run ${name}`}`]),
  );
  if (has('node_modules'))
    return { checks, carry: findCarried(folder, ['node_modules', '{*,*/*}/node_modules']) };
  const needsInstall =
    Object.keys(rest).some((key) => /dependencies$|^workspaces$/i.test(key)) || has('pnpm-workspace.yaml');
  return needsInstall ? { checks, setup: `${manager} install` } : { checks };
}

function parseManifest(text: string) {
  try {
    return manifest.parse(JSON.parse(text.replace(/^\ufeff/, '')));
  } catch {
    return undefined;
  }
}

const pythonSetup =
  process.platform === 'win32'
    ? {
        poetry: 'set "POETRY_VIRTUALENVS_IN_PROJECT=true" && poetry install',
        pip: 'python -m venv .venv && .venv\\Scripts\\pip install',
      }
    : {
        poetry: 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
        pip: 'python3 -m venv .venv && .venv/bin/pip install',
      };

function python(project: Project): Partial<ProjectCommands> {
  const { has, read } = project;
  const configuration = [
    'pyproject.toml',
    'setup.cfg',
    'setup.py',
    'tox.ini',
    'requirements.txt',
    'requirements-dev.txt',
  ].filter(has);
  const environment = ['.venv', 'venv', 'env'].find((name) => has(`${name}/pyvenv.cfg`));
  if (configuration.length === 0 && !environment && !has('pytest.ini')) return {};
  const mentions = (tool: string) => configuration.some((path) => read(path).includes(tool));
  const tested = mentions('pytest') || ['pytest.ini', 'conftest.py', 'tests', 'test'].some(has);
  const checks = {
    ...(tested && { test: 'python -m pytest' }),
    ...((mentions('ruff') || has('ruff.toml')) && { lint: 'ruff check .' }),
  };
  if (environment) return { checks, carry: [environment] };
  return {
    checks,
    setup: pythonInstall(project, pythonSetup.pip, ['pytest', ...(checks.lint ? ['ruff'] : [])]),
  };
}

function pythonInstall({ has, read }: Project, pip: string, tools: readonly string[]): string | undefined {
  if (has('uv.lock')) return 'uv sync';
  if (has('poetry.lock')) return pythonSetup.poetry;
  const wanted = [
    ...['requirements.txt', 'requirements-dev.txt'].filter(has).map((path) => `-r ${path}`),
    ...(has('setup.py') || read('pyproject.toml').includes('[project]') ? ['-e .'] : []),
    ...tools,
  ];
  return wanted.length > 0 ? `${pip} ${wanted.join(' ')}` : undefined;
}

function cargo({ has }: Project): Partial<ProjectCommands> {
  return has('Cargo.toml')
    ? { setup: 'cargo fetch', checks: { test: 'cargo test', lint: 'cargo clippy' } }
    : {};
}

function go({ has }: Project): Partial<ProjectCommands> {
  return has('go.mod')
    ? { setup: 'go mod download', checks: { test: 'go test ./...', lint: 'go vet ./...' } }
    : {};
}

/** If a Makefile has these targets, they replace the commands detected for the language. */
function make({ read }: Project): Record<string, string> {
  const targets = ['test', 'lint'].filter((name) =>
    new RegExp(`^${name}\\s*:(?!=)`, 'm').test(read('Makefile')),
  );
  return Object.fromEntries(targets.map((name) => [name, `make ${name}`]));
}

/** For each kind of project, the files that can say where packages come from, and where its tools go if none does. */
const sources: Partial<Record<string, { files: string[]; usual: string[] }>> = {
  node: {
    files: ['package-lock.json', 'yarn.lock', 'pnpm-lock.yaml', '.npmrc'],
    usual: ['registry.npmjs.org'],
  },
  python: {
    files: ['uv.lock', 'uv.toml', 'requirements.txt'],
    usual: ['pypi.org', 'files.pythonhosted.org'],
  },
  cargo: { files: [], usual: ['index.crates.io', 'static.crates.io'] },
  go: { files: [], usual: ['proxy.golang.org', 'sum.golang.org'] },
};

function hostsOf({ read }: Project, kind: string): string[] {
  const { files = [], usual = [] } = sources[kind] ?? {};
  const text = files.map(read).join('\n');
  const named = text.matchAll(
    /(?:resolved"?:? "|tarball: |registry ?= ?"?|url = "|-index-url[= ])https?:\/\/(?:[^@/\s]*@)?([\w.:-]+)/g,
  );
  const hosts = [...named].map(([, host = '']) => host.toLowerCase()).filter(isHost);
  // These name only where some packages come from, and leave the rest to the usual registry.
  const isPartial = hosts.length === 0 || /^@.*:registry|--extra-index-url/m.test(text);
  return isPartial && !/^registry ?=/m.test(text) ? [...hosts, ...usual] : hosts;
}
