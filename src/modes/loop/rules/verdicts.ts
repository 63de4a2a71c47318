import type { Origin } from '../../../core/run/steps';
import { type Defect, type Rating, ratings, type Verdict } from '../events';
import type { Ballot, Side } from '../forms/verdict';
import type { Panel } from '../state';

export const ratingWords: Record<Rating, string> = {
  'clearly-prefers-build': 'clearly prefers the build',
  'prefers-build': 'only narrowly prefers the build',
  'toss-up': 'toss-up',
  'prefers-reference': 'prefers the reference',
  meets: 'meets the rubric',
  'does-not-meet': 'does not meet the rubric',
};

export function isClear(verdict: Verdict | null): boolean {
  return verdict?.rating === 'clearly-prefers-build' || verdict?.rating === 'meets';
}

/** Lower is better. */
export function rank(verdict: Verdict): number {
  return ratings.indexOf(verdict.rating);
}

/** Unblinds a panelist's ballot. */
export function toVerdict(ballot: Ballot, buildSide: Side, origins: readonly Origin[]): Verdict {
  return {
    rating: rate(ballot.choice, buildSide),
    reasoning: ballot.reasoning,
    gaps: gapsOf(ballot, buildSide, origins),
    recognised: ballot.recognised,
  };
}

/** One side's gaps, at their places in its real files. */
export function gapsOf({ gaps }: Ballot, wanted: Side, origins: readonly Origin[]): Defect[] {
  return gaps
    .filter(({ side }) => side === wanted)
    .map(({ item, path, line, problem }) => ({ item, ...realPlace(path, line, origins), problem }));
}

function rate(choice: Ballot['choice'], buildSide: Side): Rating {
  if (choice === 'meets') return 'meets';
  if (choice === 'does_not_meet') return 'does-not-meet';
  if (choice === 'toss_up') return 'toss-up';
  if (choice === `clearly_${buildSide}`) return 'clearly-prefers-build';
  return choice === buildSide ? 'prefers-build' : 'prefers-reference';
}

function realPlace(shown: string, line: number | null, origins: readonly Origin[]) {
  const origin = origins.findLast((o) => o.shown === shown && o.firstLine <= (line ?? 1));
  if (!origin) return { path: origins[0]?.path ?? shown, line: null };
  return {
    path: origin.path,
    line: line === null || origin.line === null ? null : origin.line + line - origin.firstLine,
  };
}

/** The votes count as one panel, in which each slice has the worst of its verdicts. */
export function sliceVerdicts({ votes, buildFirst }: Panel): (Verdict | null)[] {
  return buildFirst.map((_, slice) => {
    const given = votes.flatMap(({ verdicts }) => verdicts[slice] ?? []);
    return given.sort((a, b) => rank(a) - rank(b)).at(-1) ?? null;
  });
}

/** The build's gaps on the slices that fell short. */
export function shortfall(panel: Panel): Defect[] {
  return sliceVerdicts(panel).flatMap((verdict) => (verdict && !isClear(verdict) ? verdict.gaps : []));
}
