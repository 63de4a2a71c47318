import { formatUsd } from '../run/cost';
import { bullets, count, oneLine, paragraphs } from '../text/format';
import {
  type Board,
  type CheckHistory,
  type Claim,
  formatPlace,
  type Item,
  type Lane,
  type MeasureHistory,
} from './board';
import { describeCurrentRun } from './check-history';
import { describeCurrentMeasurement } from './measure-history';
import { stateOfLane, unitOf, wordFor } from './wording';

/** A run in plain text: where it stands, each lane's rounds and last verdict, what is open, and what it cost. */
export function summarize(board: Board): string {
  const { agentCalls, requests, usd } = board.cost;
  return paragraphs(
    `${oneLine(board.title)}: ${board.ending ?? board.state.toUpperCase()}`,
    [board.pauseReason, board.headline].filter(Boolean).join('\n'),
    board.warnings.length > 0 && `Warnings:\n${bullets(board.warnings.map(oneLine))}`,
    bullets(
      board.lanes
        .filter(({ kind, rounds }) => kind === 'work' || rounds > 0)
        .map((lane) => describeLane(board, lane)),
    ),
    bullets([...board.checks.map(describeCheck), ...(board.measures ?? []).map(describeMeasureHistory)]),
    bullets(board.lanes.flatMap(({ items }) => items.filter(({ finding }) => finding)).map(describeFinding)),
    ...board.account
      .filter(({ urgent }) => urgent)
      .map(({ title, claims }) => `${title}:\n${bullets(claims.map(describeClaim))}`),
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

function describeLane(board: Board, lane: Lane): string {
  const { title, kind, rounds, shown = rounds, detail } = lane;
  const facts = [
    stateOfLane(board, lane),
    rounds > 0 && count(rounds, unitOf(lane)),
    shown !== rounds &&
      board.state === 'ended' &&
      `${shown === 0 ? 'none' : `${unitOf(lane)} ${shown}`} delivered`,
    detail,
  ].filter(Boolean);
  return oneLine(
    `${kind === 'judge' ? `Panel on ${title}` : title}: ${kind === 'match' ? (detail ?? '') : facts.join(', ')}`,
  );
}

function describeClaim({ text, links }: Claim): string {
  const places = links.filter(({ commit }) => commit !== null).map(formatPlace);
  return oneLine(places.length > 0 ? `${text} (${places.join(', ')})` : text);
}

function describeFinding(item: Item): string {
  const place = item.locations[0] ? ` at ${formatPlace(item.locations[0])}` : '';
  return oneLine(`${item.id} (${item.detail ?? ''}, ${wordFor(item)})${place}: ${item.text}`);
}

function describeCheck(check: CheckHistory): string {
  return oneLine(`Check ${check.name}: ${describeCurrentRun(check)}`);
}

function describeMeasureHistory(history: MeasureHistory): string {
  return oneLine(`Measure ${history.name}: ${describeCurrentMeasurement(history)}`);
}
