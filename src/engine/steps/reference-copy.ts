import { mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Source } from '../../evidence/reference/source';
import type { Commands } from '../../exec/command-runner';
import { CopyRunner } from '../../exec/copy-runner';
import { removeTree } from '../../storage/files';
import { carry } from '../../workspace/carry';
import { copyAt } from '../delivery/build';
import type { RunPaths } from '../store/paths';

/** Keeps the reference's files with the run, so that it can be run later as it was at launch. No agent can read them. */
export async function keepReferenceFiles({ reference }: RunPaths, place: Source['place']): Promise<void> {
  mkdirSync(reference.files, { recursive: true });
  if (!place) return;
  const from = place.isFolder ? place.path : dirname(place.path);
  const paths = place.isFolder
    ? readdirSync(from).filter((entry) => entry !== '.git')
    : [basename(place.path)];
  await carry({ from, to: reference.files, paths, madeIn: from });
}

/** Does `work` in a fresh copy of the kept files, under the same limits as the build. The copy is then deleted. */
export async function inReferenceCopy<T>(
  paths: RunPaths,
  commands: Commands,
  name: string,
  work: (copyRunner: CopyRunner) => Promise<T>,
): Promise<T> {
  const scope = { deliverable: [], hidden: [], readOnly: [], carried: [] };
  const plain: Commands = {
    options: { ...commands.options, scope, setup: null, reinstall: undefined },
    run: (job, stop) => commands.run(job, stop),
  };
  const copy = copyAt(paths, scope, name);
  const from = paths.reference.files;
  try {
    mkdirSync(copy.folder, { recursive: true });
    await carry({ from, to: copy.folder, paths: readdirSync(from), madeIn: from });
    return await work(new CopyRunner(plain, copy, false, () => undefined));
  } finally {
    for (const folder of [copy.folder, join(paths.homes, copy.name)]) removeTree(folder);
  }
}
