import type * as vscode from 'vscode';
import { formatSpending } from '../../core/run/cost';
import { capitalized, joined } from '../../core/text/format';
import { type Board, formatPlace, type Lane, type Round, shownRound } from '../../core/view/board';
import { describeRounds, unitOf } from '../../core/view/wording';
import { defectNodes, itemNode } from './item-node';
import { colors, icon, type Node } from './node';

export function laneNode(board: Board, lane: Lane): Node {
  const { run } = board;
  const id = `${run}/${lane.id}`;
  const last = shownRound(lane);
  const activity = board.activity.lanes[lane.id];
  const round = describeRounds(lane);
  const state = lane.state === 'running' ? board.state === 'paused' && 'paused' : lane.state;
  const isWork = lane.kind === 'work';
  return {
    id,
    run,
    lane: lane.id,
    label: lane.title,
    description: ['judge', 'list', 'draft', 'match'].includes(lane.kind)
      ? (activity ??
        lane.detail ??
        (lane.state === 'stopped' ? 'no verdict' : state === 'paused' ? state : 'pending'))
      : joined(state, round, lane.detail, activity),
    hover: [
      joined(lane.title, state, round, formatSpending(board.cost.byLane[lane.id])),
      activity && `The ${activity}.`,
      last && `${capitalized(unitOf(lane))} ${last.number}: ${last.verdict}. ${last.words}`,
      ...(last?.defects ?? []).map((defect) => `${defect.item} at ${formatPlace(defect)}: ${defect.problem}`),
    ],
    icon: laneIcon(board, lane),
    tags: [
      isWork && board.state !== 'ended' && 'notable',
      lane.commit !== null && 'openable',
      board.builds.some((build) => build.id === lane.id) && 'takeable',
      lane.id in board.cost.byLane && 'transcribed',
    ],
    expanded: lane.items.length > 0,
    children:
      lane.kind === 'match'
        ? lane.history.map((vote) => voteNode(run, id, vote))
        : lane.items.length > 0
          ? lane.items.map((item) => itemNode(board, lane.id, item))
          : defectNodes(run, id, last?.passed ? [] : (last?.defects ?? [])),
  };
}

function voteNode(run: string, parent: string, { number, verdict, words, defects }: Round): Node {
  const id = `${parent}/${number}`;
  return {
    id,
    run,
    label: `Vote ${number}`,
    description: verdict,
    hover: [words],
    icon: icon('comment-discussion'),
    children: defectNodes(run, id, defects),
  };
}

function laneIcon(board: Board, lane: Lane): vscode.ThemeIcon {
  if (lane.state === 'running') return icon(board.state === 'running' ? 'loading~spin' : 'debug-pause');
  if (lane.state === 'stalled') return icon('warning', colors.attention);
  if (lane.state === 'stopped') return icon('debug-stop', colors.quiet);
  const last = shownRound(lane);
  if (lane.kind === 'list') return icon('list-unordered');
  if (lane.kind === 'match') return icon('arrow-swap');
  if (lane.kind === 'draft' && last) return last.passed ? icon('file') : icon('error', colors.bad);
  if ((lane.kind === 'judge' || lane.kind === 'review') && last)
    return last.passed ? icon('thumbsup', colors.good) : icon('thumbsdown', colors.bad);
  if (lane.state === 'done') return icon('check', colors.good);
  return icon(lane.kind === 'merge' ? 'git-merge' : 'circle-large-outline', colors.quiet);
}
