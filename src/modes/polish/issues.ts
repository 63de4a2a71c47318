import { insideRun } from '../../core/run/files';
import { isSameFinding } from '../shared/duplicates';
import type { Group } from './events';
import { hasLanded, type Round } from './state';

/** A group of issues, and `of`, the last round that raised it. It is `parked` if only one critic did. */
export interface Listed {
  of: Round;
  group: Group;
  standing: 'parked' | 'agreed' | 'fixed';
}

/** Lists each issue once, oldest first. An issue that was raised in several rounds is listed under the last. */
export function listIssues(rounds: readonly Round[]): Listed[] {
  return rounds.flatMap((of, index) =>
    of.groups
      .filter(
        (group) =>
          !rounds
            .slice(index + 1)
            .some((later) => later.groups.some((other) => repeats(other, later, group, of))),
      )
      .map((group): Listed => ({
        of,
        group,
        standing: !group.agreed ? 'parked' : isFixed(of, group) ? 'fixed' : 'agreed',
      })),
  );
}

/** Whether a group repeats an earlier one: either its critic says so, or their texts match. */
function repeats(group: Group, round: Round, earlier: Group, earlierRound: Round): boolean {
  return group.issues.some((issue) =>
    earlier.issues.some((old) => {
      const own = earlierRound.reviews.find(({ critic }) => critic === issue.critic)?.issues ?? [];
      const meant = round.number === earlierRound.number + 1 ? own[(issue.repeats ?? 0) - 1] : undefined;
      return (
        (meant?.problem === old.problem && meant.path === old.path) ||
        isSameFinding({ ...issue, title: group.title }, { ...old, title: earlier.title })
      );
    }),
  );
}

/** An issue is fixed if a kept fix changed the file it names. For an issue about a screenshot, any kept fix counts. */
function isFixed(round: Round, { issues }: Group): boolean {
  const changed = round.fix?.changed ?? [];
  return (
    hasLanded(round) && issues.some(({ path }) => insideRun(path) !== undefined || changed.includes(path))
  );
}
