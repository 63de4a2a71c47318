import type { Board, CheckHistory, Lane } from './board';
import { statusWords } from './commands';
import { formatUsd } from './cost';
import { bullets, count, oneLine, paragraphs } from './text';

/** A run in plain text: where it stands, each lane's rounds and last verdict, what is open, and what it cost. */
export function summarize(board: Board): string {
  const { agentCalls, requests, usd } = board.cost;
  return paragraphs(
    `${oneLine(board.title)}: ${board.ending ?? board.state.toUpperCase()}`,
    [board.pauseReason, board.headline].filter(Boolean).join('\n'),
    bullets(board.lanes.filter(({ kind, rounds }) => kind === 'work' || rounds > 0).map(describeLane)),
    bullets(board.checks.map(describeCheck)),
    ...board.remarks.map(({ title, entries }) => `${title}:\n${bullets(entries.map(oneLine))}`),
    [
      `Commands: ${board.commands.mode}`,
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

function describeCheck({ name, runs }: CheckHistory): string {
  const last = runs.at(-1);
  return oneLine(`Check ${name}: ${last ? `${statusWords[last.status]} on ${last.on}` : 'not run'}`);
}
