import { oneLine } from '../core/text/format';
import { gauntletHome, type Halt, type HeldRun, readConfig, Runner, type RunnerOptions } from '../engine';
import { printBoard, tell } from './output';

export const exitCodes = {
  ok: 0,
  notMet: 1,
  conflict: 1,
  badInput: 2,
  paused: 3,
  failure: 4,
  interrupted: 130,
};

const haltCodes: Record<Halt['cause'], number> = {
  stopped: exitCodes.paused,
  'needs-user': exitCodes.paused,
  failure: exitCodes.failure,
};

/** Runs a run until it ends, pauses or needs a decision. Prints its state, and returns the exit code. */
export async function drive(
  run: HeldRun,
  options: Pick<RunnerOptions, 'provider' | 'settings' | 'budget'>,
  json: boolean | undefined,
) {
  const mcpServers = readConfig(gauntletHome(process.env)).mcp_servers;
  const runner = new Runner(run, { ...options, mcpServers, waitForAnswers: false, onNotice: tell });
  const announced = new Set<string>();
  const warn = (warning: string) => {
    if (!announced.has(warning)) tell(`Warning: ${oneLine(warning)}`);
    announced.add(warning);
  };
  run.onEntry = (entry) => {
    if (entry.type === 'denied') {
      const { text, host } = entry.denial;
      tell(
        `The sandbox stopped ${entry.step}: ${text}${host === null ? '' : ` \`gauntlet allow ${host}\` allows it.`}`,
      );
    }
    if (entry.type === 'warned') entry.warnings.forEach(warn);
    if (!('notices' in entry)) return;
    for (const notice of entry.notices) tell(oneLine(run.history.progressLine(notice)));
    for (const { id, question } of run.history.rules.decisions().filter((open) => !announced.has(open.id))) {
      announced.add(id);
      tell(`Decision ${id} needs you: ${oneLine(question)}`);
    }
  };

  const interrupt = new AbortController();
  const onSignal = () => {
    if (interrupt.signal.aborted) process.exit(exitCodes.interrupted);
    interrupt.abort();
    runner.stop();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onSignal);

  tell(`Run ${run.paths.id}`);
  for (const warning of run.history.started.warnings ?? []) warn(warning);
  const { board, halt } = await runner.drive();
  if (json && halt) tell(halt.reason);
  printBoard(board, json);
  if (board.outcome !== null) return outcomeCode(board.outcome);
  if (interrupt.signal.aborted) return exitCodes.interrupted;
  return halt ? haltCodes[halt.cause] : exitCodes.paused;
}

export function outcomeCode(outcome: 'met' | 'not-met'): number {
  return outcome === 'met' ? exitCodes.ok : exitCodes.notMet;
}
