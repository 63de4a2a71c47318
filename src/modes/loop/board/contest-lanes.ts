import { joined } from '../../../core/text/format';
import { type Lane, locate } from '../../../core/view/board';
import { lane, round } from '../../shared/board';
import { itemsIn } from '../contest/drafts';
import type { MatchVote, Purpose } from '../contest/events';
import { describeMatch } from '../contest/matches';
import {
  angleOf,
  type Contest,
  type Draft,
  lastRound,
  lettersIn,
  type Match,
  matchesFor,
  missingAngles,
  nameOfBuild,
  plainPass,
} from '../contest/state';
import type { State } from '../state';

export function draftLanes({ contest, phase }: State): Lane[] {
  if (!contest) return [];
  const hasBegun = phase !== 'baseline' && missingAngles(contest) === 0;
  return contest.drafts.map((draft) => {
    const history = draft.rounds.flatMap(({ build, faults, capture }, index) =>
      build && faults
        ? round({
            number: index + 1,
            verdict: faults.length === 0 ? 'drafted' : `fails ${itemsIn(faults)}`,
            passed: faults.length === 0,
            words: build.summary,
            defects: faults.map((fault) => locate(fault, build.commit)),
            captured: capture?.files ?? [],
          })
        : [],
    );
    return lane({
      id: draft.id,
      title: joined(draft.id, angleNameOf(contest, draft)),
      kind: 'draft',
      state: lastRound(draft).faults ? 'done' : hasBegun ? 'running' : 'pending',
      rounds: hasBegun ? draft.rounds.length : 0,
      detail: fateOf(contest, draft),
      commit: lastRound(draft).faults ? (lastRound(draft).build?.commit ?? null) : null,
      history,
    });
  });
}

export function angleNameOf(contest: Contest, draft: Draft): string | undefined {
  return draft.id === plainPass ? 'plain pass' : angleOf(contest, draft)?.id;
}

/** How a draft has fared in the knockout. */
export function fateOf(contest: Contest, draft: Draft): string | null {
  const { faults } = lastRound(draft);
  if (!faults) return null;
  const last = matchesFor(contest, 'knockout').findLast(({ holder, challenger }) =>
    [holder.id, challenger.id].includes(draft.id),
  );
  const failing = faults.length > 0 && `fails ${itemsIn(faults)}`;
  if (!last?.result) return failing || 'drafted';
  const kept = last[last.result.winner ?? 'holder'];
  if (kept.id === draft.id) return joined(contest.isKnockoutOver ? 'won the knockout' : 'leads', failing);
  return joined(`${last.result.winner ? 'lost to' : 'did not beat'} ${nameOfBuild(kept)}`, failing);
}

const purposes: Record<Purpose, string> = {
  knockout: 'knockout',
  ratchet: 'for the best build',
  'judge-test': 'test of the judge',
  'plain-pass': 'against the plain pass',
};

/** Only a match that went to judges is a lane. */
export function matchLanes({ contest, ending }: State): Lane[] {
  return (contest?.matches ?? []).flatMap((match) => {
    const { hearing, purpose, result } = match;
    if (!hearing) return [];
    return lane({
      id: hearing.lane,
      title: joined(hearing.lane, purposes[purpose]),
      kind: 'match',
      state: result ? 'done' : ending === null ? 'running' : 'stopped',
      rounds: hearing.votes.length,
      detail: describeMatch(match),
      history: hearing.votes.flatMap((vote, order) =>
        vote ? describeVote(match, vote, order, lettersIn(hearing, order)) : [],
      ),
    });
  });
}

function describeVote(
  match: Match,
  { prefers, clearly, reasoning, gaps }: MatchVote,
  order: number,
  letters: ReturnType<typeof lettersIn>,
) {
  const sides = (['holder', 'challenger'] as const).toSorted((a, b) => letters[a].localeCompare(letters[b]));
  const key = sides.map((side) => `${letters[side]} was ${nameOfBuild(match[side])}`).join(', and ');
  return round({
    number: order + 1,
    verdict:
      prefers === null ? 'toss-up' : `${clearly ? 'clearly ' : ''}prefers ${nameOfBuild(match[prefers])}`,
    passed: true,
    words: `(${key}.) ${reasoning}`,
    defects: sides
      .filter((side) => match[side].id !== 'padded')
      .flatMap((side) =>
        gaps[side].map((gap) =>
          locate({ ...gap, problem: `In ${nameOfBuild(match[side])}: ${gap.problem}` }, match[side].commit),
        ),
      ),
  });
}
