import type { CheckResult } from '../../../core/run/commands';
import type { Defect } from '../events';
import { bestMerge, bestPanel, bestRound } from '../rules/best-build';
import { shortfall } from '../rules/verdicts';
import { type Checked, type Item, itemsOf, type Lane, type Merge, type State } from '../state';

/** What is known of the best build, which need not be the latest one. */

/** The merge that is the best build, and what a panel or integration found in it. */
function bestWhole(state: State): { merge: Merge; commit: string; defects: Defect[] } | undefined {
  const panel = bestPanel(state);
  const merge = panel ? state.merges.findLast(({ commit }) => commit === panel.commit) : bestMerge(state);
  return merge?.commit
    ? { merge, commit: merge.commit, defects: panel ? shortfall(panel) : (merge.defects ?? []) }
    : undefined;
}

/** An aspect's items as they stand in the best build. A check or a guard that only later builds raised is not among them. */
export function itemsInBestBuild(state: State, lane: Lane): Item[] {
  const whole = bestWhole(state);
  const then = whole ? whole.merge.items : bestRound(lane)?.items;
  return itemsOf(state, lane).flatMap((now): Item[] => {
    const old = then ? then.find(({ id, lane: owner }) => id === now.id && owner === lane.id) : now;
    const defects = whole?.defects.filter(({ item }) => item === now.id) ?? [];
    const item =
      whole && defects.length > 0
        ? { ...(old ?? now), state: 'open' as const, defects, raisedAt: whole.commit }
        : old;
    if (!item) return [];
    const isShort = item.state === 'open' || item.state === 'stalled';
    return [
      {
        ...item,
        text: now.text,
        state: !isShort ? item.state : now.state === 'accepted' ? 'accepted' : 'open',
      },
    ];
  });
}

/** The number of an aspect's last round that is in the best build. With no aspect, that of the merge. */
export function roundInBestBuild(state: State, lane?: Lane): number | undefined {
  const merge = bestWhole(state)?.merge;
  if (!lane) return merge && state.merges.indexOf(merge) + 1;
  return merge ? merge.rounds.get(lane.id) : bestRound(lane)?.number;
}

/** The times that checks ran on the best build or, where that is joined from rounds, on its parts. */
export function checksOfBestBuild(state: State): Checked[] {
  const whole = bestWhole(state);
  const commits = whole
    ? [whole.commit]
    : [...state.lanes.values()].map((lane) => bestRound(lane)?.build?.commit);
  // Joining the rounds gives what a merge of them held, even if that merge then failed its checks.
  const failedMerge = whole ? undefined : state.checked.slice(1).findLast(({ lane }) => lane === null);
  return state.checked.slice(1).filter((each) => each === failedMerge || commits.includes(each.commit));
}

/** Each check's worst result among those. */
export function resultsOfBestBuild(state: State): CheckResult[] {
  const results = checksOfBestBuild(state).flatMap((each) => each.results);
  return state.start.commands.checks.flatMap(({ name }) => {
    const own = results.filter((result) => result.name === name);
    return own.findLast(({ status }) => status !== 'pass') ?? own.at(-1) ?? [];
  });
}
