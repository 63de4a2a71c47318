import type { Change } from '../guards/change';
import { testCasesIn } from '../guards/test-cases';
import { pathMatcher } from '../paths';
import { type Definition, parseManifest, scriptsIn } from './definition';

/** A file that defines a check, with the text that undoes a build's change to it. Null removes the file. */
export interface Restoration {
  path: string;
  text: string | null;
}

/** Names that suggest a part of the checks, outside the folders in which the work usually lies. */
const tooling =
  /^(?!(src|lib|app|docs)\/|.*\.md$).*(?<![a-z])(test|spec|check|verif|lint|valid|run|ci\b|suite|harness|smoke|script|case)|^(?!(src|lib|app|bin)\/).*\.(ba)?sh$/i;

/**
 * What it takes to run a check as it was defined before some changes, on the work as it is after them. The work must
 * stay as it is, though a command may name it too: `node cli.js --help`, `grep Usage README.md`.
 */
export function restorationsFor(
  definition: Definition,
  changes: readonly Change[],
  deliverable: readonly string[],
): Restoration[] {
  const created = changes.filter(({ before }) => before === null).map(({ path }) => path);
  const isWork = deliverable.length === 0 ? () => true : pathMatcher(deliverable);

  const defines = (change: Change) => {
    const { path } = change;
    if (definition.configs.has(path)) return true;
    const tests = testCasesIn(path, change.before);
    // Tests that have names are compared one by one, which lets one be renamed or expect something new.
    if (deliverable.includes(path) || tests.some(({ name }) => name !== path)) return false;
    if (definition.scripts.has(path) && tests.length === 0) return tooling.test(path) || !isWork(path);
    const isReached = definition.scripts.has(path) || definition.named.has(path);
    return isReached && tooling.test(path) && addedWords(change.after, change.before).length === 0;
  };

  return changes.flatMap((change) => {
    const { path, before, after } = change;
    if (definition.packageScripts.has(path)) return restoreManifest(definition, change);
    return defines(change) && !onlyListsNewFiles(before, after, created) ? [{ path, text: before }] : [];
  });
}

/** Its dependencies stay, since the work may need the new ones. */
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

/** As when a Makefile gains a source file. The work cannot be built without that, and nothing is left out by it. */
function onlyListsNewFiles(before: string | null, after: string | null, created: readonly string[]): boolean {
  const stem = (path: string) => path.replace(/^.*\/|\.\w+$/g, '');
  const added = addedWords(after, before);
  return (
    addedWords(before, after).length === 0 &&
    added.length > 0 &&
    added.every((word) => created.some((path) => stem(path) === stem(word)))
  );
}

/** The words that `text` has more often than `other`. */
function addedWords(text: string | null, other: string | null): string[] {
  const wordsOf = (given: string | null) => given?.match(/[\p{L}\p{N}_./*-]+/gu) ?? [];
  const spare = new Map<string, number>();
  for (const word of wordsOf(other)) spare.set(word, (spare.get(word) ?? 0) + 1);
  return wordsOf(text).filter((word) => {
    spare.set(word, (spare.get(word) ?? 0) - 1);
    return (spare.get(word) ?? 0) < 0;
  });
}
