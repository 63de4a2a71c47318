import * as z from 'zod';
import { describeMeasure, describeMeasurement } from '../measures/measure';
import { encodePath } from '../paths';
import { describeConfinement } from '../run/commands';
import { formatSpending, formatTokens, formatUsd } from '../run/cost';
import { insideRun } from '../run/files';
import { bullets, capitalized, count, oneLine, paragraphs, sentences, sparkline } from '../text/format';
import { describeLastApply } from './applied';
import {
  type Board,
  type Chapter,
  type CheckHistory,
  formatPlace,
  type Lane,
  type Link,
  location,
  type MeasureHistory,
  type Round,
  standingOf,
} from './board';
import { describeCurrentRun } from './check-history';
import { plotOf } from './measure-history';
import { unitOf } from './wording';
import { ownChoices } from './own-vote';
import type { Shown } from './wizard';

/** What the report page and the Markdown report have in common. */

/** What the report page is sent. */
export interface ReportView {
  board: Board;
  /** The best build and the reference as judges see them. Empty until there is a build. */
  sides: Shown[];
  /** The same two as A and B, for as long as the user can judge them blind. */
  blind: Shown[];
  /** A contest's drafts, each under its lane's id. */
  drafts: (Shown & { id: string })[];
  /** The address of the run's folder, for its pictures. */
  files: string;
  actions: { id: string; label: string }[];
}

export const reportMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('act'), action: z.string() }),
  z.object({ type: z.literal('draft'), lane: z.string(), action: z.enum(['open', 'apply']) }),
  z.object({ type: z.literal('vote'), choice: z.enum(ownChoices) }),
  z.object({ type: z.literal('decide'), decision: z.string() }),
  z.object({ type: z.literal('open'), location }),
]);
export type ReportMessage = z.infer<typeof reportMessage>;

export const scriptedNotice =
  'This is a demo. Every reply is scripted: no model was called, and nothing was spent.';

export function describeCost({ cost, budget }: Board): string {
  const limits = [
    budget.usd !== null && formatUsd(budget.usd),
    budget.requests !== null && count(budget.requests, 'request'),
  ];
  const limit = limits.filter(Boolean).join(' and ');
  const spent = `${formatUsd(cost.usd)}${cost.usd === null ? ` (${formatTokens(cost.tokens)})` : ''}, ${count(cost.agentCalls, 'agent call')}, ${count(cost.requests, 'request')}`;
  return limit === '' ? spent : `${spent}, of a budget of ${limit}`;
}

/** Text from a user or a model, so that Markdown shows it as it is and links nothing. On GitHub, only code is never a mention. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(
      /((?<![a-z\d])@\w[\w@./-]*)|[\\`*_[\]<>|~$&#!@]|:(?=\/\/)|(?<=\bwww)\./gi,
      (found, mention?: string) => (mention ? `\`${mention}\`` : `\\${found}`),
    )
    .replace(/^[-+=]|(?<=^\d+)[.)](?!\S)/, '\\$&');
}

/** `linkStart` goes before a path in the user's folder to make it a link. With null there are no links. A run's own files never get one. */
export function toMarkdown(board: Board, linkStart: string | null): string {
  const text = escapeMarkdown;
  const ofKind = (kind: Lane['kind']) =>
    board.lanes.filter(
      (lane) => lane.kind === kind && (kind === 'work' ? lane.items : lane.history).length > 0,
    );
  const roles = Object.entries(board.cost.byRole).map(([role, spent]) => [
    role,
    String(spent.requests),
    formatUsd(spent.usd),
  ]);
  return paragraphs(
    `# ${text(board.title)}`,
    board.scripted && scriptedNotice,
    `**${board.ending ?? board.state.toUpperCase()}.** ${text(sentences(board.pauseReason, board.headline, describeLastApply(board)))}`,
    board.warnings.length > 0 && `## Warnings\n\n${bullets(board.warnings.map(text))}`,
    board.decisions.length > 0 &&
      `## Waiting for you\n\n${bullets(board.decisions.map(({ question }) => text(question)))}`,
    ...(board.measures ?? []).map(printMeasure),
    ...board.account.map((chapter) => printChapter(chapter, linkStart)),
    ...board.remarks.map(({ title, entries }) => `## ${text(title)}\n\n${bullets(entries.map(text))}`),
    ofKind('work').length > 0 && '## Items by round',
    ...ofKind('work').map(
      (lane) => `### ${text(lane.title)} (${formatSpending(board.cost.byLane[lane.id])})\n\n${grid(lane)}`,
    ),
    ...ofKind('merge').map((lane) => paragraphs(`## ${text(lane.title)}`, ...printRounds(lane))),
    ofKind('match').length > 0 && '## Matches',
    ...ofKind('match').map((lane) => paragraphs(`### ${text(lane.title)}`, ...printRounds(lane))),
    ofKind('judge').length > 0 && '## Verdicts',
    ...ofKind('judge').map((lane) => paragraphs(`### ${text(lane.title)}`, ...printRounds(lane))),
    '## Commands',
    text(describeConfinement(board.commands)),
    board.checks.length > 0 && table(['Check', 'Command', 'At the start', 'Now'], board.checks.map(checkRow)),
    '## Cost',
    `${text(describeCost(board))}.`,
    roles.length > 0 && table(['Role', 'Requests', 'Cost'], roles),
    `Run ${board.run}.`,
  );
}

