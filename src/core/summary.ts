import { type Board, type CheckHistory, formatPlace, type Item, type Lane, wordFor } from './board';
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
    bullets(board.lanes.flatMap(({ items }) => items.filter(({ finding }) => finding)).map(describeFinding)),
    ...board.account
      .filter(({ urgent }) => urgent)
      .map(({ title, claims }) => `${title}:\n${bullets(claims.map(({ text }) => oneLine(text)))}`),
    board.account.length > 0 && '`gauntlet report` has the whole account.',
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

function describeFinding(item: Item): string {
  const place = item.locations[0] ? ` at ${formatPlace(item.locations[0])}` : '';
  return oneLine(`${item.id} (${item.detail ?? ''}, ${wordFor(item)})${place}: ${item.text}`);
}

function describeCheck({ name, runs }: CheckHistory): string {
  const last = runs.at(-1);
  return oneLine(`Check ${name}: ${last ? `${statusWords[last.status]} on ${last.on}` : 'not run'}`);
}
