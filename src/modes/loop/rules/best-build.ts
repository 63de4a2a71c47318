import type { BestBuild } from '../../../core/run/mode';
import type { Entrant } from '../contest/events';
import { asEntrant, type Contest, lastRound, nameOfBuild } from '../contest/state';
import type { Defect } from '../events';
import type { Lane, Merge, Panel, Round, State } from '../state';
import { compareByMeasures, hasCriticDoubted, shortOfBars } from './measures';
import { isClear, rank, shortfall, sliceVerdicts } from './verdicts';

/** What the run delivers if it ends now. In a classic run, work that no critic has seen is never part of it. */
export function bestBuild(state: State): BestBuild | null {
  const whole = (description: string, commit: string) => ({
    description,
    parts: [{ name: 'build', commit }],
  });

  if (state.contest) {
    const best = bestEntrant(state.contest);
    return best ? whole(nameOfBuild(best), best.commit) : null;
  }

  const panel = bestPanel(state);
  if (panel) return whole(`merge ${mergeJudgedBy(state, panel)}`, panel.commit);

  const merge = bestMerge(state);
  if (merge?.commit)
    return whole(
      `merge ${state.merges.indexOf(merge) + 1}${state.slices.length > 0 ? ', which no panel has judged' : ''}`,
      merge.commit,
    );

  const rounds = [...state.lanes.values()].flatMap((lane) => {
    const round = bestRound(state, lane);
    return round?.build ? [{ name: lane.id, commit: round.build.commit, number: round.number }] : [];
  });
  if (rounds.length === 0) return null;
  return {
    description: rounds.map(({ name, number }) => `round ${number} of ${name}`).join(' with '),
    parts: rounds.map(({ name, commit }) => ({ name, commit })),
  };
}

/** The number of the merge that a panel saw. */
export function mergeJudgedBy({ merges }: State, { commit }: Panel): number {
  return merges.findLastIndex((merge) => merge.commit === commit) + 1;
}

/** A contest's best build or, before the knockout, the first draft that has passed its checks. */
export function bestEntrant({ line, drafts }: Contest): Entrant | undefined {
  const first = drafts.find((draft) => lastRound(draft).faults?.length === 0);
  return line.at(-1) ?? (first && asEntrant(first));
}

/**
 * The panel that judged the best build. In a classic run it is the panels that choose. Of the builds that no other is
 * ahead of, they take the best worst slice, then the most clear slices, then the latest.
 */
export function bestPanel(state: State): Panel | undefined {
  const best = state.contest?.line.at(-1);
  if (state.contest)
    return state.panels.findLast(({ commit, won }) => won !== null && best?.alike.includes(commit));
  const scored = state.panels
    .filter(({ won }) => won !== null)
    .map((panel) => {
      const verdicts = sliceVerdicts(panel).filter((verdict) => verdict !== null);
      const ranks = verdicts.map(rank);
      return { panel, ranks, worst: Math.max(...ranks), clear: verdicts.filter(isClear).length };
    });
  return scored
    .filter(({ ranks }) => !scored.some((other) => isAhead(other.ranks, ranks)))
    .reverse()
    .sort((a, b) => a.worst - b.worst || b.clear - a.clear)[0]?.panel;
}

/** What a panel and the critic of a whole have found in a contest's best build. */
export function defectsOfBest(state: State, contest: Contest): Defect[] {
  const panel = bestPanel(state);
  const merge = state.merges.findLast(({ commit }) => commit === contest.line.at(-1)?.commit);
  const commit = contest.line.at(-1)?.commit ?? '';
  return [...(panel ? shortfall(panel) : []), ...(merge?.defects ?? shortOfBars(state, commit))];
}

/** Better on one slice, and worse on none. A lower rank is better. */
function isAhead(ranks: readonly number[], others: readonly number[]): boolean {
  const leads = ranks.map((own, slice) => (others[slice] ?? own) - own);
  return leads.every((lead) => lead >= 0) && leads.some((lead) => lead > 0);
}

/** The latest that passed its checks. */
export function bestMerge({ merges }: State): Merge | undefined {
  return merges.findLast(({ checked }) => checked);
}

/** The critiqued round with the fewest open items, and of those the best by the measures, and then the latest. */
export function bestRound(state: State, lane: Lane): Round | undefined {
  const unclosed = ({ outcome }: Round) =>
    Object.values(outcome ?? {}).filter((state) => state !== 'closed').length;
  // Once a critic has found a trick, a better number may be a worse build.
  const trustsMeasures = !hasCriticDoubted(state);
  const lead = (one: Round, other: Round) =>
    one.build && other.build && trustsMeasures
      ? compareByMeasures(state, one.build.commit, other.build.commit)
      : 0;
  return lane.rounds
    .filter(({ defects }) => defects !== null)
    .reverse()
    .sort((a, b) => unclosed(a) - unclosed(b) || lead(b, a))[0];
}
