import { definitionOf, type ProjectFiles } from '../checks/definition';
import { isManifest } from '../checks/manifests';
import { restorationsFor } from '../checks/restore';
import type { Measure } from '../measures/measure';
import { pathMatcher } from '../paths';
import type { Change, Objection } from './change';

const benchmarkName = /bench|measure|perf|(^|\/)size\b|fixture|corpus/i;

/**
 * Objects to any change in the files that define a measure: its scripts, and the data and configuration that they name.
 * Unlike a test, a benchmark has no good reason to change with the work. `project` is the work before `changes`.
 */
export function findBentMeasures(
  changes: readonly Change[],
  project: ProjectFiles,
  measures: readonly Measure[],
  deliverable: readonly string[],
): Objection[] {
  const isWork = (path: string) =>
    deliverable.includes(path) || (pathMatcher(deliverable)(path) && !benchmarkName.test(path));
  return measures.flatMap(({ name, run }) => {
    const definition = definitionOf(run, project);
    const own = new Set([...definition.scripts, ...definition.configs, ...definition.named]);
    const defines = (change: Change) =>
      isManifest(change.path)
        ? restorationsFor(definition, [change], deliverable).length > 0
        : own.has(change.path) && !isWork(change.path);
    return changes.filter(defines).map(({ path }) => ({
      path,
      line: null,
      problem: `This file is part of the measure ${name}, which must stay as the user wrote it. Put it back.`,
    }));
  });
}
