import { expect } from '../../../core/errors';
import type { Folds } from '../fold';
import { bendsChecks, contestOf, currentPanel, type State } from '../state';
import type { ContestEvent } from './events';
import { draftOf, type Feedback, holderOf, lastRound, nameOfBuild, newDraftRound } from './state';

/** Bookkeeping alone. What follows from it is for the rules to say, so that old runs keep their meaning. */
export const contestFolds: Folds<ContestEvent> = {
  'angles-proposed'(state, { angles }) {
    contestOf(state).angles.push(...angles);
  },
  'draft-returned'(state, { draft, commit, summary, evidence, blocked }) {
    lastRound(draftIn(state, draft)).build = { commit, summary, evidence, blocked };
  },
  'draft-checked'(state, { draft: id, results, capture, defects }) {
    const round = lastRound(draftIn(state, id));
    Object.assign(round, { faults: defects, capture });
    const { commit } = expect(round.build, 'a build');
    if (results.length > 0)
      state.checked.push({ on: nameOfBuild({ id }), commit, lane: id, results, bent: bendsChecks(defects) });
  },
  'draft-sent-back'(state, { draft: id, defects }) {
    const draft = draftIn(state, id);
    lastRound(draft).faults = defects;
    draft.rounds.push(newDraftRound(defects));
  },

  'match-set'(state, { purpose, holder, challenger }) {
    const [merges, panels] = [state.merges.length, state.panels.length];
    contestOf(state).matches.push({
      purpose,
      holder,
      challenger,
      merges,
      panels,
      hearing: null,
      result: null,
    });
  },
  'match-opened'(state, { match: index, digest, holderFirst, origins, sizes }) {
    const [contest, match] = [contestOf(state), matchAt(state, index)];
    const lane = `match-${contest.matches.filter(({ hearing }) => hearing).length + 1}`;
    match.hearing = { lane, digest, holderFirst, origins, votes: [null, null] };
    // A padded copy has the commit of its original, so the holder comes last.
    contest.sizes.set(match.challenger.commit, sizes.challenger).set(match.holder.commit, sizes.holder);
  },
  'match-voted'(state, { match, order, vote }) {
    expect(matchAt(state, match).hearing, 'a hearing').votes[order] = vote;
  },
  'match-decided'(state, { match, result }) {
    matchAt(state, match).result = result;
  },
  'best-build-set'(state, { entrant, why }) {
    contestOf(state).line.push({ ...entrant, why, merge: null, minor: [] });
  },

  'knockout-ended'(state) {
    const contest = contestOf(state);
    const { id, commit } = holderOf(contest);
    const evidence = draftIn(state, id).rounds.flatMap(({ build }) => build?.evidence ?? []);
    for (const item of state.items.values())
      item.changedAt = evidence
        .filter((place) => place.item === item.id)
        .map(({ path, line }) => ({ path, line, commit }));
    contest.isKnockoutOver = true;
    state.whole = commit;
    state.phase = 'pairing';
  },
  'match-notes-given'(state, { lane, notes }) {
    feedbackFor(state, lane).notes.push(...notes);
  },
  'scout-ended'(state) {
    if (state.panels.length > 0) currentPanel(state).won = false;
    state.phase = 'aspects';
  },
  'minor-defects-found'(state, { items, commit, defects }) {
    const contest = contestOf(state);
    contest.minor = [
      ...contest.minor.filter(({ item }) => !items.includes(item)),
      ...defects.map((defect) => ({ ...defect, commit })),
    ];
  },

  'merge-kept'(state) {
    const contest = contestOf(state);
    const [holder, merge] = [holderOf(contest), state.merges.length];
    Object.assign(holder, { merge, minor: contest.minor });
    contest.challenges.push({ merge, commit: holder.commit, isSetAside: false });
    state.whole = holder.commit;
    state.phase = 'pairing';
  },
  'merge-set-aside'(state, { match, lanes }) {
    const contest = contestOf(state);
    const { commit, minor } = holderOf(contest);
    contest.challenges.push({ merge: state.merges.length, commit, isSetAside: true });
    contest.minor = minor;
    for (const id of lanes) feedbackFor(state, id).lost = matchAt(state, match);
    // The next merge takes every aspect's head, and none may bring back what has lost.
    for (const lane of state.lanes.values()) lane.head = commit;
    state.whole = commit;
    state.mergesSentBack += 1;
    state.phase = 'aspects';
  },
  'panel-voided'(state) {
    Object.assign(currentPanel(state), { won: false, kind: 'void' });
    state.phase = 'pairing';
  },
  'ending-reached'(state, { ending }) {
    contestOf(state).closing = ending;
  },
};

const draftIn = (state: State, id: string) => expect(draftOf(contestOf(state), id), id);
const matchAt = (state: State, index: number) => expect(contestOf(state).matches[index], `match ${index}`);

function feedbackFor(state: State, lane: string): Feedback {
  const { feedback } = contestOf(state);
  const given = feedback.get(lane) ?? { notes: [], lost: null };
  feedback.set(lane, given);
  return given;
}
