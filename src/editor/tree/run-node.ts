import type * as vscode from 'vscode';
import { formatSpending } from '../../core/run/cost';
import { joined } from '../../core/text/format';
import {
  appliedLabel,
  canApply,
  canUndo,
  describeLastApply,
  interruptedApplyNotice,
} from '../../core/view/applied';
import { type Board, comparisonOffer, type Decision, type Lane } from '../../core/view/board';
import { stateOf } from '../../core/view/wording';
import { describeCost, scriptedNotice } from '../../core/view/report';
import { costSoFar, describeDecision } from '../decisions';
import type { UnreadableRun } from '../runs';
import { titleOf } from '../text';
import { commandNodes } from './command-nodes';
import { draftsNode, matchesNode, panelNode } from './group-nodes';
import { laneNode } from './lane-node';
import { measureNodes } from './measure-nodes';
import { colors, icon, type Node } from './node';

export function runNode(board: Board, newest: boolean): Node {
  const { run, state, lanes } = board;
  const ofKind = (wanted: Lane['kind']) => lanes.filter(({ kind }) => kind === wanted);
  const grouped: Lane['kind'][] = ['draft', 'match', 'judge'];
  return {
    id: run,
    run,
    label: titleOf(board),
    description: joined(stateOf(board), appliedLabel(board), formatSpending(board.cost)),
    hover: [
      board.title,
      board.scripted && scriptedNotice,
      board.pauseReason,
      board.headline,
      board.interruptedApply ? interruptedApplyNotice : describeLastApply(board),
      describeCost(board),
      `Run ${run}`,
    ],
    icon: runIcon(board),
    tags: [
      'run',
      state === 'waiting' ? 'running' : state,
      board.built && 'built',
      canUndo(board) && 'applied',
      canApply(board) && 'unapplied',
      board.builds.length > 1 && 'several',
      comparisonOffer(board) !== undefined && 'comparable',
    ],
    expanded: newest || state !== 'ended',
    children: [
      ...statusNodes(board),
      ...board.warnings.map((label, index) => ({
        id: `${run}/:warning/${index}`,
        run,
        label,
        hover: [label],
        icon: icon('warning', colors.attention),
      })),
      ...board.decisions.map((decision) => decisionNode(board, decision)),
      ...draftsNode(board, ofKind('draft')),
      ...lanes.filter(({ kind }) => !grouped.includes(kind)).map((lane) => laneNode(board, lane)),
      ...matchesNode(board, ofKind('match')),
      ...panelNode(board, ofKind('judge')),
      ...measureNodes(board),
      ...commandNodes(board),
    ],
  };
}

export function unreadableNode({ paths, problem }: UnreadableRun): Node {
  return {
    id: paths.id,
    run: paths.id,
    label: paths.id,
    description: problem,
    hover: [problem],
    icon: icon('error', colors.bad),
    tags: ['unreadable'],
  };
}

function statusNodes({ run, state, pauseReason, headline, activity }: Board): Node[] {
  const row = { id: `${run}/:status`, run };
  if (state === 'ended')
    return [
      {
        ...row,
        label: 'Open the report',
        description: headline,
        hover: [headline],
        icon: icon('graph'),
        command: 'gauntlet.showReport',
      },
    ];
  if (pauseReason !== null) return [{ ...row, label: pauseReason, icon: icon('info'), tags: ['paused'] }];
  return activity.waiting === null ? [] : [{ ...row, label: activity.waiting, icon: icon('clock') }];
}

function decisionNode(board: Board, decision: Decision): Node {
  const id = `${board.run}/:decision/${decision.id}`;
  const rows = (name: string, texts: string[]) =>
    texts.map((label, index): Node => ({
      id: `${id}/${name}/${index}`,
      run: board.run,
      label,
      icon: icon(name),
    }));
  return {
    id,
    expanded: true,
    children: [
      ...rows('comment', decision.problems.slice(0, 3)),
      ...rows('history', decision.attempts.slice(-1)),
      ...rows('credit-card', [costSoFar(board, decision)]),
    ],
    run: board.run,
    decision: decision.id,
    label: 'Decide',
    description: decision.question,
    hover: [describeDecision(board, decision)],
    icon: icon('bell-dot', colors.attention),
    tags: ['decision'],
    command: 'gauntlet.decide',
  };
}

function runIcon({ state, outcome, decisions }: Board): vscode.ThemeIcon {
  if (outcome !== null)
    return outcome === 'met'
      ? icon('verified-filled', colors.good)
      : icon('circle-large-filled', colors.quiet);
  if (decisions.length > 0) return icon('bell-dot', colors.attention);
  return icon(state === 'paused' ? 'debug-pause' : 'pulse');
}
