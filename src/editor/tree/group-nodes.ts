import { count } from '../../core/text/format';
import type { Board, Lane } from '../../core/view/board';
import { laneNode } from './lane-node';
import { icon, type Node } from './node';

/** The rows that gather lanes of one kind. There is none for no lanes. */

const isRunning = ({ state }: Lane) => state === 'running';

export function draftsNode(board: Board, lanes: Lane[]): Node[] {
  const done = lanes.filter(({ state }) => state === 'done').length;
  const description = done < lanes.length ? `${done} of ${lanes.length} are in` : '';
  return group(board, lanes, 'Drafts', { description, icon: icon('files'), expanded: true });
}

/** It stays closed, since its own line tells of the latest match. */
export function matchesNode(board: Board, lanes: Lane[]): Node[] {
  const latest = lanes.findLast(isRunning) ?? lanes.at(-1);
  const hover = [
    count(lanes.length, 'match', 'matches'),
    ...lanes.map(({ id, detail }) => `${id}: ${detail ?? ''}`),
  ];
  return group(board, lanes, 'Matches', {
    description: latest?.detail ?? '',
    hover,
    icon: icon('arrow-swap'),
  });
}

export function panelNode(board: Board, lanes: Lane[]): Node[] {
  const voting = board.state === 'running' && lanes.some(isRunning);
  const round = Math.max(...lanes.map(({ rounds }) => rounds));
  const description = voting ? `vote ${round} · judging` : board.panel;
  return group(board, lanes, 'Panel', { description, icon: icon('law'), expanded: true });
}

function group(board: Board, lanes: Lane[], label: string, rest: Omit<Node, 'id' | 'run' | 'label'>): Node[] {
  const { run } = board;
  const children = lanes.map((lane) => laneNode(board, lane));
  return lanes.length === 0 ? [] : [{ id: `${run}/:${label.toLowerCase()}`, run, label, children, ...rest }];
}
