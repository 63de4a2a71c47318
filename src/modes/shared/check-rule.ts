import { type Check, type CheckResult, gaveVerdict, statusWords } from '../../core/run/commands';
import type { Start } from '../../core/run/start';
import { sentences } from '../../core/text/format';
import { checksIn, type Fault } from './checks';

/** The one rule, for every mode, on whether a check that does not pass stands in the way of a build. */

/** What a run knows of its checks when it judges a build. */
export interface CheckRecord {
  start: Start;
  /** The results on the work that the run started from. In a review, on the branch's base. */
  base: readonly CheckResult[];
  /** The results on the run's earlier builds. */
  earlier: readonly CheckResult[];
  /** Checks that the mode requires to pass, besides those that the plan marks. */
  required?: readonly string[];
  /** Checks that the user has accepted in one of the mode's own decisions. */
  accepted?: readonly string[];
}

export type CheckStanding =
  | 'passes'
  | 'blocks'
  /** The check failed before the run began, has not passed since, and still fails. */
  | 'already-failing'
  /** The check has never been able to run, and the user has chosen to go on without it. */
  | 'waived';

export function standingOfCheck(record: CheckRecord, result: CheckResult): CheckStanding {
  const { name, status } = result;
  if (status === 'pass') return 'passes';
  if (hasPassed(record, name)) return 'blocks';
  if (!gaveVerdict(result)) {
    const isAccepted = result.accepted ?? record.accepted?.includes(name);
    return isAccepted && !hasRun(record, name) ? 'waived' : 'blocks';
  }
  return isExcusable(record, name) ? 'already-failing' : 'blocks';
}

export function hasPassed({ base, earlier }: CheckRecord, check: string): boolean {
  return [...base, ...earlier].some(({ name, status }) => name === check && status === 'pass');
}

export function hasRun({ base, earlier }: CheckRecord, check: string): boolean {
  return [...base, ...earlier].some((result) => result.name === check && gaveVerdict(result));
}

/** Whether a failure of this check would block nothing. */
export function isExcusable(record: CheckRecord, check: string): boolean {
  const isRequired =
    record.required?.includes(check) ||
    record.start.commands.checks.some(({ name, required }) => name === check && required);
  const before = record.base.find(({ name }) => name === check);
  // Runs of 0.1.0 stored a check as failed when its setup had, or when the sandbox had stopped it.
  const reallyFailed = before?.status === 'fail' && !/^\[The (setup,|sandbox:)/m.test(before.excerpt);
  return reallyFailed && !before.redefined && !isRequired && !hasPassed(record, check);
}

/** Of one build's check results, those that block it. */
export function blockingFailures(record: CheckRecord, results: readonly CheckResult[]): Fault[] {
  return checksIn(record.start).flatMap((check) => {
    const result = results.find(({ name }) => name === check.name);
    return result && standingOfCheck(record, result) === 'blocks' ? [toFault(check, result)] : [];
  });
}

function toFault({ name, run }: Check, { status, log, excerpt }: CheckResult): Fault {
  const problem = `\`${run}\` ${statusWords[status]}.\n${excerpt}`.trim();
  return { key: `check:${name}`, path: log, line: null, problem };
}

/** Adds a sentence to the headline for each check that did not pass or did not run. */
export function withCheckCaveats(
  headline: string,
  record: CheckRecord,
  results: readonly CheckResult[],
): string {
  const { mode, checks } = record.start.commands;
  if (mode === 'off' && checks.length > 0) {
    const names = checks.map(({ name }) => name).join(', ');
    return `${headline} Commands were off, so no check was run (${names}).`;
  }
  const caveats = results.map((result) => {
    const { name, status } = result;
    const words: Record<CheckStanding, string> = {
      passes: '',
      blocks: `The check ${name} ${statusWords[status]}.`,
      'already-failing': `The check ${name} was already failing, and still fails.`,
      waived: `The check ${name} never ran: you chose to go on without it.`,
    };
    return words[standingOfCheck(record, result)];
  });
  return sentences(headline, ...caveats);
}
