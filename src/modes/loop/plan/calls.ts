import type { Launch } from '../../../core/run/mode';
import type { LoopPlan } from './schema';

type Shape = Pick<LoopPlan, 'cap' | 'contest'> & Record<'aspects' | 'slices', readonly unknown[]>;

/** How many agent calls a short and a long run of this plan would take. */
export function likelyCalls(plan: Shape): Launch['calls'] {
  return plan.contest ? contestCalls(plan, plan.contest) : classicCalls(plan);
}

/** A short run has two rounds an aspect and wins its first panel. A long one has four merges, each with a panel. */
function classicCalls({ aspects, slices, cap }: Shape): Launch['calls'] {
  const rounds = (perEntry: number) => aspects.length * Math.min(perEntry, cap ?? Infinity);
  const [few, many] = [rounds(2), rounds(4) + 3 * rounds(1)];
  const merged = aspects.length > 1 ? 1 : 0;
  return [
    { role: 'builder', builds: true, few, many },
    { role: 'critic', builds: false, few: few + merged, many: many + 4 * merged },
    { role: 'integrator', builds: true, few: merged, many: 4 * merged },
    { role: 'panelist', builds: false, few: 2 * slices.length, many: 5 * slices.length },
  ];
}

/** After the drafts, a short run has one round an aspect and one merge. A long one has three merges. */
function contestCalls(
  { aspects, slices, cap }: Shape,
  { drafts, angles }: NonNullable<Shape['contest']>,
): Launch['calls'] {
  const [few, many] = [aspects.length, aspects.length * (Math.min(2, cap ?? 2) + 2)];
  const merged = aspects.length > 1 ? 1 : 0;
  const planned = angles.length < drafts - 1 ? 1 : 0;
  // The knockout, one match a merge, the test of the judge and the plain pass; the scout, the panels and a confirmation.
  const judges = (merges: number) =>
    (slices.length > 0 ? 2 * (drafts - 1 + merges + 2) : 0) + (merges + 2) * slices.length;
  return [
    { role: 'planner', builds: false, few: planned, many: planned },
    { role: 'builder', builds: true, few: drafts + few, many: drafts + many },
    { role: 'critic', builds: false, few: few + merged, many: many + 3 * merged },
    { role: 'integrator', builds: true, few: merged, many: 3 * merged },
    { role: 'panelist', builds: false, few: judges(1), many: judges(3) },
  ];
}
