import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { judgeRun } from '../../core/checks/obstacle';
import { type Proof, whyNoReset } from '../../core/checks/proof';
import { expect } from '../../core/errors';
import {
  type CommandResult,
  defaultTimeoutSeconds,
  describeResult,
  describeSetup,
  endOf,
} from '../../core/run/commands';
import type { ProveResult, ProveTask, StepName } from '../../core/run/steps';
import { paragraphs } from '../../core/text/format';
import { unlessMissing } from '../../storage/files';
import { logCharacters, storeLog } from './check-run';
import { laneCopyFor, type StepContext } from './context';

const shortestSecret = 8;

/** The env file is read each time, and never stored. */
export function variablesFor(folder: string, { envFile }: Proof): Record<string, string> {
  const text = envFile === null ? '' : unlessMissing(() => readFileSync(resolve(folder, envFile), 'utf8'));
  return Object.fromEntries(
    Object.entries(parseEnv(text ?? '')).map(([name, value]) => [name, String(value)]),
  );
}

export async function runProveStep(
  context: StepContext,
  name: StepName,
  { copy, commit, proof }: ProveTask,
): Promise<ProveResult> {
  const { run, stopped, onActivity } = context;
  const variables = variablesFor(run.paths.folder, proof);
  const refusal = whyNoReset(proof, variables);
  if (refusal !== undefined) return { refusal };

  const copyRunner = expect(laneCopyFor(context, name, 'scratch', copy).copyRunner, 'commands to be on');
  await copyRunner.wipe(commit);
  const setup = withoutValues(describeSetup(copyRunner.setup, await copyRunner.prepare()), variables);
  const told: string[] = [];
  const perform = async (command: string): Promise<CommandResult> => {
    onActivity(`running ${command}`);
    const outside = run.history.started.start.commands.outside?.includes(command);
    const limits = { timeoutSeconds: defaultTimeoutSeconds, maxCharacters: logCharacters };
    const result = await copyRunner.run(command, limits, { variables, outside });
    stopped.throwIfAborted();
    told.push(`$ ${command}\n${withoutValues(describeResult(result), variables)}`);
    return result;
  };
  const reset = proof.reset === null ? undefined : await perform(proof.reset);
  const result = reset && reset.exitCode !== 0 ? undefined : await perform(proof.prove);
  // A setup that fails on the base pauses the run before this step. So a fix broke this one, and the fixer is told.
  const status = result ? judgeRun(result).status : 'could-not-run';
  const log = storeLog(run, name, 'proof', paragraphs(setup, ...told));
  const excerpt = status === 'pass' ? '' : paragraphs(setup, endOf(told.at(-1) ?? ''));
  return { result: { name: 'proof', status, exitCode: result?.exitCode ?? null, log, excerpt } };
}

/** Replaces the env file's values by their names, since agents can read the log. */
function withoutValues(text: string, variables: Record<string, string>): string {
  return Object.entries(variables)
    .flatMap(([name, value]) =>
      [value, /:\/\/[^:/]*:([^@]+)@/.exec(value)?.[1] ?? ''].map((secret) => ({ name, secret })),
    )
    .filter(({ secret }) => secret.length >= shortestSecret)
    .reduce((rest, { name, secret }) => rest.replaceAll(secret, `[${name}]`), text);
}
