import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { decodeText } from '../core/encoding';
import type { Scope } from '../core/entries';
import { expect } from '../core/errors';
import { globBase } from '../core/paths';
import type { Arrangement, PairResult, PairTask, Presentation } from '../core/steps';
import { sha256 } from '../storage/files';
import type { Repository } from '../workspace/repository';
import { type Version, versionsAt } from '../workspace/versions';
import { readTextFiles, type TextFile, writeTextFiles } from './reference';
import { deliverablePaths, neutralSide, type Side } from './sides';

export interface PairSources {
  repository: Repository;
  scope: Scope;
  presentation: Presentation;
  /** The reference as it was frozen at launch. */
  referenceFolder: string;
  pairsFolder: string;
}

/** The root of a panelist, which holds `A/` and `B/` and nothing else. */
export function pairFolder(pairsFolder: string, digest: string, arrangement: Arrangement): string {
  return join(pairsFolder, digest, arrangement);
}

/** Lays out a build and the reference for the panel, in both orders. */
export async function preparePair(sources: PairSources, task: PairTask): Promise<PairResult> {
  const { build, reference } = await sidesOf(sources, task.commit);
  const digest = sha256(JSON.stringify(build.files)).slice(0, 24);
  const show = (arrangement: Arrangement, sides: Record<string, TextFile[]>) => {
    const root = pairFolder(sources.pairsFolder, digest, arrangement);
    for (const [name, files] of Object.entries(sides)) writeTextFiles(join(root, name), files);
  };

  if (reference) {
    show('build-first', { A: build.files, B: reference.files });
    show('reference-first', { A: reference.files, B: build.files });
  } else {
    show('build-only', { A: build.files });
  }
  // Gaps of a build with no files still need a place: the first one that should exist.
  const missing = {
    shown: '',
    firstLine: 1,
    path: globBase(expect(sources.presentation.deliverable[0], 'a deliverable')) || '.',
  };
  return {
    digest,
    origins: build.origins.length > 0 ? build.origins : [missing],
    coins: Array.from({ length: task.coins }, () => randomInt(2) === 1),
  };
}

export async function sidesOf(
  sources: PairSources,
  commit: string,
): Promise<{ build: Side; reference?: Side }> {
  const { repository, scope, presentation, referenceFolder } = sources;
  const paths = deliverablePaths([...(await repository.tree(commit)).keys()], presentation, scope);
  const versionOf = await versionsAt(repository, commit, paths);
  const build = neutralSide(textFiles(paths, versionOf), presentation);
  return presentation.withReference
    ? { build, reference: neutralSide(readTextFiles(referenceFolder), presentation) }
    : { build };
}

/** Those of the paths that hold text. */
export function textFiles(paths: readonly string[], versionOf: (path: string) => Version): TextFile[] {
  return paths.flatMap((path) => {
    const version = versionOf(path);
    const decoded = version && version.kind !== 'link' ? decodeText(version.content) : undefined;
    return decoded ? [{ path, text: decoded.text }] : [];
  });
}
