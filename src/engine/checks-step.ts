import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import {
  type Check,
  type CheckResult,
  type CommandResult,
  describeResult,
  describeSetup,
  endOf,
  missingProgram,
  statusOf,
} from '../core/commands';
import { UserError } from '../core/errors';
import { isManifest } from '../core/manifests';
import { insideRun, runFile } from '../core/run-files';
import type { Captured, ChecksResult, ChecksTask, StepName } from '../core/steps';
import { oneLine, paragraphs } from '../core/text';
import { capture } from '../evidence/capture';
import { writeExhibit } from '../evidence/exhibit';
import { shotsFolder } from '../evidence/pair';
import { deliverablePaths } from '../evidence/sides';
import type { Bench } from '../exec/bench';
import { replaceFile, statOf, writeWhole } from '../storage/files';
import { walk } from '../workspace/listing';
import { applyGuards } from './guards';
import type { HeldRun } from './held-run';
import { stageFor, type Workshop } from './workshop';

export const logCharacters = 1_000_000;

/** Gives the path by which agents and defects name the log. */
export function storeLog(
  { paths }: HeldRun,
  { lane, round, role }: StepName,
  label: string,
  text: string,
): string {
  const log = `logs/${lane}/${round}-${role}-${label.replace(/[^\w-]+/g, '_')}.log`;
  replaceFile(join(paths.directory, log), `${text}\n`, join(paths.directory, `${log}.tmp`));
  return runFile(log);
}

/** `undefined` if the run was stopped meanwhile. A check that was cut short has no result. */
export async function runChecksStep(
  workshop: Workshop,
  name: StepName,
  task: ChecksTask,
): Promise<ChecksResult | undefined> {
  const stage = stageFor(workshop, name, 'scratch', task.copy);
  const { bench } = stage;
  const results =
    bench && (task.checks.length > 0 || task.commit === task.base)
      ? await runChecks(workshop, bench, name, task)
      : [];
  const capture = task.capture ? await captureCommit(workshop, stage, task.commit) : null;
  return workshop.stopped.aborted
    ? undefined
    : { results, findings: await applyGuards(workshop.run, task), capture };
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

async function runChecks(
  workshop: Workshop,
  bench: Bench,
  name: StepName,
  task: ChecksTask,
): Promise<CheckResult[]> {
  const { run, stopped, onActivity } = workshop;
  const { setup } = bench;
  // Until a builder has written a manifest, `setup` has nothing to install.
  const unborn = setup !== null && ![...(await run.repository.tree(task.base)).keys()].some(isManifest);

  onActivity('preparing a copy');
  await bench.wipe(task.commit);
  const prepared = await bench.prepare();
  if (prepared && prepared.exitCode !== 0 && task.commit === task.base && !unborn && !stopped.aborted) {
    const log = storeLog(run, name, 'setup', `$ ${setup ?? ''}\n${describeResult(prepared)}`);
    const cause = oneLine(endOf(describeResult(prepared), 400));
    throw new UserError(
      `The setup fails on your folder as it is: ${cause} The log is ${join(run.paths.directory, insideRun(log) ?? log)}. Mend the cause and resume, or change the plan.`,
    );
  }

  const results: CheckResult[] = [];
  const outcomes = new Map<Check, CommandResult>();
  for (const [index, check] of task.checks.entries()) {
    onActivity(`running the check ${check.name}`);
    const result = await runCheck(bench, check);
    if (stopped.aborted) return [];
    const status = statusOf(result);
    const [before, own] = [describeSetup(setup, prepared), describeResult(result)];
    const log = storeLog(
      run,
      name,
      `${index + 1}-${check.name}`,
      paragraphs(before, `$ ${check.run}\n${own}`),
    );
    const excerpt = status === 'pass' ? '' : paragraphs(before, endOf(own));
    results.push({ name: check.name, status, exitCode: result.exitCode, log, excerpt });
    if (task.indispensable.includes(check.name) && !unborn) outcomes.set(check, result);
  }
  for (const [check, result] of outcomes) await requireProgram(bench, task, check, result);
  return results;
}

function runCheck(bench: Bench, { run, timeoutSeconds }: Check): Promise<CommandResult> {
  return bench.run(run, { timeoutSeconds, mostCharacters: logCharacters });
}

/** A program that is also missing for the work as it was is the machine's lack, and no builder's fault. */
async function requireProgram(
  bench: Bench,
  { commit, base }: ChecksTask,
  check: Check,
  result: CommandResult,
): Promise<void> {
  const missingIn = (ran: CommandResult) =>
    statusOf(ran) === 'could-not-run' ? missingProgram(ran.output) : undefined;
  let program = missingIn(result);
  if (program !== undefined && commit !== base) {
    await bench.wipe(base);
    await bench.prepare();
    program = missingIn(await runCheck(bench, check));
  }
  if (program !== undefined)
    throw new UserError(
      `The check "${check.name}" could not run: ${program} is not installed, or not on PATH. Install it, and resume.`,
    );
}
