import { messageOf } from '../core/errors';
import type { Board } from '../core/view/board';
import {
  decide,
  gauntletHome,
  type Halt,
  HeldRun,
  readConfig,
  Runner,
  type RunnerOptions,
  type RunPaths,
  Watcher,
} from '../engine';
import { Answerer, type Ask } from './answerer';
import type { Flags, Invocation } from './arguments';
import { narrator } from './narrator';
import { printBoard, tell } from './output';
import { askDecision } from './terminal/decision';
import { LiveBoard } from './terminal/live-board';
import { canAsk, Dismissed, isWatched } from './terminal/prompts';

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

/** The first Ctrl+C, or signal to end, aborts this so that the work can stop in order. The second ends the process. */
export function interruption(): AbortController {
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => {
      if (interrupt.signal.aborted) process.exit(exitCodes.interrupted);
      interrupt.abort();
    });
  return interrupt;
}

/** Takes the place of the usual summary and exit code. */
export interface Output {
  /** Throws if it is not meant for such a run. */
  check: (board: Board) => void;
  print: (board: Board) => Promise<void>;
  /** For a run that has ended. */
  exitCode: (board: Board) => number;
}

interface DriveOptions extends Pick<RunnerOptions, 'provider' | 'settings' | 'budget'> {
  /** Answers decisions where there is no user to ask. */
  answerAlone?: Ask;
  output?: Output | undefined;
}

/** Runs a run until it ends, pauses or needs a decision that nobody gives. Prints its state, and returns the exit code. */
export async function drive(
  { store, flags }: Invocation,
  paths: RunPaths,
  { answerAlone, output, ...options }: DriveOptions,
) {
  const mcpServers = readConfig(gauntletHome(process.env)).mcp_servers;
  const run = HeldRun.take(paths, store.modes);
  const watcher = isWatched() ? new Watcher(paths, store.modes) : undefined;
  const live = watcher && new LiveBoard(() => watcher.look().board);
  const say = (text: string) => (live ? live.tell(text) : tell(text));
  const ask: Ask | undefined =
    live && canAsk() && !flags.json
      ? (...question) => live.aside(() => askDecision(...question))
      : answerAlone;

  const interrupt = interruption();
  const answerer =
    ask &&
    new Answerer({
      open: () => run.history.rules.decisions(),
      ask,
      record: (answer) => decide(store, paths, answer),
      onFailure: (error) => (error instanceof Dismissed ? interrupt.abort() : say(messageOf(error))),
    });
  const waitForAnswers = () => answerer?.isAsking === true;
  const runner = new Runner(run, { ...options, mcpServers, waitForAnswers, onNotice: say });
  interrupt.signal.addEventListener('abort', () => runner.stop());

  say(`Run ${paths.id}`);
  const narrate = narrator(run, say);
  run.onEntry = (entry) => {
    narrate(entry);
    answerer?.update();
  };
  const { board, halt } = await runner.drive().finally(async () => {
    await answerer?.close();
    live?.close();
  });
  if (halt && (flags.json || flags.format === 'sarif')) tell(halt.reason);
  const code = await conclude(board, flags, output);
  if (code !== undefined) return code;
  if (interrupt.signal.aborted) return exitCodes.interrupted;
  return halt ? haltCodes[halt.cause] : exitCodes.paused;
}

/** Prints where a run stands. It gives the exit code if the run has ended. */
export async function conclude(
  board: Board,
  flags: Flags,
  output: Output | undefined,
): Promise<number | undefined> {
  if (output) await output.print(board);
  else printBoard(board, flags.json);
  if (board.outcome === null) return undefined;
  return output?.exitCode(board) ?? (board.outcome === 'met' ? exitCodes.ok : exitCodes.notMet);
}
