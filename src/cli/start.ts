import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { UserError } from '../core/errors';
import { commandModes } from '../core/run/commands';
import { createRun, HeldRun, NoSandboxError, preflight, readPlanText, type RunRequest } from '../engine';
import { printReviewPlan } from '../modes/review/plan/print';
import { depths, reviewKeys } from '../modes/review/plan/schema';
import { statementsIn } from '../modes/shared/plan';
import { currentBranch } from '../workspace/checkout';
import { requireGit } from '../workspace/git';
import { projectPlanFolder, withSavedPlan } from '../workspace/plan-location';
import { type Invocation, oneOf } from './arguments';
import { drive } from './drive';
import { connectFor, modelFlag, settingsFor } from './models';
import { tell } from './output';

/** The commands that start a run. */

export async function run(invocation: Invocation): Promise<number> {
  const { store, operands, flags } = invocation;
  const validated = await clear(invocation, { planPath: operands[0] ?? '' });
  const provider = await connectFor(validated.settings);
  return drive(HeldRun.take(await createRun(store, validated), store.modes), { provider }, flags.json);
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
  return drive(HeldRun.take(paths, store.modes), { provider }, flags.json);
}

async function clear({ store, folder, flags }: Invocation, plan: Pick<RunRequest, 'planPath' | 'planText'>) {
  try {
    return await preflight(store, {
      ...plan,
      folder,
      settings: settingsFor(flags),
      judgeModel: modelFlag(flags, 'judge-model'),
      commands: oneOf('commands', flags.commands, commandModes),
      proofOutside: flags['proof-outside-sandbox'],
    });
  } catch (error) {
    if (!(error instanceof NoSandboxError)) throw error;
    throw new UserError(
      `${error.message}\nNothing was run. To go on without a sandbox, add \`--commands off\` or \`--commands unconfined\`.`,
    );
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
