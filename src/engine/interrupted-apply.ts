import { Applier } from '../workspace/apply';
import type { RunView } from './delivery';

/**
 * An Apply or an Undo that was killed half way leaves its record pending. Nothing is done about that until the user
 * asks, since they may have cleaned up or switched branches meanwhile.
 */

export function applierOf({ paths }: Pick<RunView, 'paths'>): Applier {
  return new Applier(paths.applies, paths.folder, paths.rescued);
}

/** A record that the journal already names was killed only after all its work was done. */
export function isInterrupted(run: RunView): boolean {
  const applier = applierOf(run);
  if (!applier.isPending()) return false;
  const { id, purpose } = applier.read('pending');
  const isApplied = (wanted: string) => run.history.applies.some((apply) => apply.id === wanted);
  return 'applies' in purpose ? !isApplied(id) : isApplied(purpose.undoes);
}
