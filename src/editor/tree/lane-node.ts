import type * as vscode from 'vscode';
import { type Board, formatPlace, type Lane } from '../../core/board';
import { formatSpending } from '../../core/cost';
import { joined } from '../../core/text';
import { defectNodes, itemNode } from './item-node';
import { colors, icon, type Node } from './node';

export function laneNode(board: Board, lane: Lane): Node {
  const { run } = board;
  const id = `${run}/${lane.id}`;
  const last = lane.history.at(-1);
  const activity = board.activity.lanes[lane.id];
  const round = lane.rounds > 0 && `round ${lane.rounds}`;
  const state = lane.state === 'running' ? board.state === 'paused' && 'paused' : lane.state;
  const isWork = lane.kind === 'work';
  return {
    id,
    run,
    lane: lane.id,
    label: lane.title,
    description:
      lane.kind === 'judge' || lane.kind === 'list'
        ? (activity ?? lane.detail ?? 'pending')
        : joined(state, round, lane.detail, activity),
    hover: [
      joined(lane.title, state, round, formatSpending(board.cost.byLane[lane.id])),
      activity && `The ${activity}.`,
      last && `Round ${last.number}: ${last.verdict}. ${last.words}`,
      ...(last?.defects ?? []).map((defect) => `${defect.item} at ${formatPlace(defect)}: ${defect.problem}`),
    ],
    icon: laneIcon(board, lane),
    tags: [
      isWork && board.state !== 'ended' && 'notable',
      lane.commit !== null && 'openable',
      lane.id in board.cost.byLane && 'transcribed',
    ],
    expanded: lane.items.length > 0,
    children:
      lane.items.length > 0
        ? lane.items.map((item) => itemNode(board, lane.id, item))
        : defectNodes(run, id, last?.passed ? [] : (last?.defects ?? [])),
  };
}

/** The lanes that judge share one row. */
export function panelNode(board: Board, lanes: Lane[]): Node {
  const clear = lanes.filter(({ history }) => history.at(-1)?.passed).length;
  const voting = board.state === 'running' && lanes.some(({ state }) => state === 'running');
  const round = Math.max(...lanes.map(({ rounds }) => rounds));
  return {
    id: `${board.run}/:panel`,
    run: board.run,
    label: 'Panel',
    description:
      round === 0
        ? 'pending'
        : joined(`vote ${round}`, voting ? 'judging' : `${clear} of ${lanes.length} slices clear`),
    icon: icon('law'),
    expanded: true,
    children: lanes.map((lane) => laneNode(board, lane)),
  };
}

function laneIcon(board: Board, lane: Lane): vscode.ThemeIcon {
  if (lane.state === 'running') return icon(board.state === 'running' ? 'loading~spin' : 'debug-pause');
  if (lane.state === 'stalled') return icon('warning', colors.attention);
  const last = lane.history.at(-1);
  if (lane.kind === 'list') return icon('list-unordered');
  if ((lane.kind === 'judge' || lane.kind === 'review') && last)
    return last.passed ? icon('thumbsup', colors.good) : icon('thumbsdown', colors.bad);
  if (lane.state === 'done') return icon('check', colors.good);
  return icon(lane.kind === 'merge' ? 'git-merge' : 'circle-large-outline', colors.quiet);
}
