import { UserError } from '../core/errors';
import { bullets, paragraphs } from '../core/text/format';
import {
  applyAsBranch,
  applyRun,
  describeApplied,
  describeUndone,
  findBuild,
  undoApply,
  Watcher,
} from '../engine';
import { type Invocation, misuse, oneOf } from './arguments';
import { exitCodes } from './drive';
import { print, tell } from './output';

/** The commands that change the user's folder. */

export async function apply({
  store,
  folder,
  flags: { run: id, branch, build: wanted, 'on-conflict': onConflict },
}: Invocation): Promise<number> {
  const resolution = oneOf('on-conflict', onConflict, ['markers', 'mine', 'build']);
  if (resolution && branch !== undefined) throw misuse('--branch takes no --on-conflict.', 'apply');
  const run = new Watcher(store.find(folder, id), store.modes);
  const commit = wanted === undefined ? undefined : findBuild(run, wanted).commit;
  if (branch !== undefined) {
    print(await applyAsBranch(store, run, branch, commit));
    return exitCodes.ok;
  }
  const outcome = await applyRun(store, run.paths, { commit, resolution });
  if (outcome.kind === 'needs-branch')
    throw new UserError(
      `${outcome.why} Nothing was written. Try \`gauntlet apply --branch ${outcome.suggestion}\`.`,
    );
  if (outcome.kind === 'conflict') {
    const paths = bullets(outcome.conflicts.map(({ path }) => path));
    tell(`Nothing was written. Your changes since the run began conflict with the build in:\n${paths}`);
    tell(
      'Apply again with `--on-conflict markers` to resolve them by hand. With `mine` or `build`, that side keeps the lines that conflict. `gauntlet undo` takes it back.',
    );
    return exitCodes.conflict;
  }
  const { build, written, spared } = outcome;
  const section = (title: string, entries: string[]) =>
    entries.length > 0 && `${title}:\n${bullets(entries)}`;
  print(
    paragraphs(
      describeApplied(outcome),
      bullets(written),
      section('Left as they were', spared),
      section('Left out because of a conflict', build.leftOut),
      section('Placeholders for you to fill in', build.placeholders),
    ),
  );
  return exitCodes.ok;
}

export async function undo({ store, folder, flags }: Invocation): Promise<number> {
  print(describeUndone(await undoApply(store, store.find(folder, flags.run))));
  return exitCodes.ok;
}
