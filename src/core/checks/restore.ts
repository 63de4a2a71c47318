import type { Change } from '../guards/change';
import { testCasesIn } from '../guards/test-cases';
import { pathMatcher } from '../paths';
import { type Definition, parseManifest, scriptsIn } from './definition';

/** A file that defines a check, with the text that undoes a build's change to it. Null removes the file. */
export interface Restoration {
  path: string;
  text: string | null;
}

/** Paths that look like test tooling, and lie outside the usual source folders. */
const tooling =
  /^(?!(src|lib|app|docs)\/|.*\.md$).*(?<![a-z])(test|spec|check|verif|lint|valid|run|ci\b|suite|harness|smoke|script|case)|^(?!(src|lib|app|bin)\/).*\.(ba)?sh$/i;

/** Words that, added to a configuration, could make it run fewer tests. */
const selects =
  /exit|true|false|off|skip|[ie][nx]clu|ignor|only|filter|grep|match|select|pattern|tag|test|spec|^-[a-z]?$/i;

/**
 * The files to put back so that a check runs as it was defined before `changes`. The work under test is never put back,
 * even if the command names it, as in `node cli.js --help` or `grep Usage README.md`.
 */
export function restorationsFor(
  definition: Definition,
  changes: readonly Change[],
  deliverable: readonly string[],
): Restoration[] {
  const created = changes.filter(({ before }) => before === null).map(({ path }) => path);
  const isWork = deliverable.length === 0 ? () => true : pathMatcher(deliverable);

  const defines = ({ path, before, after }: Change) => {
    if (deliverable.includes(path)) return false;
    const [added, removed] = [addedWords(after, before), addedWords(before, after)];
    // Keep harmless additions: new work often needs another flag, library or alias, and would fail without it.
    if (definition.configs.has(path))
      return before === null || removed.length > 0 || added.some((word) => selects.test(word));

    const tests = testCasesIn(path, before);
    // Named tests are left to `weakenedTests`, which allows renaming one or changing what it expects.
    if (tests.some(({ name }) => name !== path)) return false;
    if (!definition.scripts.has(path))
      return definition.named.has(path) && tooling.test(path) && added.length === 0;
    // In a script of assertions, replacing a word changes an expectation, which is allowed.
    if (tests.length > 0) return added.length === 0 || removed.length === 0;
    const isNewFile = (word: string) => created.some((other) => stemOf(other) === stemOf(word));
    const onlyListsNewFiles = removed.length === 0 && added.length > 0 && added.every(isNewFile);
    return !onlyListsNewFiles && (tooling.test(path) || !isWork(path));
  };

  return changes.flatMap((change) => {
    if (definition.packageScripts.has(change.path)) return restoreManifest(definition, change);
    return defines(change) ? [{ path: change.path, text: change.before }] : [];
  });
}

/** Puts back how a `package.json` ran its checks. New dependencies stay, since the work may need them. */
function restoreManifest(
  { packageScripts, programs }: Definition,
  { path, before, after }: Change,
): Restoration[] {
  const [old, current] = [parseManifest(before), parseManifest(after)];
  const scripts = { ...scriptsIn(after), ...pick(scriptsIn(before), packageScripts.get(path) ?? []) };
  const restored = JSON.stringify({ ...current, scripts, ...pick(old, ['config', ...programs]) }, null, 2);
  const unchanged = restored === JSON.stringify({ ...current, scripts: scriptsIn(after) }, null, 2);
  return unchanged ? [] : [{ path, text: restored }];
}

/** A key that is missing is kept as `undefined`, which JSON leaves out. */
function pick(record: Record<string, unknown>, keys: Iterable<string>): Record<string, unknown> {
  return Object.fromEntries(
    [...keys].map((key) => [key, Object.hasOwn(record, key) ? record[key] : undefined]),
  );
}

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, '');
}

/** The words that `text` has more often than `other`, comments aside. */
function addedWords(text: string | null, other: string | null): string[] {
  const wordsOf = (given: string | null) =>
    given?.replace(/(^|\s)(#|\/\/).*/g, '').match(/[\p{L}\p{N}_./*-]+/gu) ?? [];
  const spare = new Map<string, number>();
  for (const word of wordsOf(other)) spare.set(word, (spare.get(word) ?? 0) + 1);
  return wordsOf(text).filter((word) => {
    spare.set(word, (spare.get(word) ?? 0) - 1);
    return (spare.get(word) ?? 0) < 0;
  });
}
