import type { Board, Lane } from './board';
import { formatUsd } from './cost';
import { bullets, count, oneLine, paragraphs } from './text';

/** A run in plain text: where it stands, each lane's rounds and last verdict, what is open, and what it cost. */
export function summarize(board: Board): string {
  const { agentCalls, requests, usd } = board.cost;
  return paragraphs(
    `${oneLine(board.title)}: ${board.ending ?? board.state.toUpperCase()}`,
    [board.pauseReason, board.headline].filter(Boolean).join('\n'),
    bullets(board.lanes.filter(({ kind, rounds }) => kind === 'work' || rounds > 0).map(describeLane)),
    ...board.remarks.map(({ title, entries }) => `${title}:\n${bullets(entries.map(oneLine))}`),
    [
      `Cost: ${count(agentCalls, 'agent call')}, ${count(requests, 'request')}, ${formatUsd(usd)}`,
      `Plan: ${board.planPath}`,
      `Run:  ${board.run}`,
    ].join('\n'),
  );
}

function describeLane({ title, kind, state, rounds, detail }: Lane): string {
  const facts = [state, rounds > 0 && count(rounds, 'round'), detail].filter(Boolean);
  return oneLine(`${kind === 'judge' ? `Panel on ${title}` : title}: ${facts.join(', ')}`);
}
