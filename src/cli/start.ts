import { UserError } from '../core/errors';
import { commandModes } from '../core/run/commands';
import { scriptedNotice } from '../core/view/report';
import { demoSettings, scriptedProvider } from '../demo/provider';
import { copySample, samplePlanPath } from '../demo/sample';
import { createRun, NoSandboxError, preflight, type RunRequest } from '../engine';
import { requireGit } from '../workspace/git';
import { type Invocation, oneOf } from './arguments';
import { drive } from './drive';
import { dryRun, withoutSandbox } from './dry-run';
import { connectFor, modelFlag, settingsFor } from './models';
import { print, tell } from './output';
import { isWatched } from './terminal/prompts';

/** The commands that start a run. */

export async function run(invocation: Invocation): Promise<number> {
  const { store, operands, flags } = invocation;
  const plan = { planPath: operands[0] ?? '' };
  if (flags['dry-run']) return dryRun(invocation, requestFor(invocation, plan));
  const validated = await clear(invocation, plan);
  const provider = await connectFor(validated.settings);
  return drive(invocation, await createRun(store, validated), { provider });
}

/** With nobody watching, the demo makes no pauses between replies, and answers its own stall. */
export async function demo(invocation: Invocation): Promise<number> {
  const { store } = invocation;
  await requireGit(invocation.folder);
  const folder = copySample();
  const paths = await createRun(
    store,
    await preflight(store, { folder, planPath: samplePlanPath, settings: demoSettings }),
  );
  tell(scriptedNotice);
  const code = await drive(invocation, paths, {
    provider: scriptedProvider(isWatched() ? undefined : 0),
    answerAlone: ({ id }) => Promise.resolve({ decision: id, choice: 'keep-going', note: null }),
  });
  print(
    `\nThe demo is in ${folder}. Go there to try these commands, or \`gauntlet diff\` and \`gauntlet report\`.`,
  );
  return code;
}

type PlanSource = Pick<RunRequest, 'planPath' | 'planText'>;

export function requestFor({ folder, flags }: Invocation, plan: PlanSource): RunRequest {
  return {
    ...plan,
    folder,
    settings: settingsFor(flags),
    judgeModel: modelFlag(flags, 'judge-model'),
    commands: oneOf('commands', flags.commands, commandModes),
    proofOutside: flags['proof-outside-sandbox'],
  };
}

export async function clear(invocation: Invocation, plan: PlanSource) {
  try {
    return await preflight(invocation.store, requestFor(invocation, plan));
  } catch (error) {
    if (!(error instanceof NoSandboxError)) throw error;
    throw new UserError(`${error.message}\nNothing was run. ${withoutSandbox}`);
  }
}
