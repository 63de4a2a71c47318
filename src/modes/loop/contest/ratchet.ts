import { defectsOfBest } from '../rules/best-build';
import { reopen, unaccepted } from '../rules/send-back';
import { stallRunIfDue } from '../rules/stalls';
import { contestOf, lanesAtWorkSince, type Loop, mergedCommit, nameOf } from '../state';
import { crown } from './knockout';
import { setMatch } from './matches';
import { holderOf, type Match, matchesFor } from './state';

/** A merge that has passed integration replaces the best build unless it loses to it, so the best never gets worse. */
export function advanceRatchet(loop: Loop): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  const merge = { id: `merge-${state.merges.length}`, commit: mergedCommit(state) };
  const match = matchesFor(contest, 'ratchet').find(({ challenger }) => challenger.id === merge.id);
  if (!match) {
    // The merge's critic has seen the items that no aspect had to work on.
    for (const item of state.items.values())
      if (item.state === 'pending') emit({ type: 'item-closed', ...nameOf(item) });
    const lost = matchesFor(contest, 'plain-pass').find(
      ({ holder, result }) => holder.commit === merge.commit && result?.winner === 'challenger',
    );
    if (merge.commit === holderOf(contest).commit) emit({ type: 'merge-kept' });
    else if (lost) setAside(loop, lost);
    else setMatch(loop, 'ratchet', merge);
  } else if (match.result?.winner === 'holder') {
    setAside(loop, match);
  } else if (match.result) {
    crown(loop, merge, match);
    emit({ type: 'merge-kept' });
  }
}

/** The aspects start again from the best build, whose own defects are then still to be closed. */
function setAside(loop: Loop, match: Match): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  const { commit } = holderOf(contest);
  const lanes = lanesAtWorkSince(state, contest.challenges.at(-1)?.merge ?? null).map(({ id }) => id);
  emit({ type: 'merge-set-aside', match: contest.matches.indexOf(match), lanes });

  const reopened = reopen(loop, unaccepted(state, defectsOfBest(state, contest)));
  for (const lane of lanes.filter((id) => !reopened.some((item) => item.lane === id)))
    emit({ type: 'aspect-entered', lane, commit, conflicts: [] });
  stallRunIfDue(loop);
}
