import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import type { Presentation } from '../../core/media/presentation';
import { globBase, searchBases } from '../../core/paths';
import type { Scope } from '../../core/run/entries';
import { runFile } from '../../core/run/files';
import type { Arrangement, Origin, PairResult, PairTask } from '../../core/run/steps';
import { sha256, statOf, writeWhole } from '../../storage/files';
import type { Repository } from '../../workspace/repository';
import { versionsIn } from '../../workspace/versions';
import { type Exhibit, isPicture, readExhibit, type Side, writeExhibit } from '../exhibit';
import { mediumOf } from '../media';
import { padded } from './damaged-copies';
import { deliverablePaths, neutralSide, referenceSide, sizeOf, textsOf } from './sides';

export interface Builds {
  repository: Repository;
  scope: Scope;
  presentation: Presentation;
  /** The run's folder. */
  directory: string;
}

/** The root of a panelist, which holds `A/` and `B/` and nothing else. */
export function pairFolder(directory: string, digest: string, arrangement: Arrangement): string {
  return join(directory, 'pairs', digest, arrangement);
}

/** Where in the run's folder the capture of a commit is kept. Equal files are captured once, and so look the same. */
export async function shotsFolder(repository: Repository, commit: string): Promise<string> {
  return `shots/${(await repository.treeOf(commit)).slice(0, 10)}`;
}

/** Lays out a build and its rival for blind judges, in both orders. */
export async function preparePair(
  builds: Builds,
  task: PairTask,
  reference: () => Promise<Exhibit>,
): Promise<PairResult & { warnings: string[] }> {
  const { directory, presentation } = builds;
  const build = await buildSide(builds, task.commit);
  const rival =
    task.rival === 'padded'
      ? { ...padded(build), origins: [] }
      : task.rival && (await buildSide(builds, task.rival.commit));
  const digest = sha256(fingerprint(build) + (rival ? fingerprint(rival) : '')).slice(0, 24);

  const folder = join(directory, 'pairs', digest);
  if (!statOf(folder)) {
    const other =
      rival ??
      (presentation.withReference ? referenceSide(await reference(), build, presentation) : undefined);
    const arrangements: Partial<Record<Arrangement, Exhibit[]>> = other
      ? { 'build-first': [build, other], 'reference-first': [other, build] }
      : { 'build-only': [build] };
    writeWhole(folder, (draft) => {
      for (const [name, sides] of Object.entries(arrangements))
        sides.forEach((side, index) => writeExhibit(join(draft, name, 'AB'.charAt(index)), side));
    });
  }
  // Gaps of a build with no files still need a place: the first one that should exist.
  const path = globBase(presentation.deliverable[0] ?? '') || '.';
  const placed = (origins: Origin[] = []) =>
    origins.length > 0 ? origins : [{ shown: '', firstLine: 1, path, line: null }];
  const other = join(pairFolder(directory, digest, 'build-first'), 'B');
  return {
    digest,
    origins: placed(build.origins),
    size: sizeOf(build),
    rival: statOf(other) && {
      origins: placed(rival?.origins),
      size: sizeOf(readExhibit(other)),
      alike: rival !== undefined && fingerprint(rival) === fingerprint(build),
    },
    coins: Array.from({ length: task.coins }, () => randomInt(2) === 1),
    warnings: build.warnings ?? [],
  };
}

/** Equal for two sides that judges would find the same. How long a program took differs each time. */
function fingerprint(side: Side): string {
  return JSON.stringify({ ...side, origins: undefined, warnings: undefined }).replace(
    /\[It took [^\]]*\]/g,
    '',
  );
}

/** A commit as judges see it. One that is captured must have been captured before. */
export async function buildSide(
  { repository, scope, presentation, directory }: Builds,
  commit: string,
): Promise<Side> {
  if (mediumOf(presentation).isCaptured) {
    const folder = await shotsFolder(repository, commit);
    const { texts, pictures } = readExhibit(join(directory, folder));
    const isPaired = ({ path }: { path: string }) =>
      !presentation.pairsFirstShot || path.startsWith('shot1-');
    const seen = { texts, pictures: pictures.filter(isPaired) };
    const origins = [...seen.texts, ...seen.pictures].map(({ path }) => ({
      shown: path,
      firstLine: 1,
      path: runFile(`${folder}/${path}`),
      line: isPicture(path) ? null : 1,
    }));
    return { ...seen, origins };
  }
  const tree = await repository.tree(commit, searchBases(presentation.deliverable));
  const paths = deliverablePaths([...tree.keys()], presentation, scope);
  const { texts, warnings } = await textsOf(paths, await versionsIn(repository, tree, paths), presentation);
  return { ...neutralSide({ texts, pictures: [] }, presentation), warnings };
}
