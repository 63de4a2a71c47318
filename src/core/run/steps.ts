import * as z from 'zod';
import type { Proof } from '../checks/proof';
import type { Objection } from '../guards/change';
import type { Measure, Measurement } from '../measures/measure';
import { count } from '../text/format';
import type { Check, CheckResult, Obstacle } from './commands';
import type { PollResult, PollTask, PublishResult, PublishTask } from './pull-request';
import type { Start } from './start';

/** What a mode can ask the runner to do, and what it gets back. */
interface Work {
  agent: { task: AgentTask; result: AgentResult };
  merge: { task: MergeTask; result: MergeResult };
  checks: { task: ChecksTask; result: ChecksResult };
  pair: { task: PairTask; result: PairResult };
  commit: { task: CommitTask; result: { commit: string } };
  prove: { task: ProveTask; result: ProveResult };
  publish: { task: PublishTask; result: PublishResult };
  poll: { task: PollTask; result: PollResult };
}

export type StepKind = keyof Work;
export type TaskOf<Kind extends StepKind> = Work[Kind]['task'];
export type ResultOf<Kind extends StepKind> = Work[Kind]['result'];

/** Where a step belongs. Joined by slashes, this is its id and its `x-gauntlet-step` header. */
export interface StepName {
  lane: string;
  round: number;
  role: string;
}

export type Step<Kind extends StepKind = StepKind> = {
  [K in Kind]: StepName & {
    kind: K;
    /** Called when the step starts, so that listing due steps stays cheap. */
    task: () => TaskOf<K>;
    conclude: (result: ResultOf<K>) => void;
    /** Called if no agent gives a valid answer. Without it, the run pauses. */
    unanswered?: () => void;
  };
}[Kind];

export function stepId({ lane, round, role }: StepName): string {
  return `${lane}/${round}/${role}`;
}

/** Each tool belongs to one group, and an agent gets all tools of the groups that its task names. */
export type ToolGroup =
  'read' | 'write' | 'run' | 'look' | 'measure' | 'history' | 'mcp' | 'use-page' | 'use-program';
export const readingTools: readonly ToolGroup[] = ['read'];

/** The groups for an agent that may or may not change files, in a run whose commands may be off. */
export function toolsFor({ commands, medium, head }: Start, access: 'read' | 'write'): ToolGroup[] {
  const groups: ToolGroup[] = ['read'];
  if (access === 'write') groups.push('write');
  if (commands.mode !== 'off') groups.push('run');
  if (medium.isBrowsable) groups.push('look');
  if (access === 'write' && commands.measures) groups.push('measure');
  if (access === 'write' && head !== undefined) groups.push('history');
  return groups;
}

/** Where a judge looks at a lane's commit. With commands on, it must neither change the lane's copy nor find leftovers. */
export function judgeRoot(
  { commands }: Pick<Start, 'commands'>,
  name: string,
  commit: string,
): AgentTask['root'] {
  return { kind: commands.mode === 'off' ? 'copy' : 'scratch', name, commit };
}

/** The text of a file in an agent's root: empty if it is binary, `undefined` if there is no such file. */
export type TextOf = (path: string) => string | undefined;

/** The tool that ends an agent call. */
export interface Form<Answer = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<Answer>;
  /** What the agent must fix before the answer counts. */
  problems?(answer: Answer, textOf: TextOf): Problem[];
  /** What the answer quotes, for the engine to look for. */
  quotations?(answer: Answer): Quotation[];
}

/** Anything but a string means that there is none, so that a form can list `condition && 'message'`. */
export type Problem = string | false | undefined;

export function problemsWith<Answer>(form: Form<Answer>, answer: Answer, textOf: TextOf): string[] {
  return [...new Set(form.problems?.(answer, textOf).filter((problem) => typeof problem === 'string'))];
}

export interface Quotation {
  text: string;
  /** The file that it is from. Null for a command's output. */
  path: string | null;
}

/** What an agent is told and given, wherever it works. */
export interface Brief {
  /** Calls that name the same conversation share one. Without it, the agent is new. */
  conversation?: string;
  system: string;
  /** Told once, when the conversation starts. */
  background: string;
  /** Told on this call. */
  request: string;
  /** Files that come with the background, if they are small enough. */
  attach: readonly string[];
  /** Pictures that Gauntlet has made, which come with it too. */
  show?: readonly string[];
  tools: readonly ToolGroup[];
  form: Form;
}

export interface AgentTask extends Brief {
  root:
    | { kind: 'copy'; name: string; commit: string }
    /** A copy that is wiped before each use, for a judge who can run commands. */
    | { kind: 'scratch'; name: string; commit: string }
    /** `builds` is for a judge who can use the sides: the build's commit, and its rival's or null for the reference. */
    | {
        kind: 'pair';
        digest: string;
        arrangement: Arrangement;
        builds?: { own: string; rival: string | null };
      };
  /** Commits to compare the agent's work with. */
  compareWith?: readonly string[];
  /** A change that the agent gets as a patch, with its background. */
  diff?: { from: string; to: string };
  /** Whether the agent also gets the files that the run has changed, as they were at its start. */
  originals?: boolean;
  /** Other builds whose changed files the agent may read, each in the run's folder under its id. */
  otherBuilds?: readonly { id: string; commit: string }[];
}

