import { renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Build } from '../core/entries';
import { UserError } from '../core/errors';
import type { Answer } from '../core/mode';
import { sameName } from '../core/text';
import { type Applied, Applier } from '../workspace/apply';
import { requireGit } from '../workspace/git';
import { type Conflict, mergeWithFolder } from '../workspace/three-way';
import { currentBuild, deliverIfEnded } from './delivery';
import { heldElsewhere, HeldRun, holding } from './held-run';
import { Inbox } from './inbox';
import { Journal } from './journal';
import { takeLock } from './lock';
import type { RunPaths, Store } from './store';

/** What a user can do to a run besides driving it. None of it calls a model. */

const holderPatienceMs = 3000;

/** Records an answer, through the run's holder if it has one. The first answer to a decision wins. */
export async function decide(store: Store, paths: RunPaths, given: Answer): Promise<void> {
  const journal = new Journal(paths, store.modes);
  const answer = checkAnswer(journal, given);
  if (!new Inbox(paths.inbox).postAnswer(answer)) throw alreadyAnswered(answer.decision);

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

function checkAnswer({ history }: Journal, given: Answer): Answer {
  const open = history.rules.decisions();
  const decision = open.find(({ id }) => sameName(id, given.decision));
  if (!decision) {
    if (history.answered.has(given.decision)) throw alreadyAnswered(given.decision);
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
  return { decision: decision.id, choice: option.choice, note };
}

function alreadyAnswered(decision: string): UserError {
  return new UserError(`The decision ${decision} has already been answered.`);
}

export type ApplyOutcome =
  (Applied & { kind: 'applied'; build: Build }) | { kind: 'conflict'; conflicts: Conflict[] };

/** Merges the best build into the user's working tree, and stages nothing. On any conflict it writes nothing. */
export async function applyRun(store: Store, paths: RunPaths): Promise<ApplyOutcome> {
  await requireGit(paths.folder);
  return holding(HeldRun.take(paths, store.modes), async (run) => {
    const applier = new Applier(paths.applies, paths.folder);
    carryOut(run, applier);
    await deliverIfEnded(run);
    const build = await currentBuild(run);
    if (!build) throw new UserError('This run has no build to apply: no round has been critiqued yet.');

    const { started, appliedCommit } = run.history;
    const commits = { snapshot: started.start.snapshot, applied: appliedCommit, build: build.commit };
    const { edits, conflicts } = await mergeWithFolder(run.repository, paths.folder, commits);
    if (conflicts.length > 0) return { kind: 'conflict', conflicts };
    applier.intend(build.commit, edits);
    return {
      kind: 'applied',
      build,
      commit: build.commit,
      written: [],
      spared: [],
      ...carryOut(run, applier),
    };
  });
}

/** Finishes an Apply that was killed half way, if there was one. */
export function finishInterruptedApply(store: Store, paths: RunPaths): Applied | undefined {
  const applier = new Applier(paths.applies, paths.folder);
  const run = applier.interrupted() ? HeldRun.tryTake(paths, store.modes) : undefined;
  try {
    return run && carryOut(run, applier);
  } finally {
    run?.release();
  }
}

function carryOut(run: HeldRun, applier: Applier): Applied | undefined {
  const applied = applier.carryOut();
  if (applied) {
    run.record({ type: 'applied', at: Date.now(), commit: applied.commit });
    applier.close();
  }
  return applied;
}

/** Deletes all that the run stored. It works on a damaged run too, and never touches the user's folder. */
export function discardRun(paths: RunPaths): void {
  if (!takeLock(paths.locks)) throw heldElsewhere(paths);
  // Without its journal the run is gone for everyone, however far the deleting gets.
  renameSync(paths.journal, `${paths.journal}.discarded`);
  rmSync(paths.directory, { recursive: true, force: true });
}
