import type * as z from 'zod';
import type { Proof } from '../checks/proof';
import type { Measure } from '../measures/measure';
import { findMedium, type MediumTraits } from '../media/medium';
import type { Presentation } from '../media/presentation';
import type { PlanDocument } from '../plan/document';
import type { SharedKeys } from '../plan/keys';
import type { Reading } from '../plan/problems';
import type { Decision, ModeBoard } from '../view/board';
import { type CostSummary, Ledger } from './cost';
import type { Commit } from './entries';
import type { Start, StoredStart } from './start';
import type { MergePart, Step } from './steps';

/** What the engine must know of a plan to start a run, whatever its mode. */
export interface Launch {
  keys: SharedKeys;
  /** Paths or globs that count even when git ignores them. */
  deliverable: readonly string[];
  reference: { location: string; shared: boolean } | null;
  /** How judges see the work. */
  presentation: Presentation;
  /** How many calls of each role a short and a long run would take, for an estimate of cost. */
  calls: readonly { role: string; builds: boolean; few: number; many: number }[];
  /** Set if the work starts from HEAD, and not from the files on disk, and is delivered as commits. */
  commits?: CommitWish;
  /** Whether the project's own commands are looked for, if the plan has no `checks`. */
  detectsChecks?: boolean;
  /** Whether it judges work that is there, so that each entry of `deliverable` must exist at the start. */
  needsDeliverable?: boolean;
  /** Whether its checks decide the outcome, so that it cannot run with commands off. */
  needsCommands?: boolean;
  /** Paths that agents may read but not change. */
  readOnly?: readonly string[];
  /** Files of the folder whose text the mode needs, each with the key that names it. */
  includes?: readonly { key: string; path: string }[];
  /** Whether the run starts even if the work or the reference cannot be shown. */
  mayGoUnseen?: boolean;
  /** Whether its blind judges use the two sides, where the medium allows it. */
  judgesUseSides?: boolean;
  proof?: Proof;
  measures?: Measure[];
  /** The plan as the journal stores it. */
  plan: unknown;
}

export interface CommitWish {
  /** Whether a folder with no repository may be used as it is, and then gets edits. */
  optional: boolean;
  /** Set if the run is about what the branch has beyond a base. Null for the usual base. */
  base?: string | null;
  /** A branch or commit to start from in place of HEAD. It need not be checked out. */
  head?: string;
  /** Where the commits go when they cannot go on the current branch, and whether the user is asked first. */
  newBranch: { name: string; ask: boolean };
}

export interface Answer {
  decision: string;
  choice: string;
  note: string | null;
}

/** A line of progress. The engine adds the cost of the round that it names. */
export interface Notice {
  lane: string | null;
  round: number | null;
  text: string;
  /** What `round` counts, if not rounds. */
  unit?: string | undefined;
}

/** The build that a run would deliver now. Several parts are merged, leaving out any that conflicts. */
export interface BestBuild {
  description: string;
  parts: MergePart[];
  /** For a run that delivers commits: the states that each become one, oldest first. The last is the build. */
  commits?: Commit[];
}

/** What a mode's rules work with. `emit` records an event and folds it into `state` at once. */
export interface Context<State, Event> {
  readonly state: State;
  readonly emit: (event: Event) => void;
  readonly say: (notice: Notice) => void;
}

/** A mode's agents, and whether each changes the work, advises on it, or gives the verdict. */
export type Roles = Readonly<Record<string, 'builds' | 'advises' | 'decides'>>;

/** A mode as its author writes it. None of it does I/O, and only `fold` changes state. */
export interface Rulebook<Plan, State, Event> {
  id: string;
  roles: Roles;
  readPlan(document: PlanDocument, media: readonly MediumTraits[]): Reading<Launch>;
  storedPlan: z.ZodType<Plan>;
  event: z.ZodType<Event>;
  initial(plan: Plan, start: Start): State;
  fold(state: State, event: Event): void;
  /** Draws every conclusion that needs no further work. Runs after each input. */
  advance?(context: Context<State, Event>): void;
  due(context: Context<State, Event>): Step[];
  answer?(context: Context<State, Event>, answer: Answer): void;
  note(context: Context<State, Event>, lane: string, text: string): void;
  ended(state: State): boolean;
  decisions?(state: State): Decision[];
  /** Answers that the user may give though nothing waits for them. One can take up a run that has ended. */
  offers?(state: State): Decision[];
  board(state: State, cost: CostSummary): ModeBoard;
  bestBuild(state: State): BestBuild | null;
  /** Copies that no later step will use, by the names that steps gave them. The others go when the run ends. */
  finishedCopies?(state: State): string[];
  /** The plan's text after each change that the user made during the run. */
  planRevisions?(state: State): string[];
}

/** What one input led to. It is stored as one line of the journal, so all of it counts or none. */
export interface Conclusions {
  events: unknown[];
  notices: Notice[];
}

/** A mode as the engine sees it. */
export interface Mode {
  id: string;
  roles: Roles;
  readPlan(document: PlanDocument): Reading<Launch>;
  open(storedPlan: unknown, start: StoredStart, presentation: Presentation): ModeRun;
}

export interface ModeRun {
  /** Folds a stored event. No rule runs. */
  restore(event: unknown): void;
  /** Runs `input`, which is a step's `conclude`, `answer` or `note`, and collects what follows from it. */
  conclude(input: () => void): Conclusions;
  answer(answer: Answer): void;
  note(lane: string, text: string): void;
  due(): Step[];
  ended(): boolean;
  decisions(): Decision[];
  offers(): Decision[];
  /** Without `cost`, it is drawn as if nothing had been spent. */
  board(cost?: CostSummary): ModeBoard;
  bestBuild(): BestBuild | null;
  finishedCopies(): string[];
  planRevisions(): string[];
}

/** A mode that has yet to be told which media there are. It cannot import them, since they do I/O. */
export type ModeFactory = (media: readonly MediumTraits[]) => Mode;

export function defineMode<Plan, State, Event>(rules: Rulebook<Plan, State, Event>): ModeFactory {
  return (media) => ({
    id: rules.id,
    roles: rules.roles,
    readPlan: (document) => rules.readPlan(document, media),
    open(storedPlan, start, presentation) {
      const medium = findMedium(media, start.medium);
      const state = rules.initial(rules.storedPlan.parse(storedPlan), { ...start, medium, presentation });
      let collected: Conclusions = { events: [], notices: [] };
      const context: Context<State, Event> = {
        state,
        emit(event) {
          rules.fold(state, event);
          collected.events.push(event);
        },
        say: (notice) => collected.notices.push(notice),
      };
      return {
        restore: (event) => rules.fold(state, rules.event.parse(event)),
        conclude(input) {
          collected = { events: [], notices: [] };
          input();
          rules.advance?.(context);
          return collected;
        },
        answer: (answer) => rules.answer?.(context, answer),
        note: (lane, text) => rules.note(context, lane, text),
        due: () => (rules.ended(state) ? [] : rules.due(context)),
        ended: () => rules.ended(state),
        decisions: () => rules.decisions?.(state) ?? [],
        offers: () => rules.offers?.(state) ?? [],
        board: (cost = new Ledger().summary()) => rules.board(state, cost),
        bestBuild: () => rules.bestBuild(state),
        finishedCopies: () => rules.finishedCopies?.(state) ?? [],
        planRevisions: () => rules.planRevisions?.(state) ?? [],
      };
    },
  });
}