export interface AgentResult {
  answer: unknown;
  /** The work, if the agent had tools that write. */
  commit: string | undefined;
  /** For each commit in `compareWith`, the files that differ and their changed lines in the new work. */
  changes: ReadonlyMap<string, ReadonlyMap<string, LineRange[]>>;
  /** The texts of those quotations that stand in the work or in a command's output. */
  found: ReadonlySet<string>;
}

export interface LineRange {
  first: number;
  last: number;
}

export interface MergePart {
  name: string;
  commit: string;
}

export interface MergeTask {
  copy: string;
  /** Highest priority first. */
  parts: readonly MergePart[];
  /** What becomes of a later part that conflicts: both sides stay between markers, it loses, or it is dropped. */
  onConflict: 'mark' | 'first-wins' | 'leave-out';
}

export interface MergeResult {
  commit: string;
  conflicts: MergeConflict[];
}

export interface MergeConflict {
  path: string;
  /** The part that was being merged in. */
  part: string;
  /** How many lines of the file look like a marker but are its own, such as a heading's underline. */
  lookalikes: number;
}

/** Runs checks on a commit, in the scratch copy with this name, and holds its changes against the guards. */
export interface ChecksTask {
  copy: string;
  commit: string;
  /** What the changes are measured from. */
  base: string;
  checks: readonly Check[];
  /** The run pauses if a check gives no verdict for one of these causes, since no builder could remove it. */
  pausesFor: readonly (Obstacle['kind'] | 'timeout')[];
  guards: readonly Guard[];
  /** Whether to take what judges would see of it: screenshots, or a program's transcript. */
  capture: boolean;
  /** Whether each entry of the plan's `deliverable` must be there by now. */
  wholeDeliverable: boolean;
  /**
   * What to measure, unless one of the checks in `mustPass` fails. `attempt` is one more than the merged builds that
   * have been measured, and makes the intervals wider.
   */
  measuring?: { measures: readonly Measure[]; attempt: number; mustPass: readonly string[] };
}

export interface ChecksResult {
  results: CheckResult[];
  findings: Finding[];
  capture: Captured | null;
  /** The entries of the deliverable of which judges would see nothing. */
  missing?: Objection[];
  measurements?: Measurement[];
}

export const captured = z.object({
  /** In the run's folder. */
  files: z.array(z.string()),
  /** Why some or all of the work could not be seen. */
  problem: z.string().nullable(),
});
export type Captured = z.infer<typeof captured>;

export type Guard = 'checks' | 'copying' | 'appeal';

/** A change that a guard objects to. Guards are fixed tests for cheating, such as a weakened test or copied text. */
export interface Finding extends Objection {
  guard: Guard;
}

/** Asks for a build and its rival in the neutral form in which judges see them. */
export interface PairTask {
  commit: string;
  /** Another build, or a copy of this one with filler added. Without it, the rival is the reference. */
  rival?: { commit: string } | 'padded';
  coins: number;
}

export interface PairResult {
  /** Equal for two pairs exactly when judges would see the same. */
  digest: string;
  origins: Origin[];
  size: Size;
  /** Absent if there is no reference to show. `alike` means that judges could not tell it from the build. */
  rival?: { origins: Origin[]; size: Size; alike: boolean } | undefined;
  /** Fair random draws, since a mode has no randomness of its own. */
  coins: boolean[];
}

/** How much a judge has to read or look at. */
export const size = z.object({ amount: z.int(), unit: z.enum(['word', 'line', 'screen']) });
export type Size = z.infer<typeof size>;

export function describeSize({ amount, unit }: Size): string {
  return count(amount, unit);
}

/** From `firstLine` on, the file that judges know as `shown` is the build's `path` from `line` on. A picture has no lines. */
export interface Origin {
  shown: string;
  firstLine: number;
  path: string;
  line: number | null;
}

/** Which side is A. In a pair of two builds, the rival takes the reference's place. */
export type Arrangement = 'build-first' | 'reference-first' | 'build-only';

/** Makes a commit with no agent: `parent`, with some files written and some taken from another commit. */
export interface CommitTask {
  parent: string;
  write?: Readonly<Record<string, string>>;
  take?: { from: string; paths: readonly string[] };
}

/** One run of a review's `prove` command, after its `reset` command. */
export interface ProveTask {
  copy: string;
  commit: string;
  proof: Proof;
}

export type ProveResult = { refusal: string } | { result: CheckResult };

/** Types an agent step's answer by its form. */
export function agentStep<Answer>(
  name: StepName,
  form: Form<Answer>,
  task: () => Omit<AgentTask, 'form'>,
  conclude: (answer: Answer, result: AgentResult) => void,
): Step {
  return {
    ...name,
    kind: 'agent',
    task: () => ({ ...task(), form }),
    conclude: (result) => conclude(form.schema.parse(result.answer), result),
  };
}
