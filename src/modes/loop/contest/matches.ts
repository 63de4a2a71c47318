import { expect } from '../../../core/errors';
import { agentStep, type Step } from '../../../core/run/steps';
import { capitalized } from '../../../core/text/format';
import { arrangementOf, blindAccess, blindUse } from '../../shared/blind-vote';
import { type Ballot, verdictForm } from '../forms/verdict';
import { briefMatchJudge, briefPanelist, withAccess } from '../prompts/panelist';
import { captureCheck } from '../rules/checks';
import { compareByMeasures, hasCriticDoubted, meetsEveryBar } from '../rules/measures';
import { gapsOf } from '../rules/verdicts';
import { contestOf, type Loop, type State } from '../state';
import { faultsOf } from './drafts';
import type { Entrant, MatchResult, MatchSide, MatchVote, Purpose } from './events';
import { draftOf, type Hearing, holderOf, lettersIn, type Match, nameOfBuild } from './state';

/** A match is two builds, blind, on the whole rubric, with a new judge for each order. */

/** Sets the best build against a challenger. Checks and measures come before opinions, so the match may be decided at once. */
export function setMatch(loop: Loop, purpose: Purpose, challenger: Entrant): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  const { id, commit } = holderOf(contest);
  emit({ type: 'match-set', purpose, holder: { id, commit }, challenger });
  const result =
    purpose === 'judge-test' ? undefined : resultWithoutJudges(state, { id, commit }, challenger);
  if (result) decide(loop, expect(contest.matches.at(-1), 'a match'), result);
}

function resultWithoutJudges(state: State, holder: Entrant, challenger: Entrant): MatchResult | undefined {
  const sideOf = (lead: number) => (lead === 0 ? null : lead > 0 ? 'holder' : 'challenger');
  const [own, other] = [soundness(state, holder), soundness(state, challenger)];
  if (own !== other || own === 0) return { winner: sideOf(own - other), by: 'faults' };

  const lead = compareByMeasures(state, holder.commit, challenger.commit);
  const [ahead, behind] = lead > 0 ? [holder, challenger] : [challenger, holder];
  // No critic has looked for a trick in a draft. Its numbers cannot oust a merge that meets the bars, or that undid a trick.
  const isDraft = ({ id }: Entrant) => draftOf(contestOf(state), id) !== undefined;
  const isUnproven =
    isDraft(ahead) && !isDraft(behind) && (meetsEveryBar(state, behind.commit) || hasCriticDoubted(state));
  const winner = isUnproven ? null : sideOf(lead);
  return winner !== null || state.slices.length === 0 ? { winner, by: 'measures' } : undefined;
}

/** 0 for a build that judges cannot be shown, 1 for one that fails a check or a guard, and 2 for any other. */
export function soundness(state: State, entrant: Entrant): number {
  const faults = faultsOf(state, entrant);
  return faults.some(({ item }) => item === captureCheck) ? 0 : faults.length > 0 ? 1 : 2;
}

export function matchSteps(loop: Loop, match: Match): Step[] {
  const { hearing, result } = match;
  if (result) return [];
  if (!hearing) return [pairStep(loop, match)];
  return hearing.votes.flatMap((vote, order) => (vote ? [] : [judgeStep(loop, match, hearing, order)]));
}

const indexOf = ({ state }: Loop, match: Match) => contestOf(state).matches.indexOf(match);

function pairStep(loop: Loop, match: Match): Step {
  const { purpose, holder, challenger } = match;
  return {
    kind: 'pair',
    lane: 'matches',
    round: indexOf(loop, match) + 1,
    role: 'pair',
    task: () => ({
      commit: holder.commit,
      rival: purpose === 'judge-test' ? 'padded' : { commit: challenger.commit },
      coins: 1,
    }),
    conclude({ digest, coins: [holderFirst = true], ...own }) {
      const rival = expect(own.rival, 'a rival');
      if (rival.alike) decide(loop, match, { winner: null, by: 'likeness' });
      else
        loop.emit({
          type: 'match-opened',
          match: indexOf(loop, match),
          digest,
          holderFirst,
          origins: { holder: own.origins, challenger: rival.origins },
          sizes: { holder: own.size, challenger: rival.size },
        });
    },
  };
}

function judgeStep(loop: Loop, match: Match, hearing: Hearing, order: number): Step {
  const { state, emit } = loop;
  const { plan, start } = state;
  const items = state.slices.flatMap((slice) => slice.items).map(({ id }) => expect(state.items.get(id), id));
  return agentStep(
    { lane: hearing.lane, round: order + 1, role: 'panelist' },
    verdictForm('blind', items),
    () => {
      const arrangement = arrangementOf(hearing.holderFirst, order > 0);
      const builds = { own: match.holder.commit, rival: match.challenger.commit };
      // The test is of the panel, so its judges are told what a panelist is. A padded copy cannot be used.
      return match.purpose === 'judge-test'
        ? {
            ...briefPanelist({ ...plan, panel: 'blind' }, start, { headings: ['The whole'], items }, items),
            ...blindAccess(hearing.digest, arrangement),
          }
        : withAccess(
            briefMatchJudge(plan, start, items),
            blindUse(start, hearing.digest, arrangement, builds),
          );
    },
    (ballot) => {
      emit({
        type: 'match-voted',
        match: indexOf(loop, match),
        order,
        vote: unblind(ballot, hearing, order),
      });
      const [first, second] = hearing.votes;
      if (first && second)
        decide(loop, match, { winner: first.prefers === second.prefers ? first.prefers : null, by: 'votes' });
    },
  );
}

function unblind(ballot: Ballot, hearing: Hearing, order: number): MatchVote {
  const letters = lettersIn(hearing, order);
  const gaps = (side: MatchSide) => gapsOf(ballot, letters[side], hearing.origins[side]);
  return {
    prefers:
      ballot.choice === 'toss_up' ? null : ballot.choice.endsWith(letters.holder) ? 'holder' : 'challenger',
    clearly: ballot.choice.startsWith('clearly'),
    reasoning: ballot.reasoning,
    gaps: { holder: gaps('holder'), challenger: gaps('challenger') },
  };
}

function decide(loop: Loop, match: Match, result: MatchResult): void {
  loop.emit({ type: 'match-decided', match: indexOf(loop, match), result });
  const text = describeMatch(match);
  loop.say(
    match.hearing
      ? { lane: match.hearing.lane, round: null, text }
      : { lane: null, round: null, text: `${capitalized(text)}.` },
  );
}

/** Its result as a clause, such as "draft 2 beat the plain pass in both orders". */
export function describeMatch({ holder, challenger, result }: Match): string {
  const [one, other] = (result?.winner === 'holder' ? [holder, challenger] : [challenger, holder]).map(
    nameOfBuild,
  ) as [string, string];
  if (!result) return `${one} plays ${other}`;
  if (result.by === 'likeness') return `${one} looks the same to judges as ${other}`;
  if (result.by === 'measures')
    return `${one} ${result.winner ? 'beat' : 'drew with'} ${other} on the measures`;
  if (result.by === 'votes')
    return result.winner ? `${one} beat ${other} in both orders` : `${one} drew with ${other}`;
  return result.winner
    ? `${one} beat ${other}, which fails a check or a guard`
    : `neither ${one} nor ${other} can be shown to judges`;
}
