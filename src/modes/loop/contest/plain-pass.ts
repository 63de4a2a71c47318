import { expect } from '../../../core/errors';
import type { Decision } from '../../../core/view/board';
import { contestOf, type Loop, type State, wholeBuild } from '../state';
import { crown } from './knockout';
import { setMatch } from './matches';
import {
  asEntrant,
  awaitsComparison,
  type Contest,
  holderOf,
  type Match,
  matchesFor,
  plainPass,
} from './state';

/** What the run has earned: its best build plays the plain pass at the end, and before that on request. */

/** The match of the present best build against the plain pass. One from the knockout does not count, since it chose that build. */
export function plainPassMatch(contest: Contest): Match | undefined {
  return matchesFor(contest, 'plain-pass').findLast(({ holder }) => holder.id === contest.line.at(-1)?.id);
}

function isOwed(contest: Contest): boolean {
  return contest.isKnockoutOver && holderOf(contest).id !== plainPass && !plainPassMatch(contest);
}

function playPlainPass(loop: Loop): void {
  setMatch(loop, 'plain-pass', asEntrant(expect(contestOf(loop.state).drafts[0], 'the plain pass')));
}

export function plainPassOffers({ contest }: State): Decision[] {
  if (!contest || !isOwed(contest) || contest.isComparisonAsked || contest.closing !== null) return [];
  const effect = 'Two judges compare them, blind, and the better one is the best build.';
  return [
    {
      id: `b${contest.line.length}`,
      lane: null,
      item: null,
      question: 'Is the best build so far better than a single pass?',
      problems: [],
      attempts: [],
      choices: ['compare'],
      options: [{ choice: 'compare', label: 'Compare', effect, note: null }],
    },
  ];
}

export function advancePlainPass(loop: Loop): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  const match = plainPassMatch(contest);
  if (match?.result?.winner === 'challenger') crown(loop, match.challenger, match);

  // A request waits until the aspects are at work, so that the best build cannot change under a match or a panel.
  const isDue = contest.closing !== null || (contest.isComparisonAsked && state.phase === 'aspects');
  if (isDue && isOwed(contest)) playPlainPass(loop);
  if (contest.closing === null || isOwed(contest) || awaitsComparison(contest)) return;
  // The last match may have been decided without judges just now.
  if (plainPassMatch(contest)?.result?.winner === 'challenger') return;
  // A win belongs to the build that the panel saw, and that was measured.
  const isOutdone = contest.closing === 'won' && wholeBuild(state) !== holderOf(contest).commit;
  emit({ type: 'ended', ending: isOutdone ? 'plain-pass-better' : contest.closing });
}
