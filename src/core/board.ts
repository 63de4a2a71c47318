import type { CostSummary } from './cost';

/** The one view of a run, whatever its mode. `--json` prints it, so a field may be added but never renamed. */
export interface Board extends ModeBoard {
  run: string;
  mode: string;
  state: RunState;
  pauseReason: string | null;
  planPath: string;
  startedAt: number;
  /** Whether a build of this run is in the user's folder. */
  applied: boolean;
  cost: CostSummary;
}

export type RunState = 'running' | 'waiting' | 'paused' | 'ended';
export type Outcome = 'met' | 'not-met';

/** The part of the board that a mode draws. */
export interface ModeBoard {
  title: string;
  outcome: Outcome | null;
  /** The mode's own word for how the run ended. */
  ending: string | null;
  /** Where the run stands, in one sentence. */
  headline: string;
  lanes: Lane[];
  /** The unanswered ones. */
  decisions: Decision[];
  /** What else the user should know about the result. */
  remarks: Remark[];
}

export interface Remark {
  title: string;
  entries: string[];
}

export type LaneState = 'pending' | 'running' | 'done' | 'stalled';

export interface Lane {
  id: string;
  title: string;
  state: LaneState;
  rounds: number;
  /** Its last verdict, or what it waits for. */
  detail: string | null;
  items: Item[];
}

export type ItemState = 'pending' | 'open' | 'closed' | 'stalled' | 'accepted';

export interface Item {
  id: string;
  text: string;
  state: ItemState;
  regressed: boolean;
  detail: string | null;
  /** Where the work changed for this item, or else where its defects are. */
  locations: Location[];
  defects: (Location & { problem: string })[];
}

export interface Location {
  path: string;
  line: number | null;
  /** The commit of the run's private repository in which the line was counted. */
  commit: string;
}

export interface Decision {
  id: string;
  lane: string | null;
  item: string | null;
  /** What stalled, in one sentence. */
  question: string;
  /** What is still wrong. */
  problems: string[];
  /** What was tried. */
  attempts: string[];
  choices: string[];
  /** How to present each of `choices`, in the same order. */
  options: Option[];
}

export interface Option {
  choice: string;
  label: string;
  effect: string;
  /** Set if the choice takes a note. */
  note: { prompt: string; required: boolean; initial: string } | null;
}

export function formatPlace({ path, line }: { path: string; line: number | null }): string {
  return line === null ? path : `${path}:${line}`;
}
