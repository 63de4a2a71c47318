import { sentences } from '../text/format';
import type { Board } from './board';

/** What a board says of the user's last Apply, in the words that every host uses. */

export const interruptedApplyNotice =
  'An Apply or its Undo was interrupted, so your folder may hold only a part of the build.';

/** Whether the run has a build that the user has not taken yet, or whose conflicts they have yet to resolve. */
export function canApply({ built, lastApply, interruptedApply }: Board): boolean {
  return interruptedApply || (built && !(lastApply?.isBest && lastApply.unresolved.length === 0));
}

export function canUndo({ lastApply, interruptedApply }: Board): boolean {
  return interruptedApply || lastApply !== null;
}

/** Whether a run is applied, in a few words for its row in the tree. */
export function appliedLabel({ lastApply, interruptedApply }: Board): string | undefined {
  if (interruptedApply) return 'Apply interrupted';
  if (!lastApply) return undefined;
  const { isBest, branch, inFolder, overruled, unresolved } = lastApply;
  if (unresolved.length > 0) return 'conflicts to resolve';
  const where = inFolder ? `applied${overruled.length > 0 ? ' in part' : ''}` : `on ${branch ?? 'a branch'}`;
  return isBest ? where : `another build ${where}`;
}

export function describeLastApply({ lastApply }: Board): string | undefined {
  if (!lastApply) return undefined;
  const { isBest, branch, inFolder, overruled, unresolved } = lastApply;
  const where = inFolder ? 'applied to your folder' : `put on the branch ${branch ?? ''}`;
  return sentences(
    isBest ? `It has been ${where}.` : `Another of its builds has been ${where}, and this one has not.`,
    describeConflicts(overruled, unresolved),
  );
}

export function describeConflicts(overruled: readonly string[], unresolved: readonly string[]): string {
  return sentences(
    overruled.length > 0 && `Your own version stays where it conflicts, in ${overruled.join(', ')}.`,
    unresolved.length > 0 && `Resolve the conflicts in ${unresolved.join(', ')}.`,
  );
}
