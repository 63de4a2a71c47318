import { createLogUpdate } from 'log-update';
import { formatSpending, formatUsd } from '../../core/run/cost';
import { count, joined, oneLine, truncate, withoutControls } from '../../core/text/format';
import type { Board } from '../../core/view/board';
import { stateOf, unitOf } from '../../core/view/wording';
import { columns, tell } from '../output';

const redrawMs = 250;
const maxLanes = 12;

/** Keeps a run's state at the bottom of a terminal, below the lines of its progress. */
export class LiveBoard {
  private readonly screen = createLogUpdate(process.stderr);
  private readonly startedAt = Date.now();
  private readonly timer = setInterval(() => this.draw(), redrawMs);
  /** Set while a question has the terminal. */
  private heldBack: string[] | undefined;

  constructor(private readonly look: () => Board) {}

  tell(text: string): void {
    if (this.heldBack) {
      this.heldBack.push(text);
      return;
    }
    this.screen.clear();
    tell(text);
  }

  /** Gives the terminal to `ask`. What happens meanwhile is told afterwards. */
  async aside<T>(ask: () => Promise<T>): Promise<T> {
    this.hide();
    const lines = (this.heldBack = []);
    try {
      return await ask();
    } finally {
      this.heldBack = undefined;
      lines.forEach(tell);
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.hide();
  }

  private hide(): void {
    this.screen.clear();
    this.screen.done();
  }

  private draw(): void {
    if (this.heldBack) return;
    const width = process.stderr.columns || 80;
    const lines = describeLive(this.look(), Date.now() - this.startedAt);
    this.screen(lines.map((line) => truncate(withoutControls(line), width - 1)).join('\n'));
  }
}

function describeLive(board: Board, elapsedMs: number): string[] {
  const { activity, budget, cost } = board;
  const lanes = board.lanes.filter(({ state }) => state === 'running' || state === 'stalled');
  const rows = lanes.slice(0, maxLanes).map((lane) => {
    const closed = lane.items.filter(({ state }) => state === 'closed').length;
    return [
      '',
      truncate(oneLine(lane.title), 24),
      lane.rounds > 0 ? `${unitOf(lane)} ${lane.rounds}` : '',
      lane.kind === 'work' ? `${closed}/${lane.items.length} closed` : '',
      oneLine(activity.lanes[lane.id] ?? lane.state),
    ];
  });
  const limit =
    budget.usd !== null
      ? formatUsd(budget.usd)
      : budget.requests !== null && count(budget.requests, 'request');
  const minutes = Math.floor(elapsedMs / 60_000);
  return [
    '',
    joined(
      truncate(oneLine(board.title), 30),
      stateOf(board),
      `${formatSpending(cost)}${limit ? ` of ${limit}` : ''}`,
      `${minutes}:${String(Math.floor(elapsedMs / 1000) % 60).padStart(2, '0')}`,
      'Ctrl+C pauses',
    ),
    ...(rows.length > 0 ? columns(rows).split('\n') : []),
    ...(lanes.length > maxLanes ? [`  and ${lanes.length - maxLanes} more`] : []),
    ...(activity.waiting === null ? [] : [`  ${oneLine(activity.waiting)}`]),
  ];
}
