import { statusWords } from '../core/run/commands';
import { paragraphs, sentences } from '../core/text/format';
import { preview, type RunRequest, type TriedCheck } from '../engine';
import { type Invocation, misuse } from './arguments';
import { exitCodes, interruption } from './drive';
import { print } from './output';
import { printFacts, printSides, printWarnings } from './plan/print';

export const withoutSandbox = 'To go on without a sandbox, add `--commands off` or `--commands unconfined`.';

/** Does all that comes before a run's first request, in a copy that it then removes. */
export async function dryRun({ store, flags }: Invocation, request: RunRequest): Promise<number> {
  if (flags.json) throw misuse('A dry run has no board to print as JSON.', 'run');
  const { signal } = interruption();
  const tried = await preview(store, { ...request, triesChecks: true }, [], signal).catch(
    (error: unknown) => {
      if (!signal.aborted) throw error;
    },
  );
  if (!tried || signal.aborted) return exitCodes.interrupted;

  const { facts, sides, warnings, noSandbox } = tried.preview;
  const isStuck = tried.checks.some(({ status }) => status === 'could-not-run');
  const verdict = noSandbox
    ? `The run could not start. ${withoutSandbox}`
    : isStuck
      ? 'A check cannot run on your folder as it is. Unless builders are to create what it lacks, fix that first.'
      : 'The plan is ready to run.';
  print(
    paragraphs(
      printFacts(facts),
      printSides(sides),
      ...tried.checks.map(describeCheck),
      printWarnings(warnings),
      `${verdict} No model was called.`,
    ),
  );
  return noSandbox || isStuck ? exitCodes.badInput : exitCodes.ok;
}

function describeCheck({ name, status, obstacle, excerpt }: TriedCheck): string {
  const line = sentences(`The check ${name} ${statusWords[status]}.`, obstacle?.text);
  return status === 'pass' ? line : `${line}\n${excerpt.replace(/^/gm, '  ')}`;
}
