import { join } from 'node:path';
import { shownReferenceFolder } from '../core/run/files';
import { joined, truncate } from '../core/text/format';
import type { Board } from '../core/view/board';
import type { ReportView } from '../core/view/report';
import { buildsOf, layOutBlindPair, requireBuild, type Watcher } from '../engine';
import { buildSide, shotsFolder } from '../evidence/blind/pair';
import { neutralSide, printSide } from '../evidence/blind/sides';
import { type Exhibit, readExhibit } from '../evidence/exhibit';
import { hasSides } from '../evidence/media';

/** The builds and the reference that a report shows, in the form in which judges see them. */
export type Works = Pick<ReportView, 'sides' | 'blind' | 'drafts'>;

const maxSideCharacters = 60_000;

const draftsIn = ({ lanes }: Board) =>
  lanes.flatMap(({ id, kind, title, detail, commit }) =>
    kind === 'draft' && commit !== null ? [{ id, label: joined(title, detail), commit }] : [],
  );
const isBlind = ({ judged, ownVote }: Board) => judged !== undefined && ownVote === null;

/** Changes whenever `worksOf` would give something else. */
export function keyOfWorks({ board, history }: Watcher): string {
  return JSON.stringify([history.rules.bestBuild(), draftsIn(board), isBlind(board) && board.judged?.digest]);
}

/** `files` is the page's address for the run's folder. */
export async function worksOf(run: Watcher, files: string): Promise<Works> {
  const builds = buildsOf(run);
  const { presentation, repository, directory } = builds;
  const { board } = run;
  if (!hasSides(presentation)) return { sides: [], blind: [], drafts: [] };

  const toShown = (label: string, side: Exhibit, folder: string) => ({
    label,
    text: truncate(printSide(side), maxSideCharacters),
    pictures: side.pictures.map(({ path }) => ({ name: path, source: `${files}/${folder}/${path}` })),
  });
  const ofCommit = async (label: string, commit: string) =>
    toShown(label, await buildSide(builds, commit), await shotsFolder(repository, commit));
  const bothSides = async () => {
    const { commit, description } = await requireBuild(run);
    const reference = neutralSide(readExhibit(run.paths.reference.shown), presentation);
    const label = presentation.live ? 'The reference, at launch' : 'The reference';
    return [
      await ofCommit(`Best build: ${description}`, commit),
      ...(presentation.withReference ? [toShown(label, reference, shownReferenceFolder)] : []),
    ];
  };

  const pair = isBlind(board) ? layOutBlindPair(run) : undefined;
  return {
    blind: pair
      ? ['A', 'B'].map((side) => toShown(side, readExhibit(join(directory, pair, side)), `${pair}/${side}`))
      : [],
    sides: board.built && !pair ? await bothSides() : [],
    drafts: await Promise.all(
      draftsIn(board).map(async ({ id, label, commit }) => ({ id, ...(await ofCommit(label, commit)) })),
    ),
  };
}
