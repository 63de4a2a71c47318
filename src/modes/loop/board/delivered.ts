import type { CheckResult } from '../../../core/run/commands';
import { faultsOf } from '../contest/drafts';
import type { Contest } from '../contest/state';
import type { Defect } from '../events';
import { bestBuild, bestEntrant, bestMerge, bestPanel, bestRound, defectsOfBest } from '../rules/best-build';
import { isClear, shortfall, sliceVerdicts } from '../rules/verdicts';
import { type Checked, type Item, itemsOf, type Lane, type Merge, newItem, type State } from '../state';

/** What is known of the best build, which need not be the latest one. */

interface Whole {
  commit: string;
  /** Undefined for a contest's draft that has not been through integration. */
  merge: Merge | undefined;
  items: Item[];
  /** What a panel, integration or the checks found in it. */
  defects: Defect[];
}

/** The best build, if it is one whole and not joined from rounds. */
function bestWhole(state: State): Whole | undefined {
  if (state.contest) return bestOfContest(state, state.contest);
  const panel = bestPanel(state);
  const merge = panel ? state.merges.findLast(({ commit }) => commit === panel.commit) : bestMerge(state);
  return merge?.commit
    ? {
        merge,
        commit: merge.commit,
        items: merge.items,
        defects: panel ? shortfall(panel) : (merge.defects ?? []),
      }
    : undefined;
}

/** An item that no aspect worked on is closed in a build once a critic has passed the whole, or a panelist its slice. */
function bestOfContest(state: State, contest: Contest): Whole | undefined {
  const best = bestEntrant(contest);
  if (!best) return undefined;
  const merge = state.merges[(contest.line.at(-1)?.merge ?? 0) - 1];
  const panel = bestPanel(state);
  const won = state.slices.filter((_, index) => panel && isClear(sliceVerdicts(panel)[index] ?? null));
  const isPassed = ({ id }: Item) =>
    merge !== undefined || won.some(({ items }) => items.some((item) => item.id === id));
  const inDraft = ({ id, text, measure, lane }: Item) => ({
    ...newItem({ id, text, measure }, lane),
    changedAt: contest.line.at(-1)?.changedAt.get(id) ?? [],
  });
  const items = merge?.items ?? [...state.items.values()].map(inDraft);
  return {
    commit: best.commit,
    merge,
    items: items.map((item) =>
      item.state === 'pending' && isPassed(item) ? { ...item, state: 'closed' } : item,
    ),
    defects: [...defectsOfBest(state, contest), ...faultsOf(state, best)],
  };
}

/** An aspect's items as they stand in the best build. A check or a guard that only later builds raised is not among them. */
export function itemsInBestBuild(state: State, lane: Lane): Item[] {
  const whole = bestWhole(state);
  const then = whole ? whole.items : bestRound(state, lane)?.items;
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

/** The number of an aspect's last round that is in the best build. With no aspect, that of the merge. 0 if none is. */
export function roundInBestBuild(state: State, lane?: Lane): number | undefined {
  const whole = bestWhole(state);
  if (!whole) return lane && bestRound(state, lane)?.number;
  if (!whole.merge) return 0;
  return lane ? whole.merge.rounds.get(lane.id) : state.merges.indexOf(whole.merge) + 1;
}

/** The times that checks ran on the best build or, where that is joined from rounds, on its parts. */
export function checksOfBestBuild(state: State): Checked[] {
  const whole = bestWhole(state);
  const commits = bestBuild(state)?.parts.map(({ commit }) => commit) ?? [];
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
