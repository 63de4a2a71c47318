import { followLine } from '../../core/text/follow-line';
import { type Board, formatPlace, type Location } from '../../core/view/board';
import { decodeText } from '../../storage/encoding';
import { Repository } from '../../workspace/repository';
import type { Watcher } from '../store/watcher';

/** A place is recorded as it was in its round. A report shows it in the delivered build, where its line may have moved. */
export async function withLinesOfBuild({ board, paths, history }: Watcher): Promise<Board> {
  const repository = new Repository(paths.repository);
  const texts = new Map<string, string | undefined>();
  async function textAt(commit: string, path: string) {
    const key = `${commit}:${path}`;
    if (!texts.has(key)) {
      const bytes = await repository.fileAt(commit, path);
      texts.set(key, bytes && decodeText(bytes)?.text);
    }
    return texts.get(key);
  }
  async function follow(place: Location & { label?: string }) {
    const { path, line, commit, build } = place;
    // A place in the user's own version opens there.
    if (line === null || !commit || !build || [build, history.started.folderCommit].includes(commit)) return;
    const [before, after] = [await textAt(commit, path), await textAt(build, path)];
    if (before === undefined || after === undefined) return;
    const isNamedByPlace = place.label === formatPlace(place);
    Object.assign(place, { line: followLine(before, after, line), commit: build });
    if (isNamedByPlace) place.label = formatPlace(place);
  }

  const account = structuredClone(board.account);
  const lanes = board.lanes.map((lane) => ({ ...lane, items: structuredClone(lane.items) }));
  for (const link of account.flatMap(({ claims }) => claims.flatMap(({ links }) => links)))
    await follow(link);
  for (const place of lanes.flatMap(({ items }) => items.flatMap(({ locations }) => locations)))
    await follow(place);
  return { ...board, account, lanes };
}
