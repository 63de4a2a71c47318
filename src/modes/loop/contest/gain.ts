import { rank, sliceVerdicts } from '../rules/verdicts';
import type { Panel, State } from '../state';
import { type Challenge, type Contest, matchesFor } from './state';

export const mergesWithoutGain = 2;

/** Whether the latest merges, since the user last said to go on, have all gained nothing. */
export function hasStoppedImproving(state: State, contest: Contest): boolean {
  const latest = contest.challenges.slice(contest.challengesForgiven).slice(-mergesWithoutGain);
  return (
    latest.length === mergesWithoutGain && !latest.some((challenge) => hasGained(state, contest, challenge))
  );
}

/** A merge gains if it wins its match, or if a slice rates it above every build before it. */
function hasGained({ panels }: State, contest: Contest, { merge, commit, isSetAside }: Challenge): boolean {
  if (isSetAside) return false;
  const match = matchesFor(contest, 'ratchet').find(({ merges }) => merges === merge);
  if (match?.result?.winner === 'challenger') return true;

  const own = panels.findLast((panel) => panel.commit === commit && panel.kind === 'full');
  if (!own) return false;
  const earlier = panels.slice(0, panels.indexOf(own)).filter(({ kind }) => kind !== 'void');
  const ranks = (panel: Panel) => sliceVerdicts(panel).map((verdict) => (verdict ? rank(verdict) : Infinity));
  return ranks(own).some((now, slice) => earlier.every((panel) => now < (ranks(panel)[slice] ?? Infinity)));
}
