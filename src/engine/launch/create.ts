import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, UserError } from '../../core/errors';
import { isWithin } from '../../core/paths';
import type { Charge } from '../../core/run/cost';
import { journalFormat, type Started } from '../../core/run/entries';
import type { Range, StoredStart } from '../../core/run/start';
import { atMost } from '../../core/text/format';
import { missingDeliverables } from '../../evidence/blind/missing';
import { type Frozen, writeExhibit } from '../../evidence/exhibit';
import { sharedReferenceFolder } from '../../evidence/reference/source';
import { flush, removeTree, rename, replaceFile, statOf } from '../../storage/files';
import { JsonLines } from '../../storage/json-lines';
import type { BranchRange } from '../../workspace/base';
import { carry } from '../../workspace/carry';
import { type Checkout, submodulesAt } from '../../workspace/checkout';
import { detectReinstall } from '../../workspace/detect';
import { fetchCommit } from '../../workspace/fetch';
import { pullRequestText } from '../../workspace/github/pull-requests';
import { headOf } from '../../workspace/history';
import { readFolderInstructions, readInstructions } from '../../workspace/instructions';
import { listDeliverable, walk } from '../../workspace/listing';
import { Repository } from '../../workspace/repository';
import { isHidden, isWithheld } from '../../workspace/scope';
import { layOver, takeSnapshot } from '../../workspace/snapshot';
import type { Edit } from '../../workspace/three-way';
import { writeVersion } from '../../workspace/versions';
import { keepReferenceFiles } from '../steps/reference-copy';
import type { RunPaths } from '../store/paths';
import type { Store } from '../store/store';
import { DryRun } from './dry-run';
import type { Validated } from './preflight';

const maxNamed = 20;

export interface Origins {
  /** What the interview spent on this run. */
  planning?: readonly Charge[];
  /** An earlier run's result, as edits to the folder. The work starts with them made. */
  seed?: readonly Edit[];
  /** The copy of the reference that the user saw when they confirmed. Without it, a copy is made now. */
  frozen?: Frozen | null;
}

/** Copies the folder and the reference, and writes the journal's first line. The run then exists, paused. */
export async function createRun(
  store: Store,
  validated: Validated,
  origins: Origins = {},
): Promise<RunPaths> {
  const paths = store.allocate(validated.folder);
  try {
    const draft = new JsonLines(`${paths.journal}.tmp`);
    draft.append(await prepare(paths, validated, origins));
    for (const charge of origins.planning ?? []) draft.append({ type: 'charged', at: Date.now(), charge });
    draft.flush();
    rename(draft.path, paths.journal);
    flush(paths.directory);
    return paths;
  } catch (error) {
    removeTree(paths.directory);
    throw error;
  }
}

/** Commits the user's folder to a run's repository. The returned `seeded` applies the `seed` edits on top of a commit. */
export async function copyFolder(paths: RunPaths, validated: Validated, seed: readonly Edit[]) {
  const { folder, scope, checkout } = validated;
  const repository = await Repository.create(
    paths.repository,
    checkout?.head.length === 64 ? 'sha256' : 'sha1',
  );
  const skip = (path: string) => scope.hidden.some((hidden) => isWithin(path, hidden));
  await carry({ from: folder, to: paths.carried, paths: scope.carried, skip });
  const { commit, base, leftOut } = await (checkout
    ? fromCommits(repository, validated, checkout)
    : fromDisk(repository, validated));

  const staged = { folder: join(paths.directory, 'seed'), files: seed.map(({ path }) => path) };
  mkdirSync(staged.folder);
  for (const { path, after } of seed) writeVersion(staged.folder, path, after);
  const seeded = async (over: string) =>
    seed.length === 0 ? over : layOver(repository, staged, { commit: over, isParent: true });
  if (validated.plan.needsDeliverable) await requireDeliverable(repository, validated, await seeded(commit));
  return { repository, commit, base, leftOut, seeded };
}

/** Looks in the run's own copy, which lacks files on disk that are uncommitted, too large or secret. */
async function requireDeliverable(
  repository: Repository,
  validated: Validated,
  commit: string,
): Promise<void> {
  const { plan, planPath, folder, checkout } = validated;
  const [missing] = await missingDeliverables({ ...validated, repository }, commit);
  if (!missing) return;
  const advice =
    checkout && listDeliverable(folder, [missing.path]).length > 0
      ? 'The run starts from HEAD, so commit it first if you have not.'
      : 'Correct the path.';
  throw new UserError(
    `${basename(planPath)}, line ${plan.lineOf('deliverable')}: ${missing.problem} ${advice}`,
  );
}

interface Copied {
  commit: string;
  base?: string;
  leftOut: string[];
}

function fromDisk(repository: Repository, { folder, scope }: Validated): Promise<Copied> {
  return takeSnapshot(repository, folder, {
    ...scope,
    deliverable: [...scope.deliverable, ...scope.readOnly],
  });
}

