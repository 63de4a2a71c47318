import { join } from 'node:path';
import { bullets, oneLine, paragraphs, sameName } from '../core/text/format';
import { describeOwnVote, ownChoices } from '../core/view/own-vote';
import {
  buildsOf,
  castOwnVote,
  checkOut,
  findBuild,
  layOutBlindPair,
  requireBuild,
  Watcher,
} from '../engine';
import { type Invocation, misuse } from './arguments';
import { exitCodes } from './drive';
import { print, tell } from './output';

/** The commands with which the user looks at builds for themselves. */

export function judge({ store, folder, operands: [given], flags }: Invocation): number {
  const choice = ownChoices.find((known) => sameName(known, given?.replace('_', '-') ?? ''));
  if (given !== undefined && !choice)
    throw misuse(`"${given}" is not a choice. Give one of: ${ownChoices.join(', ')}.`);
  const run = new Watcher(store.find(folder, flags.run), store.modes);
  const pair = join(run.paths.directory, layOutBlindPair(run));
  const vote = choice ? castOwnVote(store, run, choice) : run.board.ownVote;
  print(
    paragraphs(
      `A: ${join(pair, 'A')}\nB: ${join(pair, 'B')}`,
      vote
        ? `${describeOwnVote(vote)} The panel said:\n${bullets(run.board.judged?.verdicts.map(oneLine) ?? [])}`
        : 'One is the best build and one the reference, as the panel saw them. Look at both, then vote with `gauntlet judge A`, `B` or `toss-up`.',
    ),
  );
  return exitCodes.ok;
}

export async function open({ store, folder, operands: [wanted], flags }: Invocation): Promise<number> {
  const run = new Watcher(store.find(folder, flags.run), store.modes);
  const { id, commit } =
    wanted === undefined ? { ...(await requireBuild(run)), id: 'best' } : findBuild(run, wanted);
  print((await checkOut(run, id, commit)).folder);
  return exitCodes.ok;
}

/** In a pipe the patch is exact, so that `git apply` takes it. */
export async function diff({ store, folder, operands: [wanted], flags }: Invocation): Promise<number> {
  const run = new Watcher(store.find(folder, flags.run), store.modes);
  const { commit } = wanted === undefined ? await requireBuild(run) : findBuild(run, wanted);
  const patch = await buildsOf(run).repository.patch(run.history.started.folderCommit, commit, {
    binary: !process.stdout.isTTY,
  });
  if (patch.length === 0) tell('The build changes nothing.');
  else if (process.stdout.isTTY) print(patch.toString().trimEnd());
  else process.stdout.write(patch);
  return exitCodes.ok;
}
