import type { Context, Notice } from '../../core/run/mode';
import type { Start } from '../../core/run/start';
import type { ChecksResult, ChecksTask, Step } from '../../core/run/steps';
import { sentences } from '../../core/text/format';
import { type CheckRecord, type CheckStanding, standingOfCheck } from './check-rule';
import { checksOn, describeResults } from './checks';

export function needsBaseline(start: Start): boolean {
  const { mode, setup, checks, measures } = start.commands;
  return mode !== 'off' && (checks.length > 0 || setup !== null || measures !== undefined);
}

/**
 * Runs every check on the work as it is, before any model is called, and tells the user what that means. A script that
 * does not exist yet is for the builders to write. Whatever else keeps a check from judging pauses the run.
 */
export function baselineStep<State extends { start: Start }>(
  { state, say }: Pick<Context<State, never>, 'state' | 'say'>,
  lane: string,
  checkRecord: (state: State) => CheckRecord,
  store: (result: ChecksResult) => void,
  more: Partial<ChecksTask> = {},
): Step {
  const { start } = state;
  return {
    kind: 'checks',
    lane,
    round: 0,
    role: 'baseline',
    task: () =>
      checksOn(start, start.snapshot, { pausesFor: ['program', 'sandbox', 'timeout'], guards: [], ...more }),
    conclude(result) {
      store(result);
      announce(say, checkRecord(state));
    },
  };
}

function announce(say: (notice: Notice) => void, record: CheckRecord): void {
  const { start, base } = record;
  if (base.length === 0) return;
  const outlook = base.map((result) => {
    const { name, obstacle } = result;
    const words: Record<CheckStanding, string> = {
      passes: '',
      waived: '',
      blocks: `${name} must pass on the result. ${obstacle?.text ?? ''}`.trim(),
      'already-failing': `${name} blocks nothing until it has passed once.${
        start.commands.mode === 'sandboxed'
          ? ' If it passes in your own shell, the sandbox is the cause: see its log.'
          : ''
      }`,
    };
    return words[standingOfCheck(record, result)];
  });
  const text = sentences(`Checks on the folder as it is: ${describeResults(base)}.`, ...outlook);
  say({ lane: null, round: null, text });
}
