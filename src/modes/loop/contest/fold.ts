import { expect } from '../../../core/errors';
import type { Location } from '../../../core/view/board';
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
    if (purpose === 'plain-pass') contestOf(state).isComparisonAsked = false;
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
    const contest = contestOf(state);
    const [last, before] = [contest.matches.at(-1), contest.line.at(-1)];
    const looksTheSame = last?.challenger.id === entrant.id && last.result?.by === 'likeness';
    const alike = [entrant.commit, ...(looksTheSame ? (before?.alike ?? []) : [])];
    const changedAt = new Map<string, Location[]>();
    for (const { build } of draftOf(contest, entrant.id)?.rounds ?? [])
      for (const { item, path, line } of build?.evidence ?? [])
        changedAt.set(item, [...(changedAt.get(item) ?? []), { path, line, commit: entrant.commit }]);
    contest.line.push({ ...entrant, why, merge: null, alike, minor: [], changedAt });
  },

  'knockout-ended'(state) {
    contestOf(state).isKnockoutOver = true;
    startFromBest(state);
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
    const changedAt = new Map([...state.items].map(([id, item]) => [id, item.changedAt]));
    Object.assign(holder, { merge, minor: contest.minor, changedAt });
    contest.challenges.push({ merge, commit: holder.commit, isSetAside: false });
    state.whole = holder.commit;
    state.phase = 'pairing';
  },
  'merge-set-aside'(state, { match, lanes }) {
    const contest = contestOf(state);
    const { commit } = holderOf(contest);
    contest.challenges.push({ merge: state.merges.length, commit, isSetAside: true });
    for (const id of lanes) feedbackFor(state, id).lost = matchAt(state, match);
    startFromBest(state);
    state.mergesSentBack += 1;
    state.phase = 'aspects';
  },
  'panel-voided'(state) {
    Object.assign(currentPanel(state), { won: false, kind: 'void' });
    state.phase = 'pairing';
  },
  'comparison-asked'(state) {
    contestOf(state).isComparisonAsked = true;
  },
  'ending-reached'(state, { ending }) {
    contestOf(state).closing = ending;
  },
};

const draftIn = (state: State, id: string) => expect(draftOf(contestOf(state), id), id);
const matchAt = (state: State, index: number) => expect(contestOf(state).matches[index], `match ${index}`);

/** Forgets all work but the best build. The next merge takes every aspect's head, and none may bring back what has lost. */
function startFromBest(state: State): void {
  const contest = contestOf(state);
  const { commit, minor, changedAt } = holderOf(contest);
  state.whole = commit;
  contest.minor = minor;
  for (const lane of state.lanes.values()) lane.head = commit;
  for (const item of state.items.values()) item.changedAt = changedAt.get(item.id) ?? [];
}

function feedbackFor(state: State, lane: string): Feedback {
  const { feedback } = contestOf(state);
  const given = feedback.get(lane) ?? { notes: [], lost: null };
  feedback.set(lane, given);
  return given;
}
