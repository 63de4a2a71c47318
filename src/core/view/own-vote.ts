import { sentences } from '../text/format';
import type { OwnVote } from './board';

/** What the user can say of a blind pair. `skip` reveals the sides without a vote. */
export const ownChoices = ['A', 'B', 'toss-up', 'skip'] as const;
export type OwnChoice = (typeof ownChoices)[number];

const votes = {
  build: 'You preferred the build.',
  reference: 'You preferred the reference.',
  neither: 'You called it a toss-up.',
};

/** Reveals the sides of a pair that the user has judged. */
export function describeOwnVote({ prefers, buildSide }: OwnVote): string {
  const sides =
    buildSide === 'A' ? 'A was the build, and B the reference.' : 'A was the reference, and B the build.';
  return sentences(sides, prefers && votes[prefers]);
}
