import type { Board } from './board';

/** What a board says of the user's last Apply, in the words that every host uses. */

export const interruptedApplyNotice =
  'An Apply or its Undo was interrupted, so your folder may hold only a part of the build.';

/** Whether the run has a build that the user has not taken yet. */
export function canApply({ built, lastApply, interruptedApply }: Board): boolean {
  return interruptedApply || (built && !lastApply?.isBest);
}

export function canUndo({ lastApply, interruptedApply }: Board): boolean {
  return interruptedApply || lastApply !== null;
}

/** In a few words, for a row. */
export function appliedLabel({ lastApply, interruptedApply }: Board): string | undefined {
  if (interruptedApply) return 'Apply interrupted';
  if (!lastApply) return undefined;
  const { isBest, branch, inFolder } = lastApply;
  const where = inFolder ? 'applied' : `on ${branch ?? 'a branch'}`;
  return isBest ? where : `another build ${where}`;
}

export function describeLastApply({ lastApply }: Board): string | undefined {
  if (!lastApply) return undefined;
  const { isBest, branch, inFolder } = lastApply;
  const where = inFolder ? 'applied to your folder' : `put on the branch ${branch ?? ''}`;
  return isBest ? `It has been ${where}.` : `Another of its builds has been ${where}, and this one has not.`;
}
