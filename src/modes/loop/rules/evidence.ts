import { normalizePath } from '../../../core/paths';
import type { LineRange } from '../../../core/run/steps';
import type { Evidence } from '../events';
import type { Item, Lane } from '../state';

/** The commit since which a file must have changed to be evidence for this item. */
export function changedSince(item: Item, lane: Lane): string {
  return item.raisedAt ?? lane.base;
}

/** Keeps the claims whose file is among those that have changed for their item, each moved to the nearest changed lines. */
export function evidenceThatCounts(
  claims: readonly Evidence[],
  changesFor: (item: string) => ReadonlyMap<string, LineRange[]> | undefined,
): Evidence[] {
  return claims.flatMap((claim) => {
    const path = normalizePath(claim.path) ?? claim.path;
    const hunks = changesFor(claim.item)?.get(path);
    return hunks ? [{ item: claim.item, path, line: nearestChangedLine(claim.line, hunks) }] : [];
  });
}

function nearestChangedLine(line: number | null, hunks: readonly LineRange[]): number | null {
  const wanted = line ?? 1;
  const candidates = hunks.map(({ first, last }) => Math.min(Math.max(wanted, first), last));
  return candidates.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0] ?? null;
}
