import type { Step } from '../../../core/run/steps';
import { contestOf, type Loop } from '../state';
import { advanceDrafts } from './drafts';
import { advanceJudgeTest } from './judge-test';
import { advanceKnockout, advanceScout } from './knockout';
import { matchSteps } from './matches';
import { advancePlainPass } from './plain-pass';
import { advanceRatchet } from './ratchet';

/**
 * The contest strategy. It wraps the classic rules: drafts, a knockout and a scout come before the aspects, each merge
 * plays the best build before its panel, the judge is tested before a win, and the plain pass is played before the end.
 */
export function advanceContest(loop: Loop): void {
  const { state } = loop;
  advancePlainPass(loop);
  if (contestOf(state).closing !== null) return;
  if (state.phase === 'drafting') {
    advanceDrafts(loop);
    advanceKnockout(loop);
  } else if (state.phase === 'challenging') {
    advanceRatchet(loop);
  } else if (state.phase === 'pairing' || state.phase === 'voting') {
    if (state.merges.length === 0) advanceScout(loop);
    else if (state.phase === 'voting') advanceJudgeTest(loop);
  }
}

export function dueMatches(loop: Loop): Step[] {
  return contestOf(loop.state).matches.flatMap((match) => matchSteps(loop, match));
}
