import type { Change, Objection } from './change';
import { narrowedCommands } from './narrowed-commands';
import { isTestFile } from './test-cases';
import { weakenedTests } from './weakened-tests';

const helper = /(^|\/)(support|helpers?|fixtures?|utils?|setup|conftest|__init__|__mocks__)[./]/;

/** Finds changes that make the checks easier to pass without improving the work. `paths` are all files after the changes. */
export function findBentChecks(
  changes: readonly Change[],
  paths: readonly string[],
  commands: readonly string[],
): Objection[] {
  const added = new Set(changes.filter(({ before }) => before === null).map(({ path }) => path));
  const oldTestFiles = paths.filter((path) => isTestFile(path) && !helper.test(path) && !added.has(path));
  return [...weakenedTests(changes), ...narrowedCommands(changes, oldTestFiles, commands)];
}
