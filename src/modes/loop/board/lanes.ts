import type * as Board from '../../../core/board';
import type { Arrangement } from '../../../core/steps';
import { locate } from '../../../core/board';
import { count } from '../../../core/text';
import type { Defect } from '../events';
import { sliceTitle } from '../plan/schema';
import { unfinishedPredecessors } from '../rules/aspects';
import { arrange, panelLane } from '../rules/panel';
import { isClear, ratingWords, sliceVerdicts } from '../rules/verdicts';
import { inRound, type Item, itemsOf, type Lane, type State } from '../state';

export function lanes(state: State): Board.Lane[] {
  const aspects = [...state.lanes.values()].map((lane) => aspectLane(state, lane));
  return [...aspects, integrationLane(state), ...panelLanes(state)];
}

function located(defects: readonly Defect[], commit: string): Board.Round['defects'] {
  return defects.map((defect) => locate(defect, commit));
}

function aspectLane(state: State, lane: Lane): Board.Lane {
  const history = lane.rounds.flatMap(
    ({ number, build, faults, capture, defects: critique, outcome }): Board.Round[] => {
      if (!build || !outcome) return [];
      const defects = critique ?? faults;
      const verdict = build.blocked !== null ? 'blocked' : count(defects.length, 'defect');
      const passed =
        build.blocked === null &&
        defects.length === 0 &&
        !Object.values(outcome).some((standing) => standing === 'open' || standing === 'regressed');
      return [
        {
          number,
          verdict,
          passed,
          words: build.summary,
          defects: located(defects, build.commit),
          captured: capture?.files ?? [],
          items: outcome,
        },
      ];
    },
  );
  const awaited = lane.phase === 'waiting' ? unfinishedPredecessors(state, lane) : [];
  return {
    id: lane.id,
    title: lane.id,
    kind: 'work',
    state: aspectState(state, lane),
    rounds: lane.rounds.length,
    detail: awaited.length > 0 ? `after ${awaited.join(', ')}` : (history.at(-1)?.verdict ?? null),
    items: itemsOf(state, lane).map((item) => boardItem(item, lane)),
    commit: lane.rounds[0]?.build ? lane.head : null,
    history,
  };
}

function aspectState(state: State, lane: Lane): Board.LaneState {
  if (lane.phase === 'done') return 'done';
  if (lane.phase === 'waiting') return 'pending';
  return inRound(lane) && state.ending === null ? 'running' : 'stalled';
}

function boardItem(item: Item, lane: Lane): Board.Item {
  const defects = located(item.defects, item.raisedAt ?? lane.head);
  return {
    id: item.id,
    text: item.text,
    state: item.state,
    regressed: item.regressed,
    detail: item.unconfirmed ? 'unconfirmed by builder evidence' : null,
    locations:
      item.changedAt.length > 0
        ? item.changedAt
        : defects.map(({ path, line, commit }) => ({ path, line, commit })),
    defects,
  };
}

function integrationLane({ merges, stage, ending }: State): Board.Lane {
  const history = merges.flatMap(({ commit, summary, capture, defects }, index): Board.Round[] => {
    if (commit === null || defects === null) return [];
    const [verdict, passed] = [count(defects.length, 'defect'), defects.length === 0];
    return [
      {
        number: index + 1,
        verdict,
        passed,
        words: summary,
        defects: located(defects, commit),
        captured: capture?.files ?? [],
        items: {},
      },
    ];
  });
  const underWay = ending === null && ['merging', 'integrating', 'checking', 'reviewing'].includes(stage);
  const passed = merges.at(-1)?.defects?.length === 0 && (stage !== 'aspects' || ending !== null);
  return {
    id: 'integration',
    title: 'Integration',
    kind: 'merge',
    state: underWay ? 'running' : passed ? 'done' : 'pending',
    rounds: merges.length,
    detail: history.at(-1)?.verdict ?? null,
    items: [],
    commit: merges.findLast(({ checked }) => checked)?.commit ?? null,
    history,
  };
}

function panelLanes(state: State): Board.Lane[] {
  const panel = state.panels.at(-1);
  const vote = panel?.votes.at(-1);
  const verdicts = panel ? sliceVerdicts(panel) : [];
  const inSession = state.stage === 'voting' && state.ending === null;
  return state.plan.slices.map((slice, index) => {
    const verdict = verdicts[index];
    const current = vote?.verdicts[index] && (inSession || state.ending !== null);
    return {
      id: panelLane(index),
      title: sliceTitle(slice),
      kind: 'judge',
      state: current ? 'done' : inSession ? 'running' : 'pending',
      rounds: vote?.round ?? 0,
      detail: verdict ? ratingWords[verdict.rating] : null,
      items: [],
      commit: null,
      history: sliceHistory(state, index),
    };
  });
}

/** A panelist speaks of A and B, which mean nothing to the user without this. */
const sideKeys: Record<Arrangement, string> = {
  'build-first': '(The build was side A.) ',
  'reference-first': '(The build was side B.) ',
  'build-only': '',
};

function sliceHistory(state: State, slice: number): Board.Round[] {
  return state.panels.flatMap((panel) =>
    panel.votes.flatMap(({ round: number, verdicts }, vote) => {
      const given = verdicts[slice];
      if (!given) return [];
      const [verdict, passed] = [ratingWords[given.rating], isClear(given)];
      const words = sideKeys[arrange(state, panel, vote, slice)] + given.reasoning;
      return [
        {
          number,
          verdict,
          passed,
          words,
          defects: located(given.gaps, panel.commit),
          captured: [],
          items: {},
        },
      ];
    }),
  );
}
