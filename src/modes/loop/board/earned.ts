import type { CostSummary } from '../../../core/run/cost';
import type { Baseline } from '../../../core/view/board';
import { plainPassMatch } from '../contest/plain-pass';
import { holderOf, matchesFor, nameOfBuild, plainPass } from '../contest/state';
import type { State } from '../state';

/** What a contest has earned over a single pass, and at what cost. */

export function baseline({ contest }: State, cost: CostSummary): Baseline | null {
  if (!contest?.isKnockoutOver) return null;
  const winner = holderOf(contest).id === plainPass ? null : plainPassMatch(contest)?.result?.winner;
  if (winner === undefined) return null;
  const own = cost.byLane[plainPass];
  const [whole, part] =
    cost.usd && own?.usd
      ? [cost.usd, own.usd]
      : cost.tokens > 0
        ? [cost.tokens, own?.tokens]
        : [cost.requests, own?.requests];
  return {
    result: winner === null ? 'same' : winner === 'holder' ? 'better' : 'worse',
    costRatio: part ? Math.round((10 * whole) / part) / 10 : 1,
  };
}

export function describeEarned(state: State, cost: CostSummary): string {
  const [{ contest }, earned] = [state, baseline(state, cost)];
  if (!contest || !earned) return '';
  const price = `${earned.costRatio} times its cost`;
  const last = matchesFor(contest, 'plain-pass').at(-1);
  if (holderOf(contest).id === plainPass) {
    return last?.result?.winner === 'challenger'
      ? `The plain pass was preferred to ${nameOfBuild(last.holder)}, so it is the best build: the run earned nothing over a single pass, at ${price}.`
      : `Nothing has beaten the plain pass, so the run earned nothing over a single pass, at ${price}.`;
  }
  if (earned.result !== 'better')
    return `No better than a single pass ${last?.result?.by === 'measures' ? 'on the measures' : 'in a blind match'}, at ${price}.`;
  if (last?.result?.by === 'measures') return `Ahead of a single pass on the measures, at ${price}.`;
  return last?.result?.by === 'votes'
    ? `Preferred to a single pass in both orders, at ${price}.`
    : `Better than a single pass, which fails a check or a guard, at ${price}.`;
}
