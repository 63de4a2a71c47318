import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Charge } from '../core/cost';
import { journalFormat, type Started } from '../core/entries';
import { isWithin } from '../core/paths';
import { sharedReferenceFolder, writeTextFiles } from '../evidence/reference';
import { JsonLines } from '../storage/json-lines';
import { carry } from '../workspace/carry';
import { readInstructions } from '../workspace/instructions';
import { Repository } from '../workspace/repository';
import { surveyFolder, takeSnapshot } from '../workspace/snapshot';
import type { Edit } from '../workspace/three-way';
import { writeVersion } from '../workspace/versions';
import type { Cleared } from './preflight';
import type { RunPaths, Store } from './store';

export interface Origins {
  /** What the interview spent on this run. */
  planning?: readonly Charge[];
  /** An earlier run's result, as edits to the folder. The work starts with them made. */
  seed?: readonly Edit[];
}

/** Freezes the folder and the reference, and writes the journal's first line. The run then exists, paused. */
export async function createRun(
  store: Store,
  cleared: Cleared,
  { planning = [], seed = [] }: Origins = {},
): Promise<RunPaths> {
  const paths = store.allocate(cleared.folder);
  try {
    const draft = new JsonLines(`${paths.journal}.tmp`);
    draft.append(await prepare(paths, cleared, seed));
    for (const charge of planning) draft.append({ type: 'charged', at: Date.now(), charge });
    renameSync(draft.path, paths.journal);
    return paths;
  } catch (error) {
    rmSync(paths.directory, { recursive: true, force: true });
    throw error;
  }
}

async function prepare(paths: RunPaths, cleared: Cleared, seed: readonly Edit[]): Promise<Started> {
  const { folder, plan, planPath, reference, scope, commands, forbidden, settings, budget } = cleared;
  const repository = await Repository.create(paths.repository);
  writeTextFiles(paths.reference, reference?.files ?? []);

  const skip = (path: string) => scope.hidden.some((hidden) => isWithin(path, hidden));
  await carry({ from: folder, to: paths.carried, paths: scope.carried, skip });

  const { files, leftOut } = await surveyFolder(folder, {
    ...scope,
    deliverable: [...scope.deliverable, ...scope.readOnly],
  });
  const sources = [{ folder, files }];
  if (reference && scope.readOnly.includes(sharedReferenceFolder)) {
    const staging = join(paths.directory, 'shared');
    const shared = reference.files.map(({ path, text }) => ({
      path: `${sharedReferenceFolder}/${path}`,
      text,
    }));
    writeTextFiles(staging, shared);
    sources.push({ folder: staging, files: shared.map(({ path }) => path) });
  }

  const folderCommit = await takeSnapshot(repository, sources, []);
  const seeded = join(paths.directory, 'seed');
  mkdirSync(seeded);
  for (const { path, after } of seed) writeVersion(seeded, path, after);
  const seedSource = { folder: seeded, files: seed.map(({ path }) => path) };

  return {
    type: 'started',
    at: Date.now(),
    format: journalFormat,
    mode: plan.mode.id,
    planPath,
    plan: plan.plan,
    start: {
      snapshot:
        seed.length === 0 ? folderCommit : await takeSnapshot(repository, [seedSource], [folderCommit]),
      planText: plan.text,
      instructions: readInstructions(folder, scope),
      sharedReference: scope.readOnly.at(-1) ?? null,
      commands,
    },
    folderCommit,
    scope,
    forbidden,
    presentation: plan.presentation,
    remarks: [
      {
        title: 'Checks that were not run, because commands are off',
        entries: commands.mode === 'off' ? commands.checks.map(({ name }) => name) : [],
      },
      { title: 'Files that the run does not use', entries: [...leftOut, ...(reference?.unused ?? [])] },
    ],
    settings,
    budget,
  };
}
