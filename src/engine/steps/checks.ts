import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { runFile } from '../../core/run/files';
import type { Captured, ChecksResult, ChecksTask, StepName } from '../../core/run/steps';
import { capture } from '../../evidence/media/capture';
import { writeExhibit } from '../../evidence/exhibit';
import { missingDeliverables } from '../../evidence/blind/missing';
import { shotsFolder } from '../../evidence/blind/pair';
import { deliverablePaths } from '../../evidence/blind/sides';
import { statOf, writeWhole } from '../../storage/files';
import { walk } from '../../workspace/listing';
import { buildsOf } from '../delivery/build';
import { applyGuards, changesBetween } from './guards';
import { CheckRun } from './check-run';
import { stageFor, type Workshop } from './context';

/** Runs the checks on a commit, holds it against the guards, and takes what judges would see of it. */
export async function runChecksStep(
  workshop: Workshop,
  name: StepName,
  task: ChecksTask,
): Promise<ChecksResult> {
  const { run, stopped } = workshop;
  const stage = stageFor(workshop, name, 'scratch', task.copy);
  const changes = await changesBetween(run, task.base, task.commit);
  const { results, findings } =
    stage.bench && (task.checks.length > 0 || task.commit === task.base)
      ? await new CheckRun(workshop, stage.bench, name, task, changes).perform()
      : { results: [], findings: [] };
  const capture = task.capture ? await captureCommit(workshop, stage, task.commit) : null;
  stopped.throwIfAborted();

  const objections = await applyGuards(run, task, changes);
  const isNew = ({ path }: { path: string }) =>
    !objections.some((other) => other.guard === 'checks' && other.path === path);
  return {
    results,
    findings: [...objections, ...findings.filter(isNew)],
    capture,
    missing: task.wholeDeliverable ? await missingDeliverables(buildsOf(run), task.commit) : [],
  };
}

async function captureCommit(
  { run, stopped, onActivity }: Workshop,
  stage: ReturnType<typeof stageFor>,
  commit: string,
): Promise<Captured> {
  const { repository, paths, history } = run;
  let folder = await shotsFolder(repository, commit);
  let problem: string | null = null;
  if (!statOf(join(paths.directory, folder))) {
    onActivity('capturing');
    await stage.wipe(commit);
    const seen = await capture(
      stage,
      deliverablePaths(
        [...(await repository.tree(commit)).keys()],
        stage.presentation,
        history.started.scope,
      ),
    );
    stopped.throwIfAborted();
    problem = seen.problem;
    // What failed is tried again the next time, so it is kept apart.
    if (problem !== null) folder += `-${randomBytes(2).toString('hex')}`;
    writeWhole(join(paths.directory, folder), (draft) => writeExhibit(draft, seen));
  }
  return { files: walk(paths.directory, folder).map(runFile), problem };
}
