import { mean, reaches } from '../../shared/plateau';
import type { Ending, Review, Verdict } from '../events';
import { agreedIn, checkFaults, currentRound, hasFailed, type State } from '../state';

const nearWithin = 4;
export const passesInARow = 3;
const plateau = { rounds: 3, minGain: 2 };
const failuresInARow = 2;

export function scoreRound(
  reviews: readonly Review[],
  target: number,
): { average: number; verdict: Verdict } {
  const average = mean(reviews.map(({ score }) => score));
  return {
    average,
    verdict: reaches(average, target) ? 'PASS' : reaches(average, target - nearWithin) ? 'NEAR' : 'CONTINUE',
  };
}

/** Scripts match this line, so its form never changes. */
export function roundLine(
  number: number,
  reviews: readonly Review[],
  { average, verdict }: ReturnType<typeof scoreRound>,
): string {
  return `ROUND ${number} | avg=${average.toFixed(1)} | ${reviews.map(({ critic, score }) => `${critic}=${score}`).join(' ')} | verdict=${verdict}`;
}

/** Call this before the round's fix, because the scores say nothing about the work after it. */
export function hasPassed(state: State): boolean {
  const { rounds } = state;
  return (
    checkFaults(state).length === 0 &&
    rounds.length >= passesInARow &&
    rounds.slice(-passesInARow).every(({ scored }) => scored?.verdict === 'PASS')
  );
}

export function endingAfterRound(state: State): Ending | undefined {
  const { rounds, plan } = state;
  const round = currentRound(state);
  const gain = (round.scored?.average ?? 0) - (rounds.at(-plateau.rounds)?.scored?.average ?? -Infinity);
  if (rounds.length >= failuresInARow && rounds.slice(-failuresInARow).every(hasFailed))
    return 'FAILED ROUNDS';
  // A round that passes is on its way to three in a row, and has nothing more to gain.
  if (!reaches(gain, plateau.minGain) && agreedIn(round).length === 0 && round.scored?.verdict !== 'PASS')
    return 'PLATEAU';
  return rounds.length >= plan.cap ? 'CAP REACHED' : undefined;
}
