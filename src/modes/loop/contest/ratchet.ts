import { reopen, unaccepted } from '../rules/send-back';
import { stallRunIfDue } from '../rules/stalls';
import { shortfall } from '../rules/verdicts';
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
    if (merge.commit === holderOf(contest).commit) emit({ type: 'merge-kept' });
    else setMatch(loop, 'ratchet', merge);
  } else if (match.result?.winner === 'holder') {
    setAside(loop, match);
  } else if (match.result) {
    crown(loop, merge, match);
    emit({ type: 'merge-kept' });
  }
}

/** The aspects start again from the best build, whose own gaps are then still to be closed. */
function setAside(loop: Loop, match: Match): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  const { commit } = holderOf(contest);
  const lanes = lanesAtWorkSince(state, contest.challenges.at(-1)?.merge ?? null).map(({ id }) => id);
  emit({ type: 'merge-set-aside', match: contest.matches.indexOf(match), lanes });

  const panel = state.panels.findLast((each) => each.commit === commit);
  const reopened = reopen(loop, panel ? unaccepted(state, shortfall(panel)) : []);
  for (const lane of lanes.filter((id) => !reopened.some((item) => item.lane === id)))
    emit({ type: 'aspect-entered', lane, commit, conflicts: [] });
  stallRunIfDue(loop);
}
