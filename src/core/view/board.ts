import * as z from 'zod';
import type { Measure, Measurement } from '../measures/measure';
import type { CheckStatus, Denial, RunCommands } from '../run/commands';
import type { Budget, CostSummary } from '../run/cost';
import { insideRun } from '../run/files';

/** The one view of a run, whatever its mode. `--json` prints it, so a field may be added but never renamed. */
export interface Board extends ModeBoard {
  run: string;
  mode: string;
  state: RunState;
  pauseReason: string | null;
  planPath: string;
  startedAt: number;
  baseline: Baseline | null;
  /** What judges miss of the reference or the best build, and what looks wrong in what they get. */
  warnings: string[];
  /** What the user chose when they judged the best build blind. */
  ownVote: OwnVote | null;
  /** Answers that may be given, though nothing waits for them. */
  offers: Decision[];
  /** Whether there is a build to apply. */
  built: boolean;
  /** Whether that build has been applied to the user's folder. */
  applied: boolean;
  /** The last Apply that has not been undone. It may have taken another build than the best, or only made a branch. */
  lastApply: LastApply | null;
  /** Whether an Apply or an Undo was killed half way, and waits for the user to finish it or take it back. */
  interruptedApply: boolean;
  cost: CostSummary;
  budget: Budget;
  commands: Pick<RunCommands, 'mode' | 'hosts' | 'outside'>;
  /** What the sandbox stopped, but for hosts that have been allowed since. */
  denials: (Denial & { step: string })[];
  /** Whether its replies come from the demo's script, and not from a model. */
  scripted: boolean;
  activity: Activity;
}

export interface LastApply {
  isBest: boolean;
  inFolder: boolean;
  branch: string | null;
  /** The files in which the user's side of a conflict stayed. */
  overruled: string[];
  /** The files that still hold its conflict markers. */
  unresolved: string[];
}

/** What is going on right now. It is never stored in the journal. */
export interface Activity {
  /** By lane, what its agent is doing. */
  lanes: Record<string, string>;
  /** Why all agents are waiting, if they are. */
  waiting: string | null;
}

export const noActivity: Activity = { lanes: {}, waiting: null };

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
  checks: CheckHistory[];
  measures?: MeasureHistory[];
  /** For a mode with a panel: its last verdict in a few words or, once the run has ended, that on the delivered build. */
  panel?: string;
  /** The unanswered ones. */
  decisions: Decision[];
  /** The mode's own account of the run. A report starts with it. */
  account: Chapter[];
  /** What else the user should know about the result. */
  remarks: Remark[];
  /** Whole builds that can be taken in place of the best one, oldest first. */
  builds: { id: string; commit: string; description: string }[];
  /** For a run that has a plain pass. Null until the best build has played it. */
  baseline?: Baseline | null;
  /** Set once a panel has put the best build beside the reference. */
  judged?: JudgedPair | undefined;
}

/** The best build against what one agent made in a single pass. */
export interface Baseline {
  /** `same` also when they are one build. */
  result: 'better' | 'same' | 'worse';
  /** What the run cost, as a multiple of that pass: in dollars or, where a price is unknown, in tokens. */
  costRatio: number;
}

export interface JudgedPair {
  /** Names the folder that holds the two sides as the panel saw them. */
  digest: string;
  /** The panel's verdict on each slice. */
  verdicts: string[];
}

export interface OwnVote {
  /** Null if they asked to see the sides without voting. */
  prefers: 'build' | 'reference' | 'neither' | null;
  buildSide: 'A' | 'B';
}

export interface CheckHistory {
  name: string;
  command: string;
  /** Set while the run is paused because this check could not run. */
  stuck?: boolean;
  /** Oldest first, and none while commands are off. */
  runs: { on: string; status: CheckStatus; log: Location; delivered?: boolean }[];
}

export interface MeasureHistory extends Measure {
  /** Oldest first. */
  runs: (Pick<Measurement, 'verdict' | 'interval' | 'samples'> & {
    on: string;
    commit: string;
    log: Location;
    delivered: boolean;
  })[];
}

export interface Chapter {
  title: string;
  claims: Claim[];
  /** Whether even a short summary has it. */
  urgent?: boolean;
  /** Whether it describes the best build, so that its places lead there. */
  ofBestBuild?: boolean;
  table?: { head: string[]; rows: string[][] };
  /** Each line's values by round, from the first. */
  chart?: { lines: { name: string; values: number[] }[]; target: number };
}

