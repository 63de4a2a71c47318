import type { PairResult, PairTask } from '../../core/run/steps';
import { preparePair } from '../../evidence/blind/pair';
import { readExhibit } from '../../evidence/exhibit';
import { freeze } from '../../evidence/reference/freeze';
import { openSource } from '../../evidence/reference/source';
import { buildsOf } from '../delivery/build';
import { recordWarnings, type StepContext } from './context';

/** Lays out a build and its rival for blind judges. A live reference is fetched anew for that. */
export async function runPairStep(context: StepContext, task: PairTask): Promise<PairResult> {
  const { run, camera, stopped, onActivity } = context;
  const { presentation, reference } = run.history.started;
  const { warnings, ...pair } = await preparePair(buildsOf(run), task, async () => {
    if (!presentation.live || reference === null) return readExhibit(run.paths.reference.shown);
    onActivity('capturing the reference');
    const frozen = await freeze(await openSource(run.paths.folder, reference, stopped), {
      presentation,
      camera,
    });
    recordWarnings(context, task.commit, frozen.warnings ?? []);
    return frozen.shown;
  });
  recordWarnings(context, task.commit, warnings);
  return pair;
}
