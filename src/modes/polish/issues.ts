import { insideRun } from '../../core/run/files';
import { isSameFinding } from '../shared/duplicates';
import type { Group } from './events';
import { hasLanded, type Round } from './state';

/** An issue as it was last grouped, in the round `of`. */
export interface Listed {
  of: Round;
  group: Group;
  standing: 'parked' | 'agreed' | 'fixed';
}

/** Every issue of a run once, oldest first. One that a later round raised again stands as that round left it. */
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

/** A critic knows best whether it means its own earlier issue. Failing its word, the texts decide. */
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

/** It takes a kept change to a file that the issue names. A screenshot names none, so there any change counts. */
function isFixed(round: Round, { issues }: Group): boolean {
  const changed = round.fix?.changed ?? [];
  return (
    hasLanded(round) && issues.some(({ path }) => insideRun(path) !== undefined || changed.includes(path))
  );
}