function printChapter({ title, claims, table: given, chart }: Chapter, linkStart: string | null): string {
  const link = ({ label, path, line }: Link) => {
    if (insideRun(path) !== undefined) return `(${escapeMarkdown(`${label}: ${path}`)})`;
    if (linkStart === null) return `(${escapeMarkdown(label)})`;
    return `[${escapeMarkdown(label)}](<${linkStart}${encodePath(path)}${line === null ? '' : `#L${line}`}>)`;
  };
  return paragraphs(
    `## ${escapeMarkdown(title)}`,
    given && table(given.head.map(escapeMarkdown), given.rows),
    chart && bullets(sparklines(chart)),
    bullets(
      claims.map(({ text, links }) => [escapeMarkdown(text), links.map(link).join(', ')].join(' ').trim()),
    ),
  );
}

function sparklines({ lines, target }: NonNullable<Chapter['chart']>): string[] {
  const all = [target, ...lines.flatMap(({ values }) => values)];
  return lines.map(({ name, values }) => `${sparkline(values, all)} ${escapeMarkdown(name)}`);
}

function printMeasure(history: MeasureHistory): string {
  const rows = history.runs.map((run) => [run.on, describeMeasurement(history, run), String(run.samples)]);
  return paragraphs(
    `## The measure ${escapeMarkdown(history.name)}`,
    `${escapeMarkdown(describeMeasure(history))} ${plotOf(history)}`.trim(),
    rows.length > 0 && table(['On', 'Result', 'Samples'], rows),
  );
}

function checkRow(check: CheckHistory): string[] {
  const { name, command, runs } = check;
  return [
    name,
    command,
    describeCurrentRun({ name, command, runs: runs.slice(0, 1) }),
    describeCurrentRun(check),
  ];
}

/** An item's cell in the table of rounds. */
export function describeStanding({ items, reopened }: Round, id: string): string {
  return `${reopened?.includes(id) ? 'sent back, then ' : ''}${items[id] ?? ''}`;
}

function grid({ items, history }: Lane): string {
  const rows = items.map((item) => [
    `${item.id} ${item.text}`,
    ...history.map((round) => describeStanding(round, item.id)),
    standingOf(item),
  ]);
  const defects = ['Defects', ...history.map((round) => String(round.defects.length)), ''];
  return table(['Item', ...history.map(({ number }) => `Round ${number}`), 'Now'], [...rows, defects]);
}

function printRounds(lane: Lane): string[] {
  return lane.history.map(({ number, verdict, words, defects }) =>
    paragraphs(
      `**${capitalized(unitOf(lane))} ${number}: ${verdict}.** ${escapeMarkdown(words)}`.trim(),
      bullets(
        defects.map((defect) =>
          escapeMarkdown(`${defect.item} at ${formatPlace(defect)}: ${defect.problem}`),
        ),
      ),
    ),
  );
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [line(head), line(head.map(() => '---')), ...rows.map((row) => line(row.map(escapeMarkdown)))].join(
    '\n',
  );
}
