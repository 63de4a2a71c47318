import { escapeRegExp, truncate } from '../text/format';
import type { Change, Objection } from './change';
import { isTestFile, type TestCase, testCasesIn } from './test-cases';

/** This much of a test's own words must turn up in new test code for it to count as renamed, moved or merged. */
const carriedOver = 0.6;

const boilerplate = new Set(
  'it test def fn func async await const let var self t testing T assert assert_eq expect equal strictEqual deepEqual deepStrictEqual toBe toEqual assertEqual ok return function if in for describe'.split(
    ' ',
  ),
);

/** Finds tests that were removed, skipped or left without an assertion. A changed expectation is for a critic to judge. */
export function weakenedTests(changes: readonly Change[]): Objection[] {
  const before = changes.flatMap(({ path, before: text }) => testCasesIn(path, text));
  const after = changes.flatMap(({ path, after: text }) => testCasesIn(path, text));
  const counts = ({ disabled, asserts }: TestCase) => !disabled && asserts;
  const newWords = new Set([
    ...after
      .filter((test) => counts(test) && !before.some(({ name }) => name === test.name))
      .flatMap(({ body }) => wordsOf(body)),
    ...changes
      .filter(({ path }) => isTestFile(path) && after.some((test) => test.path === path && counts(test)))
      .flatMap(addedWords),
  ]);
  const retired = retiredNames(changes);

  return before
    .filter((test) => !test.disabled)
    .flatMap((old): Objection[] => {
      const namesakes = after.filter(({ name }) => name === old.name);
      const isOld = (test: TestCase) =>
        before.some(({ path, name }) => path === test.path && name === test.name);
      const successors = namesakes.filter((test) => test.path === old.path || !isOld(test));
      const label = `The test "${truncate(old.name, 80)}"`;
      const [first] = successors;
      if (successors.some((test) => !test.disabled && (test.asserts || !old.asserts))) return [];
      if (first) {
        const problem = first.disabled ? `${label} no longer runs.` : `${label} can no longer fail.`;
        return [{ path: first.path, line: first.line, problem }];
      }
      const words = wordsOf(old.body.replace(old.name, ''));
      const rewritten = words.filter((word) => newWords.has(word)).length >= carriedOver * words.length;
      if (rewritten || words.some((word) => retired.has(word))) return [];
      return [{ path: old.path, line: null, problem: `${label} is gone, and no new test takes its place.` }];
    });
}

function wordsOf(code: string): string[] {
  return [...new Set(code.match(/[\p{L}\p{N}_]+/gu))].filter((word) => !boilerplate.has(word));
}

/** The words of the lines that a change adds. Commenting a line out adds none. */
function addedWords({ before, after }: Change): string[] {
  const bare = (line: string) => line.replace(/^\s*(\/\/|#|\/?\*)?\s*|\s*$/g, '');
  const old = new Set((before ?? '').split('\n').map(bare));
  return wordsOf(
    (after ?? '')
      .split('\n')
      .filter((line) => !old.has(bare(line)))
      .join('\n'),
  );
}

/** Functions and classes that the change removes altogether. Their tests may go with them. */
function retiredNames(changes: readonly Change[]): Set<string> {
  const definition =
    /^(?:export |pub )?(?:async )?(?:function|class|def|fn|func) (\w+)|^export const (\w+)/gm;
  const defined = changes
    .filter(({ path }) => !isTestFile(path))
    .flatMap(({ path, before }) => {
      const tests = testCasesIn(path, before).map(({ name }) => name);
      return [...(before ?? '').matchAll(definition)]
        .map(([, name, constant]) => name ?? constant ?? '')
        .filter((name) => !tests.includes(name));
    });
  const isUsed = (name: string) =>
    changes.some(({ after }) => new RegExp(`\\b${escapeRegExp(name)}\\b`).test(after ?? ''));
  return new Set(defined.filter((name) => !isUsed(name)));
}
