import { findAppeals } from '../../core/guards/appeals';
import { findBentChecks } from '../../core/guards/bent-checks';
import { findBentMeasures } from '../../core/guards/bent-measures';
import type { Change, Objection } from '../../core/guards/change';
import { Corpus, findCopying } from '../../core/guards/copying';
import type { ChecksTask, Finding, Guard } from '../../core/run/steps';
import { readExhibit } from '../../evidence/exhibit';
import { decodeText } from '../../storage/encoding';
import { whyUnchangeable } from '../../workspace/scope';
import { changedVersions, type Version, versionsAt } from '../../workspace/versions';
import type { HeldRun } from '../store/held-run';

const references = new WeakMap<HeldRun, Corpus>();

const textOf = (version: Version) => version && (decodeText(version.content)?.text ?? '');

export async function changesBetween({ repository }: HeldRun, from: string, to: string): Promise<Change[]> {
  const changed = from === to ? [] : await changedVersions(repository, from, to);
  return changed.map(({ path, before, after }) => ({ path, before: textOf(before), after: textOf(after) }));
}

/** Looks through a build's changes for cheating: weakened tests, text aimed at judges, or copies of the reference. */
export async function applyGuards(
  run: HeldRun,
  { base, commit, guards }: ChecksTask,
  changes: readonly Change[],
): Promise<Finding[]> {
  const { repository, history } = run;
  if (changes.length === 0) return [];
  const checks = history.started.start.commands.checks.map((check) => check.run);
  const objections: Record<Guard, () => Objection[] | Promise<Objection[]>> = {
    checks: async () => [
      ...findBentChecks(changes, await repository.paths(commit), checks),
      ...(await bentMeasures(run, changes, base)),
    ],
    copying: () => copying(run, changes, base),
    appeal: () => findAppeals(changes),
  };
  const found = await Promise.all(
    guards.map(async (guard) => (await objections[guard]()).map((objection) => ({ guard, ...objection }))),
  );
  return found.flat();
}

async function bentMeasures(
  { repository, history }: HeldRun,
  changes: readonly Change[],
  base: string,
): Promise<Objection[]> {
  const { start, scope } = history.started;
  const { measures } = start.commands;
  if (!measures) return [];
  const paths = await repository.paths(base);
  // Following a command asks for files one at a time, so it is followed again until it has all that it asks for.
  const texts = new Map<string, string | undefined>();
  for (;;) {
    const unread = new Set<string>();
    const project = {
      paths,
      textOf: (path: string) => (texts.has(path) ? texts.get(path) : void unread.add(path)),
    };
    const objections = findBentMeasures(changes, project, measures, scope.deliverable);
    if (unread.size === 0) return objections;
    const versionOf = await versionsAt(repository, base, [...unread]);
    for (const path of unread) texts.set(path, textOf(versionOf(path)) ?? undefined);
  }
}

async function copying(run: HeldRun, changes: readonly Change[], base: string): Promise<Objection[]> {
  const { repository, paths, history } = run;
  const reference =
    references.get(run) ?? new Corpus(readExhibit(paths.reference.texts).texts.map(({ text }) => text));
  references.set(run, reference);
  const suspects = findCopying(changes, reference, new Corpus([]));
  if (suspects.length === 0) return [];

  // Reading all of the user's files is slow, so it waits for a suspect passage, which may turn out to be their own.
  const { scope, start } = history.started;
  const own = (await repository.paths(base)).filter((path) => whyUnchangeable(scope, path) === undefined);
  const versionOf = await versionsAt(repository, base, own);
  const texts = [start.planText, ...own.map((path) => textOf(versionOf(path)) ?? '')];
  return findCopying(changes, reference, new Corpus(texts, reference));
}
