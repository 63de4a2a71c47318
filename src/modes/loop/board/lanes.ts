import { count } from '../../../core/text/format';
import type * as Board from '../../../core/view/board';
import { locate } from '../../../core/view/board';
import type { Defect } from '../events';
import { unfinishedPredecessors } from '../rules/aspects';
import { bestMerge } from '../rules/best-build';
import { inRound, isEnding, type Item, itemsOf, type Lane, type State } from '../state';
import { draftLanes, matchLanes } from './contest-lanes';
import { itemsInBestBuild, roundInBestBuild } from './delivered';
import { numbersOf } from './measures';
import { panelLanes } from './panel';

export function lanes(state: State): Board.Lane[] {
  const aspects = [...state.lanes.values()].map((lane) => aspectLane(state, lane));
  return [
    ...draftLanes(state),
    ...aspects,
    integrationLane(state),
    ...matchLanes(state),
    ...panelLanes(state),
  ];
}

function located(defects: readonly Defect[], commit: string): Board.Round['defects'] {
  return defects.map((defect) => locate(defect, commit));
}

function aspectLane(state: State, lane: Lane): Board.Lane {
  const history = lane.rounds.flatMap(
    ({ number, build, faults, capture, defects: critique, outcome, reopened }): Board.Round[] => {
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
          reopened,
        },
      ];
    },
  );
  const items = state.ending === null ? itemsOf(state, lane) : itemsInBestBuild(state, lane);
  const shown = state.ending === null ? undefined : roundInBestBuild(state, lane);
  const open = items.filter((item) => item.state === 'open').length;
  const isSentBack = open > 0 && history.at(-1)?.passed === true;
  const verdict =
    state.ending !== null && history.length > 0
      ? `${open === 0 ? 'nothing' : open} open`
      : isSentBack
        ? 'sent back'
        : history.at(-1)?.verdict;
  const awaited =
    lane.phase === 'waiting' && state.ending === null && (state.contest?.isKnockoutOver ?? true)
      ? unfinishedPredecessors(state, lane)
      : [];
  return {
    id: lane.id,
    title: lane.id,
    kind: 'work',
    state: aspectState(state, lane),
    rounds: lane.rounds.length,
    detail:
      awaited.length > 0
        ? `after ${awaited.join(', ')}`
        : (verdict ?? (lane.phase === 'done' ? 'nothing to do' : null)),
    items: items.map((item) => boardItem(state, item, lane)),
    commit: lane.rounds[(shown ?? 0) - 1]?.build?.commit ?? (lane.rounds[0]?.build ? lane.head : null),
    shown,
    history,
  };
}

function aspectState(state: State, lane: Lane): Board.LaneState {
  if (lane.phase === 'done') return 'done';
  if (isEnding(state)) return 'stopped';
  if (lane.phase === 'waiting') return 'pending';
  return inRound(lane) ? 'running' : 'stalled';
}

function boardItem(state: State, item: Item, lane: Lane): Board.Item {
  const defects = located(item.defects, item.raisedAt ?? lane.head);
  return {
    id: item.id,
    text: item.text,
    state: item.state,
    regressed: item.regressed,
    detail: item.unconfirmed ? 'unconfirmed by builder evidence' : (numbersOf(state, item) ?? null),
    locations:
      item.changedAt.length > 0
        ? item.changedAt
        : defects.map(({ path, line, commit }) => ({ path, line, commit })),
    defects,
  };
}

function integrationLane(state: State): Board.Lane {
  const { merges, phase, ending } = state;
  const shown = ending === null ? undefined : roundInBestBuild(state);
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
  const underWay = ending === null && ['merging', 'integrating', 'checking', 'reviewing'].includes(phase);
  const passed = merges.at(-1)?.defects?.length === 0 && (phase !== 'aspects' || ending !== null);
  return {
    id: 'integration',
    title: 'Integration',
    kind: 'merge',
    state: underWay ? 'running' : passed ? 'done' : ending === null ? 'pending' : 'stopped',
    rounds: merges.length,
    detail: history.findLast(({ number }) => number === (shown ?? number))?.verdict ?? null,
    items: [],
    commit: (merges[(shown ?? 0) - 1] ?? bestMerge(state))?.commit ?? null,
    shown,
    history,
  };
}