/** A statement, with what backs it: logs, transcripts and places in the work. */
export interface Claim {
  text: string;
  links: Link[];
}

export interface Link extends Location {
  label: string;
}

export interface Remark {
  title: string;
  entries: string[];
}

/** A lane is `stopped` if the run ended before it was done. */
export type LaneState = 'pending' | 'running' | 'done' | 'stalled' | 'stopped';

export interface Lane {
  id: string;
  title: string;
  /**
   * Whether it makes work, makes one of several competing wholes, joins parts, compares two builds, sits on a panel,
   * reviews on its own, or only lists items.
   */
  kind: 'work' | 'draft' | 'merge' | 'match' | 'judge' | 'review' | 'list';
  state: LaneState;
  rounds: number;
  /** Its last verdict, or what it waits for. */
  detail: string | null;
  items: Item[];
  /** Its latest work. */
  commit: string | null;
  /** The rounds that have ended. */
  history: Round[];
  /** The number of the round that speaks for the delivered build, where that need not be the last. */
  shown?: number;
}

export function shownRound({ history, shown }: Lane): Round | undefined {
  return history.find(({ number }) => number === shown) ?? history.at(-1);
}

export interface Round {
  number: number;
  /** In a few words: "2 defects", "toss-up". */
  verdict: string;
  passed: boolean;
  /** What its builder, integrator or judge said. */
  words: string;
  defects: (Defect & { item: string })[];
  /** What judges would see of its work: screenshots, or a program's transcript. */
  captured: string[];
  /** Each item's standing when it ended. */
  items: Record<string, Standing>;
  /** The closed items that were sent back before it. */
  reopened?: string[];
}

export interface Defect extends Location {
  problem: string;
}

export type ItemState = 'pending' | 'open' | 'closed' | 'stalled' | 'accepted';

/** An item's state as it is shown, where a regression stands out from other open items. */
export type Standing = ItemState | 'regressed';

export function standingOf({ state, regressed }: Pick<Item, 'state' | 'regressed'>): Standing {
  return state === 'open' && regressed ? 'regressed' : state;
}

/** The codicon of each standing. Each has its own shape, so that none depends on colour. */
export const standingIcons: Record<Standing, string> = {
  pending: 'circle-large-outline',
  open: 'issues',
  regressed: 'issue-reopened',
  closed: 'pass-filled',
  stalled: 'warning',
  accepted: 'circle-slash',
};

export interface Item {
  id: string;
  text: string;
  state: ItemState;
  regressed: boolean;
  detail: string | null;
  /** Where the work changed for this item, or else where its defects are. */
  locations: Location[];
  defects: Defect[];
  /** Set for a finding: an item that an agent raised against a place in the work. */
  finding?: FindingView;
}

export interface FindingView {
  /** Its state in the mode's own word, such as "refuted". */
  word: string;
  /** How it is marked in the user's own file. Null if it is not about that file as the user has it. */
  level: 'error' | 'warning' | 'info' | 'hint' | null;
  facts: { label: string; value: string }[];
}

/** The offer to have the best build play the plain pass now, if there is one. */
export function comparisonOffer({ offers }: Pick<Board, 'offers'>): Decision | undefined {
  return offers.find(({ choices }) => choices.includes('compare'));
}

export interface Location {
  path: string;
  line: number | null;
  /** The commit of the run's private repository in which the line was counted. Null for a log or a screenshot. */
  commit: string | null;
  /** The delivered build, if the place is to be shown there and not in `commit`. */
  build?: string | undefined;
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
  /** Set if the choice cannot be taken back, so that a host should ask once more. */
  final?: boolean;
  /** Set if the user should first choose another model for this role. */
  newModelFor?: string;
  /** Set if the choice also keeps a trade-off, in these words, for later plans. */
  remembers?: string;
}

export const location = z.object({
  path: z.string(),
  line: z.int().nullable(),
  commit: z.string().nullable(),
  build: z.string().optional(),
});

/** A place in a commit, unless it is in a file of the run's own. */
export function locate<Place extends { path: string; line: number | null }>(
  place: Place,
  commit: string | null,
): Place & Location {
  return { ...place, commit: insideRun(place.path) === undefined ? commit : null };
}

export function formatPlace({ path, line }: { path: string; line: number | null }): string {
  return line === null ? path : `${path}:${line}`;
}
