import { type CheckResult, statusWords } from '../../core/run/commands';
import type { Commit } from '../../core/run/entries';
import { ownConversation, transcriptFile } from '../../core/run/files';
import type { BestBuild, Context } from '../../core/run/mode';
import type { StepName } from '../../core/run/steps';
import {
  type Chapter,
  type Claim,
  formatPlace,
  type Item,
  type Lane,
  type Link,
  locate,
  type Round,
} from '../../core/view/board';
import type { Place } from './events';

/** Builders for the parts of a board, with defaults for the fields that are usually empty. */

export function lane(given: Pick<Lane, 'id' | 'title' | 'kind' | 'state'> & Partial<Lane>): Lane {
  const history = given.history ?? [];
  const rounds = Math.max(0, ...history.map(({ number }) => number));
  return { rounds, detail: history.at(-1)?.verdict ?? null, items: [], commit: null, ...given, history };
}

export function laneState(due: readonly StepName[], id: string, hasWorked: boolean): Lane['state'] {
  return due.some((step) => step.lane === id) ? 'running' : hasWorked ? 'done' : 'pending';
}

export function round(given: Pick<Round, 'number' | 'verdict' | 'passed' | 'words'> & Partial<Round>): Round {
  return { defects: [], captured: [], items: {}, ...given };
}

export function item(given: Pick<Item, 'id' | 'text' | 'state'> & Partial<Item>): Item {
  return { regressed: false, detail: null, locations: [], defects: [], ...given };
}

/** Drops the entries that are absent, so that a list can hold `condition && entry`. */
export function present<Entry extends object>(...entries: (Entry | false | null | undefined)[]): Entry[] {
  return entries.filter((entry) => typeof entry === 'object' && entry !== null);
}

export function claim(text: string, ...links: (Link | false | null | undefined)[]): Claim {
  return { text, links: present(...links) };
}

/** Drops the chapters that are empty. */
export function chapters(...all: Chapter[]): Chapter[] {
  return all.filter(({ claims, table, chart }) => claims.length > 0 || table?.rows.length || chart);
}

export function toPlace({ path, line }: Place, commit: string): Link {
  return {
    label: path.endsWith('.log') ? 'log' : formatPlace({ path, line }),
    ...locate({ path, line }, commit),
  };
}

export function toLog({ name, status, log }: CheckResult, label = `${name} ${statusWords[status]}`): Link {
  return { label, path: log, line: null, commit: null };
}

export function toTranscript(step: StepName): Link {
  return {
    label: `${step.role}'s transcript`,
    path: transcriptFile(ownConversation(step)),
    line: null,
    commit: null,
  };
}

/** A context that records nothing, for listing the due steps while drawing the board. */
export function quietly<State>(state: State): Context<State, object> {
  return { state, emit: () => undefined, say: () => undefined };
}

export function deliveredAs(commits: Commit[], description: string): BestBuild | null {
  const last = commits.at(-1);
  return last ? { description, commits, parts: [{ name: 'build', commit: last.commit }] } : null;
}
