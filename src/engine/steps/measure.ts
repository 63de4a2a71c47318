import { randomInt } from 'node:crypto';
import { expect, UserError } from '../../core/errors';
import {
  describeMeasure,
  describeMeasurement,
  lastNumberIn,
  type Measure,
  type Measurement,
} from '../../core/measures/measure';
import { assess, looks, type Sample } from '../../core/measures/statistics';
import {
  type CommandResult,
  defaultTimeoutSeconds,
  describeResult,
  describeSetup,
  endOf,
} from '../../core/run/commands';
import type { StepName } from '../../core/run/steps';
import { oneLine, paragraphs } from '../../core/text/format';
import type { Commands } from '../../exec/command-runner';
import { CopyRunner } from '../../exec/copy-runner';
import { storeLog } from './check-run';
import type { StepContext } from './context';
import { inReferenceCopy } from './reference-copy';

const warmUps = 1;
/** No sample is begun after this long, unless there are too few to decide anything. */
const timeLimitMs = 600_000;
const limits = { timeoutSeconds: defaultTimeoutSeconds, maxCharacters: 20_000 };

/** A command of a measure that gave no value. */
class NoValue extends Error {}

/** Measures the work in a copy as it is now, while no other command of the run is running. */
export function takeMeasurements(
  context: StepContext,
  step: StepName,
  copyRunner: CopyRunner,
  { measures, attempt }: { measures: readonly Measure[]; attempt: number },
): Promise<Measurement[]> {
  context.onActivity('waiting for other commands, to measure');
  return expect(context.commandRunner, 'commands to be on').alone(async (commands) => {
    const own = copyRunner.through(commands);
    const measurements: Measurement[] = [];
    for (const measure of measures) {
      context.onActivity(`measuring ${measure.name}`);
      const samples: Sample[] = [];
      const found = await withRival(context, commands, measure, (other) =>
        sample(context, measure, attempt, own, other, samples),
      ).catch((error: unknown) => {
        if (!(error instanceof NoValue)) throw error;
        return { verdict: 'failed', interval: null, excerpt: error.message } as const;
      });
      const text = paragraphs(
        `${describeMeasure(measure, false)}\n${describeMeasurement(measure, found)}`,
        found.excerpt,
        ['build\tbar or rival', ...samples.map((each) => `${each.own}\t${each.other}`)].join('\n'),
      );
      const label = `measure-${measures.indexOf(measure) + 1}-${measure.name}`;
      measurements.push({
        name: measure.name,
        ...found,
        samples: samples.length,
        log: storeLog(context.run, step, label, text),
      });
    }
    return measurements;
  });
}

/** Adds to `samples` until they settle the question, or a limit is reached. */
async function sample(
  { stopped }: StepContext,
  measure: Measure,
  attempt: number,
  copyRunner: CopyRunner,
  other: () => Promise<number>,
  samples: Sample[],
) {
  const unprepared = await prepare(copyRunner, measure, stopped);
  if (unprepared) throw new NoValue(unprepared);
  const own = () => valueOf(copyRunner, measure.run, measure, stopped);
  const deadline = Date.now() + timeLimitMs;
  for (let taken = 1 - warmUps; ; taken++) {
    // Whichever runs second may find the caches warm or the processor hot, so a coin sets the order.
    const next =
      randomInt(2) === 0
        ? { own: await own(), other: await other() }
        : { other: await other(), own: await own() };
    if (taken > 0) samples.push(next);
    const isLast = taken === looks.at(-1) || (Date.now() > deadline && taken >= Math.min(...looks));
    const found = looks.includes(taken) || isLast ? assess(measure, samples, attempt) : undefined;
    if (found && (found.verdict !== 'cannot-tell' || isLast)) return { ...found, excerpt: '' };
  }
}

/** Gives `work` the means to get the other side's value. No builder can repair a rival, so its failure is the user's to hear. */
async function withRival<T>(
  { run, stopped }: StepContext,
  commands: Commands,
  measure: Measure,
  work: (other: () => Promise<number>) => Promise<T>,
): Promise<T> {
  const { bar, name } = measure;
  if (typeof bar === 'number') return work(() => Promise.resolve(bar));
  const { snapshot, rivalsRunInReference } = run.history.started.start;
  const within = async (rival: CopyRunner) => {
    // A reference may have no use for the build's `build`, so only `against` itself must work.
    const unprepared = await prepare(rival, measure, stopped);
    const where = rivalsRunInReference ? "the reference's folder" : 'your folder as it was at the start';
    return work(() =>
      valueOf(rival, bar, measure, stopped).catch((error: unknown) => {
        if (!(error instanceof NoValue)) throw error;
        throw new UserError(
          `The measure ${name} has nothing to compare with, since its \`against\` gives no value in ${where}: ` +
            `${oneLine(endOf(paragraphs(unprepared, error.message), 600))} If the cause is in a file or the plan, correct that and start a new run.`,
        );
      }),
    );
  };
  if (rivalsRunInReference) return inReferenceCopy(run.paths, commands, '_rival', within);
  const rival = new CopyRunner(commands, run.copy('_rival'), true, () => undefined);
  await rival.wipe(snapshot);
  return within(rival);
}

/** Runs the setup and the measure's `build`. It gives what went wrong, or nothing. */
async function prepare(copyRunner: CopyRunner, { build }: Measure, stopped: AbortSignal): Promise<string> {
  const failedSetup = describeSetup(copyRunner.setup, await copyRunner.prepare());
  const built = failedSetup || build === null ? undefined : await copyRunner.run(build, limits);
  stopped.throwIfAborted();
  return built && built.exitCode !== 0 ? describeRun(build ?? '', built) : failedSetup;
}

async function valueOf(
  copyRunner: CopyRunner,
  command: string,
  { value }: Measure,
  stopped: AbortSignal,
): Promise<number> {
  const result = await copyRunner.time(command, limits);
  stopped.throwIfAborted();
  if (result.exitCode !== 0) throw new NoValue(describeRun(command, result));
  const number = value === 'time' ? result.milliseconds : lastNumberIn(result.output);
  if (number === undefined) throw new NoValue(`${describeRun(command, result)}\n[It printed no number.]`);
  return number;
}

function describeRun(command: string, result: CommandResult): string {
  return `$ ${command}\n${endOf(describeResult(result))}`;
}
