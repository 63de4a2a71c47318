import { type Check, type CheckResult, statusWords } from '../run/commands';
import { type CheckHistory, locate } from './board';

/** A check's run on the delivered build, or else its latest. */
export function currentRun({ runs }: CheckHistory): CheckHistory['runs'][number] | undefined {
  const delivered = runs.filter((run) => run.delivered);
  return delivered.findLast(({ status }) => status !== 'pass') ?? delivered.at(-1) ?? runs.at(-1);
}

export function describeCurrentRun(check: CheckHistory): string {
  const run = currentRun(check);
  return check.stuck
    ? statusWords['could-not-run']
    : run
      ? `${statusWords[run.status]} on ${run.on}`
      : 'not run';
}

/** Regroups results, which modes record for each commit, into one history for each check. */
export function checkHistories(
  checks: readonly Check[],
  checked: readonly { on: string; results: readonly CheckResult[]; delivered?: boolean }[],
): CheckHistory[] {
  return checks.map(({ name, run }) => ({
    name,
    command: run,
    runs: checked.flatMap(({ on, results, delivered }) =>
      results
        .filter((result) => result.name === name)
        .map(({ status, log }) => ({
          on,
          status,
          log: locate({ path: log, line: null }, null),
          ...(delivered && { delivered }),
        })),
    ),
  }));
}
