import type * as Board from '../../../core/board';
import { count } from '../../../core/text';
import { sliceTitle } from '../plan/schema';
import { unfinishedPredecessors } from '../rules/aspects';
import { panelLane } from '../rules/panel';
import { ratingWords, sliceVerdicts } from '../rules/verdicts';
import { inRound, type Item, itemsOf, type Lane, type State } from '../state';

export function lanes(state: State): Board.Lane[] {
  const aspects = [...state.lanes.values()].map((lane) => aspectLane(state, lane));
  return [...aspects, integrationLane(state), ...panelLanes(state)];
}

function aspectLane(state: State, lane: Lane): Board.Lane {
  return {
    id: lane.id,
    title: lane.id,
    state: aspectState(state, lane),
    rounds: lane.rounds.length,
    detail: lastVerdict(state, lane),
    items: itemsOf(state, lane).map((item) => boardItem(item, lane)),
  };
}

function aspectState(state: State, lane: Lane): Board.LaneState {
  if (lane.phase === 'done') return 'done';
  if (lane.phase === 'waiting') return 'pending';
  return inRound(lane) && state.ending === null ? 'running' : 'stalled';
}

function lastVerdict(state: State, lane: Lane): string | null {
  const awaited = lane.phase === 'waiting' ? unfinishedPredecessors(state, lane) : [];
  if (awaited.length > 0) return `after ${awaited.join(', ')}`;
  const round = lane.rounds.findLast(({ outcome }) => outcome !== null);
  if (!round) return null;
  return round.defects === null ? 'blocked' : count(round.defects.length, 'defect');
}

function boardItem(item: Item, lane: Lane): Board.Item {
  const commit = item.raisedAt ?? lane.head;
  const defects = item.defects.map(({ path, line, problem }) => ({ path, line, commit, problem }));
  return {
    id: item.id,
    text: item.text,
    state: item.state,
    regressed: item.regressed,
    detail: item.unconfirmed ? 'unconfirmed by builder evidence' : null,
    locations:
      item.changedAt.length > 0 ? item.changedAt : defects.map(({ path, line }) => ({ path, line, commit })),
    defects,
  };
}

function integrationLane({ merges, stage, ending }: State): Board.Lane {
  const defects = merges.findLast((merge) => merge.defects !== null)?.defects;
  const underWay = ending === null && ['merging', 'integrating', 'reviewing'].includes(stage);
  const passed = merges.at(-1)?.defects?.length === 0 && (stage !== 'aspects' || ending !== null);
  return {
    id: 'integration',
    title: 'Integration',
    state: underWay ? 'running' : passed ? 'done' : 'pending',
    rounds: merges.length,
    detail: defects ? count(defects.length, 'defect') : null,
    items: [],
  };
}

function panelLanes({ plan, panels, stage, ending }: State): Board.Lane[] {
  const panel = panels.at(-1);
  const vote = panel?.votes.at(-1);
  const verdicts = panel ? sliceVerdicts(panel) : [];
  return plan.slices.map((slice, index) => {
    const verdict = verdicts[index];
    const current = stage === 'voting' || ending !== null;
    return {
      id: panelLane(index),
      title: `Panel: ${sliceTitle(slice)}`,
      state: !vote || !current ? 'pending' : vote.verdicts[index] ? 'done' : 'running',
      rounds: vote?.round ?? 0,
      detail: verdict ? ratingWords[verdict.rating] : null,
      items: [],
    };
  });
}
