import { randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { runFile } from '../../core/run/files';
import type { Captured, ChecksResult, ChecksTask, StepName } from '../../core/run/steps';
import { missingDeliverables } from '../../evidence/blind/missing';
import { shotsFolder } from '../../evidence/blind/pair';
import { deliverablePaths } from '../../evidence/blind/sides';
import { writeExhibit } from '../../evidence/exhibit';
import { capture } from '../../evidence/media';
import { readJson, replaceFile, statOf, writeWhole } from '../../storage/files';
import { walk } from '../../workspace/listing';
import { buildsOf } from '../delivery/build';
import { CheckRun } from './check-run';
import { laneCopyFor, recordWarnings, type StepContext } from './context';
import { applyGuards, changesBetween } from './guards';
import { takeMeasurements } from './measure';

/** Runs the checks on a commit, looks for cheating in its changes, and captures what judges would see of it. */
export async function runChecksStep(
  context: StepContext,
  name: StepName,
  task: ChecksTask,
): Promise<ChecksResult> {
  const { run, stopped } = context;
  const laneCopy = laneCopyFor(context, name, 'scratch', task.copy);
  const changes = await changesBetween(run, task.base, task.commit);
  const { results, findings } =
    laneCopy.copyRunner && (task.checks.length > 0 || task.commit === task.base)
      ? await new CheckRun(context, laneCopy.copyRunner, name, task, changes).perform()
      : { results: [], findings: [] };
  const measurements = await measureCommit(context, name, laneCopy, task, results);
  const capture = task.capture ? await captureCommit(context, laneCopy, task.commit) : null;
  stopped.throwIfAborted();

  const objections = await applyGuards(run, task, changes);
  const isNew = ({ path }: { path: string }) =>
    !objections.some((other) => other.guard === 'checks' && other.path === path);
  return {
    results,
    findings: [...objections, ...findings.filter(isNew)],
    capture,
    measurements,
    missing: task.wholeDeliverable ? await missingDeliverables(buildsOf(run), task.commit) : [],
  };
}

async function measureCommit(
  context: StepContext,
  name: StepName,
  { copyRunner }: ReturnType<typeof laneCopyFor>,
  { measuring, commit }: ChecksTask,
  results: ChecksResult['results'],
): Promise<ChecksResult['measurements']> {
  if (!copyRunner || !measuring?.measures.length) return undefined;
  if (results.some((result) => result.status !== 'pass' && measuring.mustPass.includes(result.name)))
    return undefined;
  await copyRunner.wipe(commit);
  return takeMeasurements(context, name, copyRunner, measuring);
}

async function captureCommit(
  context: StepContext,
  laneCopy: ReturnType<typeof laneCopyFor>,
  commit: string,
): Promise<Captured> {
  const { run, stopped, onActivity } = context;
  const { repository, paths, history } = run;
  let folder = await shotsFolder(repository, commit);
  let problem: string | null = null;
  // Judges get all that is in the folder, so this lies beside it.
  const warningsFile = join(paths.directory, `${folder}.warnings.json`);
  if (!statOf(join(paths.directory, folder))) {
    onActivity('capturing');
    await laneCopy.wipe(commit);
    const seen = await capture(
      laneCopy,
      deliverablePaths(await repository.paths(commit), laneCopy.presentation, history.started.scope),
    );
    stopped.throwIfAborted();
    problem = seen.problem ?? null;
    // A failed capture goes in another folder, so that it is not reused the next time.
    if (problem !== null) folder += `-${randomBytes(2).toString('hex')}`;
    else if (seen.warnings?.length)
      replaceFile(warningsFile, JSON.stringify(seen.warnings), `${warningsFile}.${randomUUID()}`);
    writeWhole(join(paths.directory, folder), (draft) => writeExhibit(draft, seen));
  }
  recordWarnings(context, commit, z.array(z.string()).catch([]).parse(readJson(warningsFile)));
  return { files: walk(paths.directory, folder).map(runFile), problem };
}
