import { join } from 'node:path';
import { originalsFolder, otherBuildFolder, runFile } from '../../core/run/files';
import type { AgentTask } from '../../core/run/steps';
import { replaceFile, statOf } from '../../storage/files';
import type { HeldRun } from '../store/held-run';

/** Larger originals are there to be read, and are not sent unasked. */
const maxOriginalBytes = 16_000;

/** Writes what a task asks for from the run's repository into the run's folder, and gives all that is to be attached. */
export async function attachmentsFor(
  run: HeldRun,
  { diff, originals, otherBuilds = [], root, attach }: AgentTask,
): Promise<string[]> {
  for (const { id, commit } of otherBuilds) await storeChanged(run, commit, 'after', otherBuildFolder(id));
  return [
    ...(diff ? [await storePatch(run, diff)] : []),
    ...attach,
    ...(originals && root.kind !== 'pair' ? await storeOriginals(run, root.commit) : []),
  ];
}

async function storePatch(
  { paths, repository }: HeldRun,
  { from, to }: { from: string; to: string },
): Promise<string> {
  const inner = `logs/changes/${from.slice(0, 8)}-${to.slice(0, 8)}.diff`;
  const file = join(paths.directory, inner);
  if (!statOf(file)) replaceFile(file, (await repository.patch(from, to)).toString(), `${file}.tmp`);
  return runFile(inner);
}

async function storeOriginals(run: HeldRun, commit: string): Promise<string[]> {
  const originals = await storeChanged(run, commit, 'before', originalsFolder);
  const bytes = originals.reduce((sum, { file }) => sum + (statOf(file)?.size ?? 0), 0);
  return bytes <= maxOriginalBytes ? originals.map(({ inner }) => runFile(inner)) : [];
}

/** Writes one version of each file that a commit has changed since the run began into a folder of the run. */
async function storeChanged(
  { paths, repository, history }: HeldRun,
  commit: string,
  version: 'before' | 'after',
  folder: string,
) {
  const files = (await repository.differences(history.started.start.snapshot, commit)).flatMap(
    (difference) => {
      const [inner, object] = [`${folder}/${difference.path}`, difference[version]?.object];
      return object === undefined ? [] : [{ inner, object, file: join(paths.directory, inner) }];
    },
  );
  const missing = files.filter(({ file }) => !statOf(file));
  const contents = await repository.contents(missing.map(({ object }) => object));
  for (const { file, object } of missing)
    replaceFile(file, contents.get(object) ?? '', join(paths.directory, `${folder}.tmp`));
  return files;
}
