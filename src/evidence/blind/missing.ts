import type { Objection } from '../../core/guards/change';
import { globBase, searchBases } from '../../core/paths';
import { versionsIn } from '../../workspace/versions';
import { mediumOf } from '../media';
import { isDocumentPath } from '../documents';
import type { Builds } from './pair';
import { deliverablePaths, textsOf } from './sides';

/** The entries of a plan's `deliverable` of which judges would see nothing in this commit. */
export async function missingDeliverables(
  { repository, scope, presentation }: Omit<Builds, 'directory'>,
  commit: string,
): Promise<Objection[]> {
  const tree = await repository.tree(commit, searchBases(presentation.deliverable));
  const all = [...tree.keys()];
  const { files } = mediumOf(presentation);
  const whole = files ? deliverablePaths(all, presentation, scope) : [];
  const versionOf = await versionsIn(repository, tree, whole);
  const texts = new Map(
    (await textsOf(whole, versionOf, presentation, Infinity)).texts.map(({ path, text }) => [path, text]),
  );
  const hasWords = (path: string) => Boolean(texts.get(path)?.trim());
  // A picture beside the text is no fault, and neither is an empty file in a program, such as `__init__.py`.
  const isHarmless = (path: string) =>
    texts.has(path) ? files?.mayBeEmpty : versionOf(path)?.kind !== 'link' && !isDocumentPath(path);

  return presentation.deliverable.flatMap((entry) => {
    const paths = deliverablePaths(all, { ...presentation, deliverable: [entry] }, scope);
    const isSeen = !files || paths.some(hasWords) || (whole.some(hasWords) && paths.every(isHarmless));
    if (paths.length > 0 && isSeen) return [];
    const fault = paths.length === 0 ? 'matches no file' : 'has no text that can be read';
    const problem = `The deliverable "${entry}" ${fault}, so judges would see nothing of it.`;
    return [{ path: paths[0] ?? (globBase(entry) || '.'), line: null, problem }];
  });
}
