import * as z from 'zod';
import { isGlob, normalizePath, pathMatcher } from '../paths';
import { escapeRegExp } from '../text/format';

/** Follows a shell command into a project, to find the files that say what it runs. It reads loosely, and runs nothing. */

export interface ProjectFiles {
  paths: readonly string[];
  /** `undefined` for a file that is missing or binary. */
  textOf: (path: string) => string | undefined;
}

export interface Definition {
  /** A tool's own files, such as a Makefile or `vitest.config.js`. */
  configs: Set<string>;
  /** The files that are started, such as `check.sh` in `sh check.sh`. They need not exist. */
  scripts: Set<string>;
  /** Other existing files that the command, its scripts or its configuration mention. */
  named: Set<string>;
  /** For each `package.json`, the names of the scripts that are called. They need not exist. */
  packageScripts: Map<string, Set<string>>;
  programs: Set<string>;
  /** The folders that it changes to, and the Python modules that it runs. They need not exist. */
  places: Set<string>;
}

const packageManager = /^(npm|pnpm|yarn|bun)$/;
const otherPackages = /^(-w|-ws|-r|-C|-F|--(workspaces?|prefix|filter|recursive|dir|cwd)(=.*)?|workspaces?)$/;
const interpreter =
  /^((ba|da|z)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|pwsh)$/;
const wrapper =
  /^(\w+=.*|[!{]|if|then|else|do|exec|env|time|npx|bunx|cross-env|c8|nyc|uv|poetry|bundle|run)$/;
const shellScript = /(^|\/)[^./]+$|\.(sh|bash|zsh)$/;

/** Configuration files that are not named after the tool that reads them. */
const alsoRead: Partial<Record<string, string[]>> = {
  make: ['GNUmakefile'],
  pytest: ['pyproject.toml', 'setup.cfg', 'tox.ini', 'conftest.py', 'tests/conftest.py', 'test/conftest.py'],
  vitest: ['vite.config.js', 'vite.config.mjs', 'vite.config.ts', 'vite.config.mts'],
};

export function definitionOf(command: string, project: ProjectFiles): Definition {
  const found: Definition = {
    configs: new Set(),
    scripts: new Set(),
    named: new Set(),
    packageScripts: new Map(),
    programs: new Set(),
    places: new Set(),
  };
  const existing = new Set(project.paths);

  const mention = (words: readonly string[], folder: string) => {
    for (const path of words.flatMap((word) => within(folder, word) ?? [])) {
      const matches = path.includes('*') && isGlob(path) ? project.paths.filter(pathMatcher([path])) : [];
      for (const each of [path, `${path}.js`, ...matches]) if (existing.has(each)) found.named.add(each);
    }
  };
  const enter = (kind: 'configs' | 'scripts', path: string | undefined, folder: string) => {
    if (path === undefined || found[kind].has(path)) return;
    found[kind].add(path);
    const text = project.textOf(path) ?? '';
    if (shellScript.test(path)) follow(text, folder);
    for (const start of [folder, folderOf(path)]) mention(text.match(/[\w./*-]+/g) ?? [], start);
  };
  const callPackageScript = (manifest: string, name: string) => {
    const called = found.packageScripts.get(manifest) ?? new Set();
    if (called.has(name)) return;
    found.packageScripts.set(manifest, called.add(name));
    const scripts = scriptsIn(project.textOf(manifest));
    follow(scripts[name] ?? '', folderOf(manifest));
    for (const hook of [`pre${name}`, `post${name}`]) if (hook in scripts) callPackageScript(manifest, hook);
  };
  const start = ([program = '', ...args]: string[], folder: string) => {
    const [first = '', ...rest] = args.filter((arg) => !arg.startsWith('-') && !wrapper.test(arg));
    const name = program.slice(program.lastIndexOf('/') + 1);
    mention(args, folder);
    if (packageManager.test(name) && !first.includes('.')) {
      const spread = args.some((arg) => otherPackages.test(arg));
      const manifests = spread
        ? project.paths.filter((path) => /(^|\/)package\.json$/.test(path))
        : [within(folder, 'package.json') ?? ''];
      for (const manifest of manifests)
        for (const script of spread ? [first, ...rest] : [first]) callPackageScript(manifest, script);
    } else if (interpreter.test(name) && !args.includes('-m')) {
      if (!args.some((arg) => /^-[cep]$/.test(arg)))
        enter('scripts', within(folder, [first, ...rest].find((arg) => /[./]/.test(arg)) ?? first), folder);
    } else {
      if (program.includes('/')) enter('scripts', within(folder, program), folder);
      const tool = interpreter.test(name) ? first : name;
      found.programs.add(tool);
      if (tool === 'unittest') for (const module of rest) found.places.add(module.split('.', 1).join(''));
      for (const path of configsOf(tool, folder, project.paths)) enter('configs', path, folder);
    }
  };
  const follow = (text: string, from: string) => {
    let folder = from;
    for (const words of simpleCommands(text)) {
      const [program, target = ''] = words;
      if (program !== 'cd') start(words, folder);
      else {
        found.places.add(target);
        folder = within(folder, target) ?? folder;
      }
    }
  };

  follow(command, '');
  return found;
}

export function scriptsIn(manifest: string | null | undefined): Record<string, string> {
  return z.record(z.string(), z.string()).safeParse(parseManifest(manifest).scripts).data ?? {};
}

/** The keys of a `package.json`, or none if it is missing or malformed. */
export function parseManifest(text: string | null | undefined): Record<string, unknown> {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(text ?? ''));
  } catch {
    return {};
  }
}

/** Each command of a shell text or a Makefile as its words, from the program on. */
function simpleCommands(text: string): string[][] {
  return text
    .replace(/^\s*#.*/gm, '')
    .split(/[;&|\n()`]/)
    .map((part) => {
      const words = part.replace(/^\s*[@+-]+/, '').match(/[^\s"']+/g) ?? [];
      return words.slice(words.findIndex((word) => !wrapper.test(word)));
    })
    .filter((words) => words.length > 0);
}

/** Most tools name their files after themselves: `Makefile`, `.mocharc.json`, `tsconfig.json`, `phpunit.xml`. */
function configsOf(tool: string, folder: string, paths: readonly string[]): string[] {
  if (!/^\w[\w-]+$/.test(tool)) return [];
  const endings = String.raw`(rc|file|ignore|onfig|\.conf(ig)?)(\.[\w.]+)?|\.(ini|toml|xml|json|ya?ml)(\.dist)?`;
  const own = new RegExp(`^(\\.?${escapeRegExp(tool)}(${endings})|\\.${escapeRegExp(tool)})$`, 'i');
  const others = (alsoRead[tool] ?? []).map((name) => within(folder, name));
  const prefix = folder === '' ? '' : `${folder}/`;
  return paths.filter(
    (path) => others.includes(path) || (path.startsWith(prefix) && own.test(path.slice(prefix.length))),
  );
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** Resolves a word of a command that runs in `folder` to a path in the project, if it can be one. */
function within(folder: string, word: string): string | undefined {
  const parts = folder === '' ? [] : folder.split('/');
  const [, climb = '', rest = ''] = /^((?:\.\.\/)*)(.*)$/s.exec(word) ?? [];
  const kept = parts.length - climb.length / 3;
  const path = kept < 0 ? undefined : normalizePath(rest);
  return path ? [...parts.slice(0, kept), path].join('/') : undefined;
}
