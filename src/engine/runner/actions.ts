import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/errors';
import { isHost } from '../../core/run/commands';
import type { Budget } from '../../core/run/cost';
import type { History } from '../../core/run/history';
import type { Answer } from '../../core/run/mode';
import type { RunSettings } from '../../core/run/settings';
import { atMost, sameName } from '../../core/text/format';
import { isDiskFull } from '../../storage/disk';
import { diskUse, removeTree, statOf } from '../../storage/files';
import { deliverIfEnded, type RunView } from '../delivery/build';
import { applierOf, isInterrupted } from '../delivery/unfinished-apply';
import { whyNoDollarBudget } from '../launch/preflight';
import { heldElsewhere, HeldRun, holding } from '../store/held-run';
import { Inbox } from '../store/inbox';
import { Journal } from '../store/journal';
import { liveHolder, takeLock } from '../../storage/lock';
import type { RunPaths } from '../store/paths';
import type { Store } from '../store/store';

/** The user's actions on a run, other than running it. None of them calls a model. */

const holderPatienceMs = 3000;

/** Records an answer. If another process has the run's lock, that process records it. The first answer to a decision wins. */
export async function decide(store: Store, paths: RunPaths, given: Answer): Promise<void> {
  const journal = new Journal(paths, store.modes);
  const { answer, remembers } = checkAnswer(journal, given);
  if (!new Inbox(paths.inbox).postAnswer(answer)) throw alreadyAnswered(answer.decision);
  if (remembers !== undefined) store.memory.addTradeOffs([`${remembers} ${answer.note ?? ''}`.trim()]);

  const deadline = Date.now() + holderPatienceMs;
  while (!journal.history.answered.has(answer.decision) && Date.now() < deadline) {
    const run = HeldRun.tryTake(paths, store.modes);
    if (run) {
      return holding(run, () => {
        run.readInbox();
        return deliverIfEnded(run);
      });
    }
    await sleep(50);
    journal.catchUp();
  }
}

function checkAnswer({ history }: Journal, given: Answer): { answer: Answer; remembers?: string } {
  const open = history.answerable();
  const decision = open.find(({ id }) => sameName(id, given.decision));
  if (!decision) {
    if ([...history.answered.keys()].some((id) => sameName(id, given.decision)))
      throw alreadyAnswered(given.decision);
    const others = open.length > 0 ? `Open: ${open.map(({ id }) => id).join(', ')}.` : 'None is open.';
    throw new UserError(`There is no open decision "${given.decision}". ${others}`);
  }
  const option = decision.options.find(({ choice }) => sameName(choice, given.choice));
  if (!option) {
    throw new UserError(
      `"${given.choice}" is not a choice for ${decision.id}. Use: ${decision.choices.join(', ')}.`,
    );
  }
  const note = given.note?.trim() || null;
  if (option.note?.required && note === null) {
    throw new UserError(`The choice ${option.choice} needs a note. ${option.note.prompt}.`);
  }
  return { answer: { decision: decision.id, choice: option.choice, note }, remembers: option.remembers };
}

function alreadyAnswered(decision: string): UserError {
  return new UserError(`The decision ${decision} has already been answered.`);
}

/** Leaves a note for the next round of a lane's builder. */
export function leaveNote(paths: RunPaths, lane: string, text: string): void {
  new Inbox(paths.inbox).post({ type: 'note', lane, text });
}

/** Replaces the run's budget, whether or not it is running. */
export function setBudget(store: Store, paths: RunPaths, budget: Budget): void {
  const { history } = new Journal(paths, store.modes);
  requireUsableBudget(history, budget, history.settings);
  new Inbox(paths.inbox).post({ type: 'budget', budget });
  deliverMessages(store, paths);
}

/** A new limit cannot be below what is spent. An unchanged one is not checked, since the last request may have overshot it. */
export function requireUsableBudget(
  { ledger, budget: old }: History,
  budget: Budget,
  settings: RunSettings,
): void {
  const unpriced = whyNoDollarBudget(budget, settings);
  if (unpriced) throw new UserError(unpriced);
  for (const unit of ['usd', 'requests'] as const) {
    const refusal = budget[unit] === old[unit] ? undefined : ledger.whyTooLow(unit, budget[unit]);
    if (refusal !== undefined) throw new UserError(refusal);
  }
}

/** Lets commands read from a host for the rest of the run. */
export function allowHost(store: Store, paths: RunPaths, given: string): void {
  const host = given.trim().toLowerCase();
  const { started, rules } = new Journal(paths, store.modes).history;
  if (!isHost(host))
    throw new UserError(
      `"${given}" is not a host. Give a name without a scheme or a path, such as example.com.`,
    );
  if (rules.ended()) throw new UserError('The run has ended, so it runs no more commands.');
  const { mode } = started.start.commands;
  if (mode !== 'sandboxed')
    throw new UserError(`This run's commands are ${mode}, so it has no list of hosts.`);
  new Inbox(paths.inbox).post({ type: 'host', host });
  deliverMessages(store, paths);
}

/** Acts on the run's inbox now, unless another process is driving the run and so reads it. */
export function deliverMessages(store: Store, paths: RunPaths): void {
  const run = HeldRun.tryTake(paths, store.modes);
  try {
    run?.readInbox();
  } finally {
    run?.release();
  }
}

/** Asks whichever process is running the run to pause it. */
export function requestStop(paths: RunPaths): void {
  new Inbox(paths.inbox).postStop();
}

export async function describeDiskUse({ directory }: RunPaths): Promise<string> {
  return `${((await diskUse(directory)) / 2 ** 20).toFixed(1)} MB`;
}

/** What discarding a run means for the user's folder. It throws if that would lose files of theirs. */
export function describeDiscard(store: Store, paths: RunPaths): string {
  let run: RunView;
  try {
    run = { paths, history: new Journal(paths, store.modes).history };
  } catch {
    return 'Your folder is not touched.';
  }
  if (!isInterrupted(run))
    return run.history.applies.length > 0
      ? 'What you applied stays, and can no longer be undone.'
      : statOf(paths.rescued)
        ? `Your folder is not touched, and the copies in ${paths.rescued} stay.`
        : 'Your folder is as it was.';
  const replaced = applierOf(run).replacedByPending();
  if (replaced.length === 0) return 'New files that its interrupted Apply has written stay in your folder.';
  throw new UserError(
    `An Apply of this run was interrupted, and the run holds the only copy of ${atMost(5, replaced).join(', ')} as you had it. Apply or undo it first.`,
  );
}

/** Deletes all that the run stored. It works on a damaged run and on a full disk, and never touches the user's folder. */
export function discardRun(paths: RunPaths): void {
  if (!holdForDiscarding(paths)) throw heldElsewhere(paths);
  // Without its journal the run is gone for everyone, however far the deleting gets.
  rmSync(paths.journal, { force: true });
  removeTree(paths.directory);
}

function holdForDiscarding({ locks }: RunPaths): boolean {
  try {
    return takeLock(locks) !== undefined;
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    return liveHolder(locks) === undefined;
  }
}
