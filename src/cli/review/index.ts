import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'yaml';
import { UserError } from '../../core/errors';
import { splitList } from '../../core/text/format';
import { createRun, readPlanText } from '../../engine';
import { printReviewPlan } from '../../modes/review/plan/print';
import { depths, reviewKeys } from '../../modes/review/plan/schema';
import { statementsIn } from '../../modes/shared/plan';
import { mergedInto } from '../../workspace/base';
import { currentBranch } from '../../workspace/checkout';
import { requireGit } from '../../workspace/git';
import { withSavedPlan } from '../../workspace/plan-location';
import { budgetFlag, type Flags, type Invocation, misuse, oneOf } from '../arguments';
import { drive } from '../drive';
import { connectFor } from '../models';
import { tell } from '../output';
import { clear } from '../start';
import { reviewOutput } from './output';

/** `gauntlet review`: writes a review's plan from its options, and runs it. The checkout gets no file. */
export async function review(invocation: Invocation): Promise<number> {
  const { store, folder, operands, flags } = invocation;
  const output = reviewOutput(invocation);
  await requireGit(folder);
  const keys = {
    base:
      operands[0] ??
      (await mergedInto(folder, flags.head ?? 'HEAD')) ??
      (process.env.GITHUB_BASE_REF || undefined),
    head: flags.head,
    ...keysFrom(flags),
    ...(flags.scope !== undefined && readScope(folder, flags.scope)),
  };
  const criteria = flags.criteria === undefined ? [] : readCriteria(folder, flags.criteria);
  const name = flags.head ?? (await currentBranch(folder)) ?? 'HEAD';
  const { title, planText } = printReviewPlan(name, keys, criteria);

  // A review that cannot start leaves no plan behind.
  const { settings } = await clear(invocation, { planPath: join(store.plansFolder, 'The plan'), planText });
  const provider = await connectFor(settings);
  const create = async (planPath: string) => {
    const created = await createRun(store, await clear(invocation, { planPath }));
    tell(`The plan is saved as ${planPath}`);
    return created;
  };
  mkdirSync(store.plansFolder, { recursive: true, mode: 0o700 });
  const paths = await withSavedPlan(folder, { title, planText }, create, store.plansFolder);
  return drive(invocation, paths, { provider, output });
}

function keysFrom(flags: Flags) {
  const checks = flags.check?.map((given) => {
    const [, name, run] = /^([\w:.-]+)=(.+)$/s.exec(given) ?? [];
    if (name === undefined || run === undefined)
      throw misuse(
        `--check cannot be "${given}". Give a name and a command, as in "test=npm test".`,
        'review',
      );
    return [name, run] as const;
  });
  if (checks && new Map(checks).size < checks.length)
    throw misuse('Give each --check a name of its own.', 'review');
  return {
    depth: oneOf('depth', flags.depth, depths),
    fix: flags['no-fix'] ? false : undefined,
    budget_usd: budgetFlag('usd', flags['budget-usd']),
    budget_requests: budgetFlag('requests', flags['budget-requests']),
    setup: flags.setup,
    hosts: flags.hosts === undefined ? undefined : splitList(flags.hosts),
    checks: checks && Object.fromEntries(checks),
  };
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
