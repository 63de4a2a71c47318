import { capitalized } from '../../../core/text/format';
import { shortOfBars } from '../rules/measures';
import { createOwners, openItems } from '../rules/send-back';
import { isClear, shortfall } from '../rules/verdicts';
import { contestOf, itemOf, type Loop, nameOf, type State } from '../state';
import { faultsOf } from './drafts';
import type { Entrant, MatchNote } from './events';
import { describeMatch, setMatch, soundness } from './matches';
import { asEntrant, callsForWork, holderOf, lastRound, type Match, matchesFor } from './state';

/** From the drafts to the first round of the aspects: the knockout chooses a draft, and the scout finds where it is behind. */

/** The first draft holds the place, and each other in turn plays whichever holds it then. Those with faults come last. */
export function advanceKnockout(loop: Loop): void {
  const { state, emit } = loop;
  const contest = contestOf(state);
  if (contest.drafts.some((draft) => lastRound(draft).faults === null)) return;
  const played = matchesFor(contest, 'knockout');
  const entrants = contest.drafts.map(asEntrant).sort((a, b) => soundness(state, b) - soundness(state, a));
  const [last, next] = [played.at(-1), entrants[played.length + Math.min(1, contest.line.length)]];
  if (last?.result === null) return;
  if (last?.result.winner === 'challenger') crown(loop, last.challenger, last);

  if (!next) emit({ type: 'knockout-ended' });
  else if (contest.line.length > 0) setMatch(loop, 'knockout', next);
  else
    emit({ type: 'best-build-set', entrant: next, why: 'As the first in the knockout, it held the place.' });
}

/** Makes a build the best one, on the strength of a match. */
export function crown({ emit }: Loop, entrant: Entrant, match: Match): void {
  emit({ type: 'best-build-set', entrant, why: `${capitalized(describeMatch(match))}.` });
}

/** Once the scout has voted, gives each aspect what there is for it to do. A build that cannot be shown has no scout. */
export function advanceScout(loop: Loop): void {
  const { state, emit, say } = loop;
  const contest = contestOf(state);
  const [best, scout] = [holderOf(contest), state.panels.at(-1)];
  const verdicts = scout?.votes[0]?.verdicts ?? [];
  if (scout ? verdicts.includes(null) : state.slices.length > 0 && soundness(state, best) > 0) return;
  emit({ type: 'scout-ended' });

  const won = state.slices.filter((_, index) => isClear(verdicts[index] ?? null));
  for (const { id } of won.flatMap(({ items }) => items))
    emit({ type: 'item-closed', ...nameOf(itemOf(state, id)) });
  const defects = [
    ...(scout ? shortfall(scout) : []),
    ...faultsOf(state, best),
    ...shortOfBars(state, best.commit),
  ];
  createOwners(loop, defects);
  const opened = openItems(loop, defects);

  const all = notesOn(state, best);
  for (const lane of state.lanes.values()) {
    const notes = all.filter(({ item }) => lane.items.includes(item));
    if (notes.length > 0) emit({ type: 'match-notes-given', lane: lane.id, notes });
    const hasWork =
      opened.some((item) => item.lane === lane.id) ||
      callsForWork(contest.feedback.get(lane.id)) ||
      lane.notes.length > 0;
    // One that comes after others enters as in a classic run, from their work once they are done.
    if (!hasWork) emit({ type: 'aspect-done', lane: lane.id });
    else if (lane.after.length === 0)
      emit({ type: 'aspect-entered', lane: lane.id, commit: best.commit, conflicts: [] });
  }
  if (scout)
    say({
      lane: null,
      round: null,
      text: `The scout found ${won.length} of ${verdicts.length} slices clear.`,
    });
}

/** Where a draft fell short of a rival, there is something to take. Where the rival fell short, there is something to keep. */
function notesOn(state: State, { id }: Entrant): MatchNote[] {
  return matchesFor(contestOf(state), 'knockout').flatMap((match) => {
    const [own, rival] =
      match.holder.id === id ? (['holder', 'challenger'] as const) : (['challenger', 'holder'] as const);
    const other = match[rival].id;
    const votes = match[own].id === id ? (match.hearing?.votes ?? []) : [];
    // Both judges praise much the same, so one list of what to keep is enough.
    const toKeep = votes.find((vote) => vote?.gaps[rival].length)?.gaps[rival] ?? [];
    return [
      ...votes
        .flatMap((vote) => vote?.gaps[own] ?? [])
        .map((gap) => ({ ...gap, kind: 'take' as const, other })),
      ...toKeep.map((gap) => ({ ...gap, kind: 'keep' as const, other })),
    ];
  });
}
