import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { definitionOf, type ProjectFiles } from '../../core/checks/definition';
import { awaitsManifest, judgeRun } from '../../core/checks/obstacle';
import { type Restoration, restorationsFor } from '../../core/checks/restore';
import { type StuckCheck, StuckChecksError } from '../../core/checks/stuck';
import { UserError } from '../../core/errors';
import type { Change } from '../../core/guards/change';
import { outputCharacters } from '../../core/limits';
import { withoutDeviceNames } from '../../core/paths';
import {
  type Check,
  type CheckResult,
  type CommandResult,
  describeResult,
  describeSetup,
  endOf,
  type Obstacle,
  statusWords,
} from '../../core/run/commands';
import { insideRun, runFile } from '../../core/run/files';
import type { ChecksResult, ChecksTask, Finding, StepName } from '../../core/run/steps';
import { oneLine, paragraphs } from '../../core/text/format';
import type { CopyRunner } from '../../exec/copy-runner';
import { replaceFile } from '../../storage/files';
import { compose } from '../../workspace/compose';
import { filesOnDisk } from '../../workspace/versions';
import type { HeldRun } from '../store/held-run';
import type { StepContext } from './context';

export const logCharacters = outputCharacters.check;

/** Writes a command's output to the run's folder, and gives the path by which agents can read it. */
export function storeLog(
  { paths }: HeldRun,
  { lane, round, role }: StepName,
  label: string,
  text: string,
): string {
  const log = `logs/${withoutDeviceNames(lane)}/${round}-${role}-${label.replace(/[^\w-]+/g, '_')}.log`;
  replaceFile(join(paths.directory, log), `${text}\n`, join(paths.directory, `${log}.tmp`));
  return runFile(log);
}

/** Runs one step's checks on one commit. `changes` is the difference from the task's base to that commit. */
export class CheckRun {
  private project: ProjectFiles = { paths: [], textOf: () => undefined };

  constructor(
    private readonly context: StepContext,
    private readonly copyRunner: CopyRunner,
    private readonly step: StepName,
    private readonly task: ChecksTask,
    private readonly changes: readonly Change[],
  ) {}

  /** It throws a `UserError` where only the user can make a check run. The step is then done again on Resume. */
  async perform(): Promise<Pick<ChecksResult, 'results' | 'findings'>> {
    const { context, task } = this;
    context.onActivity('preparing a copy');
    await this.checkOut(task.commit);
    // The files that define each check are read before any command can change them.
    const checks = task.checks.map((check) => ({ check, restorations: this.restorationsOf(check) }));
    const failedSetup = await this.setUp();

    const outcomes = [];
    for (const { check, restorations } of checks) {
      const result = await this.judge(check, failedSetup);
      if (restorations.length > 0) result.redefined = true;
      if (context.run.history.acceptedChecks.has(check.name)) result.accepted = true;
      outcomes.push({ check, result, restorations });
    }

    const stuck: StuckCheck[] = [];
    const findings: Finding[] = [];
    for (const { check, result, restorations } of outcomes) {
      const problem = result.accepted ? undefined : await this.whyStuck(check, result);
      if (problem !== undefined) stuck.push({ name: check.name, problem, host: result.obstacle?.host });
      if (result.status === 'pass' && result.redefined && task.guards.includes('checks'))
        findings.push(...(await this.runAsDefinedBefore(check, restorations)));
    }
    if (stuck.length > 0) throw new StuckChecksError(stuck);
    return { results: outcomes.map(({ result }) => result), findings };
  }

  private async checkOut(commit: string): Promise<void> {
    await this.copyRunner.wipe(commit);
    const paths = await this.context.run.repository.paths(commit);
    this.project = filesOnDisk(this.copyRunner.copy.folder, paths);
  }

  private restorationsOf({ run }: Check): Restoration[] {
    const { project, changes } = this;
    const changed = new Map(changes.map(({ path, before }) => [path, before ?? undefined]));
    const before = {
      paths: [...new Set([...project.paths, ...changed.keys()])],
      textOf: (path: string) => (changed.has(path) ? changed.get(path) : project.textOf(path)),
    };
    const { deliverable } = this.context.run.history.started.scope;
    return changes.length === 0 ? [] : restorationsFor(definitionOf(run, before), changes, deliverable);
  }

  /** Runs the setup. Returns a failure that a builder can fix, and throws for one that only the user can. */
  private async setUp(): Promise<FailedSetup | undefined> {
    const { context, copyRunner, step, task } = this;
    const { run, stopped } = context;
    const result = await copyRunner.prepare();
    stopped.throwIfAborted();
    if (copyRunner.setup === null || !result || result.exitCode === 0) return undefined;
    const isNewProject = awaitsManifest(copyRunner.setup, result, this.project.paths);
    const lacksHost = task.pausesFor.includes('sandbox') && result.denials.some(({ host }) => host !== null);
    if (isNewProject || (task.commit !== task.base && !lacksHost))
      return { report: describeSetup(copyRunner.setup, result), isNewProject };

    const log = storeLog(run, step, 'setup', `$ ${copyRunner.setup}\n${describeResult(result)}`);
    throw new UserError(
      `The setup fails on ${task.commit === task.base ? 'your folder as it is' : 'the base'}: ${oneLine(endOf(describeResult(result), 400))} ` +
        `It is \`${copyRunner.setup}\`, and its log is ${join(run.paths.directory, insideRun(log) ?? log)}. ` +
        'If the cause is a host or this machine, remove it and resume. If it is in a file or the plan, correct that and start a new run.',
    );
  }