async function fromCommits(
  repository: Repository,
  { folder, scope, range }: Validated,
  { head }: Checkout,
): Promise<Copied> {
  const base = range && (await fetchCommit(repository, folder, scope, { commit: range.base })).commit;
  return { ...(await fetchCommit(repository, folder, scope, { commit: head, parent: base })), base };
}

async function prepare(
  paths: RunPaths,
  validated: Validated,
  { seed = [], frozen }: Origins,
): Promise<Started> {
  const { folder, plan, planPath, presentation, scope, commands, forbidden, settings, budget } = validated;
  const { checkout, range, included } = validated;
  const { repository, commit, base, leftOut, seeded } = await copyFolder(paths, validated, seed);
  const { value: reference, unseen } = await DryRun.hold(
    paths,
    validated,
    await seeded(commit),
    new AbortController().signal,
    async (dryRun) => frozen ?? dryRun.reference(),
  );
  writeExhibit(paths.reference.shown, reference?.shown ?? {});
  writeExhibit(paths.reference.texts, { texts: reference?.texts });

  const kept = await keepReferenceAlive(paths, validated, reference ?? null);
  const reinstall = commands.setup === null && (await detectReinstall(folder, scope.carried));
  const submodules = checkout?.submodules ?? (await submodulesAt(folder, 'HEAD'));
  // Instructions are read from the folder, so a head that is not checked out cannot do away with them by deleting them.
  const trees = await Promise.all([commit, ...(base ? [base] : [])].map((each) => repository.paths(each)));
  let folderCommit = commit;
  if (reference && scope.readOnly.includes(sharedReferenceFolder)) {
    const staging = join(paths.directory, 'shared');
    writeExhibit(join(staging, sharedReferenceFolder), {
      ...reference.shown,
      texts: [...reference.shown.texts, ...reference.texts],
    });
    folderCommit = await layOver(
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
      folderInstructions: readFolderInstructions(folder, scope, trees.flat()),
      head: checkout?.head ?? (await headOf(folder)),
      sharedReference:
        (plan.reference?.shared && validated.reference?.kind !== 'installed' && scope.readOnly.at(-1)) ||
        null,
      commands: {
        ...commands,
        ...(reinstall && { reinstall: { run: reinstall, fits: [commit, ...(base ? [base] : [])] } }),
      },
      medium: presentation.medium,
      range: range && { ...(await describeRange(validated, range)), base: expect(base, 'a base') },
      included,
      unseen,
      ...kept,
      submodules: submodules.length > 0 ? submodules : undefined,
    },
    folderCommit,
    checkout: checkout &&
      plan.commits && { branch: checkout.branch, head: checkout.head, newBranch: plan.commits.newBranch },
    scope,
    forbidden,
    presentation,
    reference: plan.reference?.location ?? null,
    remarks: [
      {
        title: 'Checks that were not run, because commands are off',
        entries: commands.mode === 'off' ? commands.checks.map(({ name }) => name) : [],
      },
      { title: 'Uncommitted changes, which the run leaves out', entries: uncommittedIn(validated) },
      { title: 'Files that the run does not use', entries: [...leftOut, ...(reference?.unused ?? [])] },
    ],
    warnings: reference?.warnings?.length ? reference.warnings : undefined,
    settings,
    budget,
  };
}

/** Stores what it takes to run the reference during the run: for a measure's rival, or for judges who try it. */
async function keepReferenceAlive(
  paths: RunPaths,
  { reference, commands, presentation, plan }: Validated,
  frozen: Frozen | null,
): Promise<Pick<StoredStart, 'isReferenceUsable' | 'rivalsRunInReference'>> {
  const place = reference?.place ?? null;
  const hasRivals = place?.isFolder && commands.measures?.some(({ bar }) => typeof bar === 'string');
  const isProgram = plan.judgesUseSides && presentation.withReference && presentation.start !== null;
  if ((hasRivals || isProgram) && !statOf(paths.reference.files)) await keepReferenceFiles(paths, place);
  const { recording } = paths.reference;
  if (frozen?.recording) replaceFile(recording, JSON.stringify(frozen.recording), `${recording}.tmp`);
  return {
    ...(hasRivals && { rivalsRunInReference: true }),
    ...((isProgram || frozen?.recording) && { isReferenceUsable: true }),
  };
}

async function describeRange({ folder, scope, checkout }: Validated, range: BranchRange): Promise<Range> {
  const files = range.files.map((file) => ({ ...file, withheld: isWithheld(scope, file.path) }));
  return { ...range, files, pullRequest: await pullRequestText(folder, expect(checkout, 'a checkout')) };
}

export function uncommittedIn({ checkout, scope }: Validated): string[] {
  const paths = checkout?.uncommitted.filter((path) => !isHidden(scope, path)) ?? [];
  return atMost(maxNamed, paths);
}
