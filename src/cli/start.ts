import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { UserError } from '../core/errors';
import { commandModes } from '../core/run/commands';
import { scriptedNotice } from '../core/view/report';
import { demoSettings, scriptedProvider } from '../demo/provider';
import { copySample, samplePlanPath } from '../demo/sample';
import { createRun, NoSandboxError, preflight, readPlanText, type RunRequest } from '../engine';
import { printReviewPlan } from '../modes/review/plan/print';
import { depths, reviewKeys } from '../modes/review/plan/schema';
import { statementsIn } from '../modes/shared/plan';
import { currentBranch } from '../workspace/checkout';
import { requireGit } from '../workspace/git';
import { projectPlanFolder, withSavedPlan } from '../workspace/plan-location';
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

export async function review(invocation: Invocation): Promise<number> {
  const { store, folder, operands, flags } = invocation;
  const keys = {
    base: operands[0],
    depth: oneOf('depth', flags.depth, depths),
    fix: flags['no-fix'] ? false : undefined,
    ...(flags.scope !== undefined && readScope(folder, flags.scope)),
  };
  const criteria = flags.criteria === undefined ? [] : readCriteria(folder, flags.criteria);
  await requireGit(folder);
  const { title, planText } = printReviewPlan((await currentBranch(folder)) ?? 'HEAD', keys, criteria);

  // A review that cannot start leaves no plan behind.
  const { settings } = await clear(invocation, { planPath: join(projectPlanFolder, 'The plan'), planText });
  const provider = await connectFor(settings);
  const paths = await withSavedPlan(folder, { title, planText }, async (planPath) => {
    const created = await createRun(store, await clear(invocation, { planPath }));
    tell(`The plan is saved as ${planPath}`);
    return created;
  });
  return drive(invocation, paths, { provider });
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

async function clear(invocation: Invocation, plan: PlanSource) {
  try {
    return await preflight(invocation.store, requestFor(invocation, plan));
  } catch (error) {
    if (!(error instanceof NoSandboxError)) throw error;
    throw new UserError(`${error.message}\nNothing was run. ${withoutSandbox}`);
  }
}

function readCriteria(folder: string, path: string): string[] {
  const criteria = statementsIn(readPlanText(resolve(folder, path), `the criteria "${path}"`));
  if (criteria.length === 0) throw new UserError(`"${path}" has no criteria. Write one on each line.`);
  return criteria;
}

function readScope(folder: string, path: string) {
  const text = readPlanText(resolve(folder, path), `the scope "${path}"`);
  try {
    return reviewKeys
      .pick({ allow: true, forbid: true })
      .strict()
      .parse(parse(text, { logLevel: 'error' }));
  } catch {
    throw new UserError(
      `"${path}" is not a scope. Write YAML with the lists \`allow\` and \`forbid\`, such as \`forbid: [migrations, "*.lock"]\`.`,
    );
  }
}
