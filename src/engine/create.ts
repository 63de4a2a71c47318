import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Charge } from '../core/cost';
import { journalFormat, type Started } from '../core/entries';
import { isWithin } from '../core/paths';
import { writeExhibit } from '../evidence/exhibit';
import type { Frozen } from '../evidence/freeze';
import { sharedReferenceFolder } from '../evidence/source';
import { removeTree } from '../storage/files';
import { JsonLines } from '../storage/json-lines';
import { carry } from '../workspace/carry';
import { readInstructions } from '../workspace/instructions';
import { walk } from '../workspace/listing';
import { Repository } from '../workspace/repository';
import { surveyFolder, takeSnapshot } from '../workspace/snapshot';
import type { Edit } from '../workspace/three-way';
import { writeVersion } from '../workspace/versions';
import type { Cleared } from './preflight';
import { Rehearsal } from './rehearsal';
import type { RunPaths, Store } from './store';

export interface Origins {
  /** What the interview spent on this run. */
  planning?: readonly Charge[];
  /** An earlier run's result, as edits to the folder. The work starts with them made. */
  seed?: readonly Edit[];
  /** The reference as the user saw it when they confirmed. Without it, it is frozen now. */
  frozen?: Frozen | null;
}

/** Freezes the folder and the reference, and writes the journal's first line. The run then exists, paused. */
export async function createRun(
  store: Store,
  cleared: Cleared,
  origins: Origins = {},
  stopped = new AbortController().signal,
): Promise<RunPaths> {
  const paths = store.allocate(cleared.folder);
  try {
    const draft = new JsonLines(`${paths.journal}.tmp`);
    draft.append(await prepare(paths, cleared, origins, stopped));
    for (const charge of origins.planning ?? []) draft.append({ type: 'charged', at: Date.now(), charge });
    renameSync(draft.path, paths.journal);
    return paths;
  } catch (error) {
    removeTree(paths.directory);
    throw error;
  }
}

/** Puts the user's folder into a run's repository. `seeded` lays the seed over a commit. */
export async function copyFolder(paths: RunPaths, { folder, scope }: Cleared, seed: readonly Edit[]) {
  const repository = await Repository.create(paths.repository);
  const skip = (path: string) => scope.hidden.some((hidden) => isWithin(path, hidden));
  await carry({ from: folder, to: paths.carried, paths: scope.carried, skip });
  const { files, leftOut } = await surveyFolder(folder, {
    ...scope,
    deliverable: [...scope.deliverable, ...scope.readOnly],
  });
  const commit = await takeSnapshot(repository, { folder, files });

  const staged = { folder: join(paths.directory, 'seed'), files: seed.map(({ path }) => path) };
  mkdirSync(staged.folder);
  for (const { path, after } of seed) writeVersion(staged.folder, path, after);
  const seeded = async (base: string) =>
    seed.length === 0 ? base : takeSnapshot(repository, staged, { commit: base, isParent: true });
  return { repository, commit, leftOut, seeded };
}

async function prepare(
  paths: RunPaths,
  cleared: Cleared,
  { seed = [], frozen }: Origins,
  stopped: AbortSignal,
): Promise<Started> {
  const { folder, plan, planPath, presentation, scope, commands, forbidden, settings, budget } = cleared;
  const { repository, commit, leftOut, seeded } = await copyFolder(paths, cleared, seed);
  const reference = await Rehearsal.hold(
    paths,
    cleared,
    await seeded(commit),
    stopped,
    async (rehearsal) => frozen ?? rehearsal.reference(),
  );
  writeExhibit(paths.reference.shown, reference?.shown ?? {});
  writeExhibit(paths.reference.texts, { texts: reference?.texts });

  let folderCommit = commit;
  if (reference && scope.readOnly.includes(sharedReferenceFolder)) {
    const staging = join(paths.directory, 'shared');
    writeExhibit(join(staging, sharedReferenceFolder), {
      ...reference.shown,
      texts: [...reference.shown.texts, ...reference.texts],
    });
    folderCommit = await takeSnapshot(
      repository,
      { folder: staging, files: walk(staging) },
      { commit, isParent: false },
    );
  }

  return {
    type: 'started',
    at: Date.now(),
    format: journalFormat,
    mode: plan.mode.id,
    planPath,
    plan: plan.plan,
    start: {
      snapshot: await seeded(folderCommit),
      planText: plan.text,
      instructions: readInstructions(folder, scope),
      sharedReference: scope.readOnly.at(-1) ?? null,
      commands,
      medium: presentation.medium,
    },
    folderCommit,
    scope,
    forbidden,
    presentation,
    reference: plan.reference?.location ?? null,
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