  /** After a failed setup, a check runs only in a new project. Elsewhere it could pass on what an earlier setup left behind. */
  private async judge(check: Check, failedSetup: FailedSetup | undefined): Promise<CheckResult> {
    const { name } = check;
    const ran = failedSetup?.isNewProject === false ? undefined : await this.execute(check);
    const own = ran ? describeResult(ran.result) : '[It was not started.]';
    const label = `${this.task.checks.indexOf(check) + 1}-${name}`;
    const text = paragraphs(failedSetup?.report, `$ ${check.run}\n${own}`);
    const log = storeLog(this.context.run, this.step, label, text);
    const obstacle: Obstacle = {
      kind: 'setup',
      text: `The setup, \`${this.copyRunner.setup ?? ''}\`, failed.`,
    };
    const judged =
      ran && (!failedSetup || ran.judged.status === 'pass')
        ? ran.judged
        : ({ status: 'could-not-run', obstacle } as const);
    const excerpt = judged.status === 'pass' ? '' : paragraphs(failedSetup?.report, endOf(own));
    return { name, ...judged, exitCode: ran?.result.exitCode ?? null, log, excerpt };
  }

  private async execute({ name, run, timeoutSeconds }: Check) {
    const { project, context } = this;
    context.onActivity(`running the check ${name}`);
    const given = await this.copyRunner.run(run, { timeoutSeconds, maxCharacters: logCharacters });
    context.stopped.throwIfAborted();
    const result: CommandResult = { ...given, denials: given.denials.filter(({ harmless }) => !harmless) };
    return { result, judged: judgeRun(result, { project, definition: definitionOf(run, project) }) };
  }

  /** What the user must do before a check can run, or `undefined` if it ran or a builder can fix it. */
  private async whyStuck(check: Check, { status, obstacle }: CheckResult): Promise<string | undefined> {
    const { commit, base, pausesFor } = this.task;
    const cause = status === 'timeout' && !check.required ? status : obstacle?.kind;
    if (cause === undefined || cause === 'setup' || !pausesFor.includes(cause)) return undefined;
    if (cause === 'program' && commit !== base) {
      // If the base commit does not miss the same program, a builder introduced the need for it, and must fix that.
      await this.checkOut(base);
      if (((await this.copyRunner.prepare())?.exitCode ?? 0) !== 0) return undefined;
      if ((await this.execute(check)).judged.obstacle?.text !== obstacle?.text) return undefined;
    }
    const advice = {
      timeout: `It did not end in ${check.timeoutSeconds} s. Give it a longer timeout in the plan, and start a new run.`,
      program: "Install it and resume, or add it to the plan's setup and start a new run.",
      script: 'Correct the plan, and start a new run.',
      sandbox: obstacle?.host
        ? 'Allow the host, and resume.'
        : 'Change the check, or start a new run with unconfined commands.',
    };
    return [obstacle?.text, advice[cause]].filter(Boolean).join(' ');
  }

  /** Runs a check again with the files that define it restored. If it then fails, the build has weakened it. */
  private async runAsDefinedBefore(check: Check, restorations: readonly Restoration[]): Promise<Finding[]> {
    const { run } = this.context;
    const { commit, base } = this.task;
    const isWhole = ({ path, text }: Restoration) =>
      this.changes.some((change) => change.path === path && change.before === text);
    const edited = restorations.filter((each) => !isWhole(each));
    await this.checkOut(commit);
    await this.copyRunner.prepare();
    await this.checkOut(
      await compose(run.repository, `_${randomUUID()}`, {
        parent: commit,
        take: { from: base, paths: restorations.filter(isWhole).map(({ path }) => path) },
        write: Object.fromEntries(edited.map(({ path, text }) => [path, text ?? ''])),
      }),
    );
    const { result, judged } = await this.execute(check);
    if (judged.status === 'pass' || judged.status === 'could-not-run') return [];

    const label = `${this.task.checks.indexOf(check) + 1}-${check.name}-as-it-was`;
    const log = storeLog(run, this.step, label, `$ ${check.run}\n${describeResult(result)}`);
    return restorations.map(({ path }) => ({
      guard: 'checks',
      path,
      line: null,
      problem: `The check ${check.name} passes only because this file was changed. With the file as it was, it ${statusWords[judged.status]}: see ${log}`,
    }));
  }
}

interface FailedSetup {
  report: string;
  isNewProject: boolean;
}
