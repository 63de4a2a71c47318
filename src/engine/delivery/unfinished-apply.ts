import { Applier } from '../../workspace/apply';
import { holdsMarkers } from '../../workspace/three-way';
import type { RunView } from './build';

/** What an Apply can leave for the user to finish. */

export function applierOf({ paths }: Pick<RunView, 'paths'>): Applier {
  return new Applier(paths.applies, paths.folder, paths.rescued);
}

/**
 * Whether an Apply or an Undo was killed half way. It leaves a pending record, which is not acted on until the user
 * asks, since they may have cleaned up or switched branches. If the journal records the operation, it had finished.
 */
export function isInterrupted(run: RunView): boolean {
  const applier = applierOf(run);
  if (!applier.isPending()) return false;
  const { id, purpose } = applier.read('pending');
  const isApplied = (wanted: string) => run.history.applies.some((apply) => apply.id === wanted);
  return 'applies' in purpose ? !isApplied(id) : isApplied(purpose.undoes);
}

/** The files that still hold the conflict markers of the last Apply. */
export function unresolvedIn({ paths, history }: RunView): string[] {
  return (history.applies.at(-1)?.marked ?? []).filter((path) => holdsMarkers(paths.folder, path));
}
