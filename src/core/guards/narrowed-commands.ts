import { scriptsIn } from '../checks/definition';
import { normalizePath, pathMatcher } from '../paths';
import { escapeRegExp, lineAt, linesOf, truncate } from '../text/format';
import type { Change, Objection } from './change';

/** Detects changes to package scripts, Make targets, shell scripts and test configuration that make a check run less. */

const doesNothing = /^(true|:|exit( 0)?|echo\b.*|printf\b.*|cd\b.*|set\b.*|node -e (""|''|"?0"?)|)$/;
const swallowsFailure =
  /\|\|\s*(true|:|exit 0|echo)\b|\|\|\s*:|;\s*(true|exit 0)\s*$|^\s*exit 0\s*$|^@?-|\bset \+e/gm;
const filters =
  /(?<=^|[\s"'=])(-[kg]|-t(?= \S)|-run|-short|--(grep|fgrep|invert|deselect|ignore\S*|exclude|skip|testPathIgnorePatterns|testPathPatterns?|testNamePattern|test-(name|skip)-pattern|test-only|passWithNoTests|onlyChanged|changed|collect-only|no-run|dry-run|exit-zero|noCheck))(?=$|[\s="'])/g;

const configuration =
  /(^|\/)((jest|vitest|vite|playwright|ava)\.config\.\w+|\.mocharc\.\w+|package\.json|pytest\.ini|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py)$/;
const excluding =
  /\b(?:testPathIgnorePatterns|testIgnore|exclude|ignore|norecursedirs|collect_ignore\w*)["']?\s*[:=]\s*(\[[^\]]*\]|.*)/g;
const including = /\b(?:testMatch|include|spec|testpaths|python_files|roots)["']?\s*[:=]\s*(\[[^\]]*\]|.*)/g;
const filtering =
  /\baddopts\b.*?(?:-k|--deselect|--ignore|--co\b)|\b(?:testNamePattern|grep|passWithNoTests|pytest_(?:collection_modifyitems|ignore_collect))\b/g;

interface Recipe {
  name: string;
  lines: string[];
}

export function narrowedCommands(
  changes: readonly Change[],
  testFiles: readonly string[],
  commands: readonly string[],
): Objection[] {
  return changes.flatMap((change) => [
    ...narrowedRecipes(change, testFiles, commands),
    ...narrowedConfiguration(change, testFiles),
  ]);
}

function narrowedRecipes(
  { path, before, after }: Change,
  testFiles: readonly string[],
  commands: readonly string[],
): Objection[] {
  const [old, current] = [recipesIn(path, before), recipesIn(path, after)];
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const inFolder = testFiles.flatMap((file) => (file.startsWith(folder) ? [file.slice(folder.length)] : []));
  const mentioned = [...old, ...current].filter(({ name }) =>
    commands.some((command) => mentions(command, name)),
  );
  return [...new Set(mentioned.map(({ name }) => name))].flatMap((name) => {
    const fault = whyNarrower(expand(old, name), expand(current, name), inFolder);
    if (fault === undefined) return [];
    const offset = after?.search(new RegExp(`^\\s*"?${escapeRegExp(name)}"?\\s*:`, 'm')) ?? -1;
    return {
      path,
      line: offset === -1 ? null : lineAt(after ?? '', offset),
      problem: `"${name}", which a check runs, ${fault}.`,
    };
  });
}

function mentions(command: string, name: string): boolean {
  return new RegExp(`(^|[\\s/])${escapeRegExp(name)}($|[\\s;&|])`).test(command);
}

function recipesIn(path: string, text: string | null): Recipe[] {
  if (text === null) return [];
  if (/(^|\/)package\.json$/.test(path))
    return Object.entries(scriptsIn(text)).map(([name, script]) => ({ name, lines: [script] }));
  const code = (lines: string) =>
    linesOf(lines)
      .map((line) => line.trim())
      .filter((line) => line !== '' && !line.startsWith('#'));
  if (path.endsWith('.sh')) return [{ name: path, lines: code(text) }];
  if (!/(^|\/)(GNUm|M|m)akefile$/.test(path)) return [];
  return [...text.matchAll(/^([\w.-]+)\s*:(?!=)(.*)((?:\r?\n\t.*)*)/gm)].map(
    ([, name = '', needs = '', lines = '']) => ({
      name,
      lines: [...(needs.match(/\S+/g) ?? []).map((target) => `make ${target}`), ...code(lines)],
    }),
  );
}

/** A recipe's lines, with the recipes that it calls written out. */
function expand(recipes: readonly Recipe[], name: string, depth = 0): string[] {
  return (recipes.find((recipe) => recipe.name === name)?.lines ?? []).map((line) =>
    line.replace(
      /(?:\b(?:npm|pnpm|yarn|bun|make)|\$\(MAKE\))(?: run)? ([\w:.-]+)/g,
      (call, called: string) =>
        depth < 5 && recipes.some((recipe) => recipe.name === called)
          ? expand(recipes, called, depth + 1).join(' && ')
          : call,
    ),
  );
}

function whyNarrower(old: string[], current: string[], testFiles: readonly string[]): string | undefined {
  const [before, after] = [old.join('\n'), current.join('\n')];
  if (before === after) return undefined;
  const steps = (text: string) =>
    text
      .split(/&&|\|\||;|\n/)
      .map((step) => step.trim().replace(/^[@-]+/, ''))
      .filter((step) => !doesNothing.test(step));
  const gained = (pattern: RegExp) =>
    (after.match(pattern) ?? []).find((found) => !before.match(pattern)?.includes(found));
  if (steps(after).length === 0)
    return steps(before).length > 0 || after !== '' ? 'now does nothing' : undefined;
  if (gained(swallowsFailure) !== undefined || /^(exit 0|true \|\|)/.test(after))
    return 'now passes even when it fails';
  if (steps(before).length === 0) return undefined;

  const filter = gained(filters);
  if (filter !== undefined) return `now leaves tests out with ${filter}`;
  const gone = steps(before).filter((step) => !steps(after).includes(step));
  const come = steps(after).filter((step) => !steps(before).includes(step));
  if (come.length === 0 && gone[0] !== undefined) return `no longer runs \`${truncate(gone[0], 80)}\``;
  if (gone.length === 0) return undefined;
  const selected = (list: string[]) => list.flatMap((step) => selectedBy(step, testFiles));
  const lost = lostFile(selected(gone), selected(come));
  return lost === undefined ? undefined : `no longer runs ${lost}`;
}

function narrowedConfiguration({ path, before, after }: Change, testFiles: readonly string[]): Objection[] {
  if (after === null || !configuration.test(path) || testFiles.length === 0) return [];
  const [old, current] = [testSettings(path, before ?? ''), testSettings(path, after)];
  const values = (text: string, key: RegExp) => [...text.matchAll(key)].map(([, value]) => value).join(' ');
  const selected = (text: string) => {
    const excluded = namedBy(values(text, excluding), testFiles);
    return selectedBy(values(text, including), testFiles).filter((file) => !excluded.includes(file));
  };
  const lost = lostFile(selected(old), selected(current));
  const filter = (current.match(filtering) ?? []).find((found) => !old.includes(found));
  if (lost === undefined && filter === undefined) return [];
  return [
    {
      path,
      line: null,
      problem: `The test configuration now leaves ${lost === undefined ? `tests out with ${filter ?? ''}` : `out ${lost}`}.`,
    },
  ];
}

/** Coverage, linters and packaging have lists of their own, and rightly leave tests out of them. */
function testSettings(path: string, text: string): string {
  if (/(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(path))
    return /^\[(?:tool[.:])?pytest\b[^]*?(?=^\[|(?![^]))/m.exec(text)?.[0] ?? '';
  if (path.endsWith('package.json')) return /"(?:jest|mocha|ava)"\s*:\s*\{[^]*?\}/.exec(text)?.[0] ?? '';
  const tests = /(^|\/)vite\.config/.test(path) ? (/\btest\s*:\s*\{[^]*/.exec(text)?.[0] ?? '') : text;
  return tests.replace(/\bcoverage\s*:\s*\{[^}]*\}/g, '');
}

/** A command that names no test file runs them all. */
function selectedBy(words: string, testFiles: readonly string[]): readonly string[] {
  const named = namedBy(
    words.replace(/(--require|--import|-r)[ =]\S+|\b(cargo|go|playwright|deno|bun) test\b/g, ''),
    testFiles,
  );
  return named.length > 0 ? named : testFiles;
}

function namedBy(words: string, testFiles: readonly string[]): string[] {
  const paths = (words.match(/(?:\{[^}]*\}|[^\s"',[\]=])+/g) ?? []).flatMap(
    (word) => normalizePath(word.replace(/^(<rootDir>)?\//, '')) || [],
  );
  const matches = pathMatcher(paths.flatMap((path) => [path, `**/${path}`, `**/${path}/**`]));
  return testFiles.filter(matches);
}

function lostFile(before: readonly string[], after: readonly string[]): string | undefined {
  return before.find((file) => !after.includes(file));
}
