import { type Check, type CheckResult, statusWords } from '../../core/run/commands';
import type { Start } from '../../core/run/start';
import type { ChecksResult, ChecksTask, Guard } from '../../core/run/steps';
import { formatPlace } from '../../core/view/board';
import type { Place } from './events';

/** A problem found by a check or a guard, and not by an agent. Its key stays the same until it is fixed. */
export interface Fault extends Place {
  key: string;
  problem: string;
}

export function checksIn({ commands }: Start): Check[] {
  return commands.mode === 'off' ? [] : commands.checks;
}

/** The guards (tests for cheating, such as a weakened test) that apply to every change. */
export function usualGuards({ commands }: Start): Guard[] {
  return commands.checks.length > 0 || commands.measures ? ['checks', 'appeal'] : ['appeal'];
}

/** A task that runs every check on a commit, and applies the guards to all changes since the run began. */
export function checksOn(start: Start, commit: string, more: Partial<ChecksTask> = {}): ChecksTask {
  const guards = usualGuards(start);
  return {
    copy: 'integration',
    commit,
    base: start.snapshot,
    checks: checksIn(start),
    pausesFor: ['program'],
    guards,
    capture: false,
    wholeDeliverable: false,
    ...more,
  };
}

export function objections({ findings }: Pick<ChecksResult, 'findings'>): Fault[] {
  return findings.map(({ guard, path, line, problem }) => ({
    key: `guard:${guard}:${path}`,
    path,
    line,
    problem,
  }));
}

export function describeResults(results: readonly CheckResult[]): string {
  return results.map(({ name, status }) => `${name} ${statusWords[status]}`).join(', ');
}

export function describeFault({ path, line, problem }: Omit<Fault, 'key'>): string {
  if (path.endsWith('.log')) return `${problem}\nThe whole log is ${path}`;
  return `${formatPlace({ path, line })}: ${problem}`;
}
