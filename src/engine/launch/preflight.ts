import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { commandsIn, whyNoReset } from '../../core/checks/proof';
import { UserError } from '../../core/errors';
import { globBase, isGlob, isWithin } from '../../core/paths';
import { commandsOf, sharedKeys } from '../../core/plan/keys';
import { valueOrThrow } from '../../core/plan/problems';
import { type PlanDefaults, readPlan, type ReadPlan } from '../../core/plan/read';
import type { CommandMode, RunCommands } from '../../core/run/commands';
import type { Budget } from '../../core/run/cost';
import type { Scope } from '../../core/run/entries';
import type { CommitWish } from '../../core/run/mode';
import { forMode, modelsInUse, type RunSettings } from '../../core/run/settings';
import { mediumOf } from '../../evidence/media';
import { sharedReferenceFolder, type Source } from '../../evidence/reference/source';
import { whyNoSandbox } from '../../exec/helper-client';
import { unfitForCmd } from '../../exec/windows';
import { priceOf } from '../../models/prices';
import { pathInside, realPath, unlessMissing } from '../../storage/files';
import { type BranchRange, inspectRange } from '../../workspace/base';
import { findCarried } from '../../workspace/carry';
import { type Checkout, inspectCheckout, inspectCommit, noRepository } from '../../workspace/checkout';
import { detectCommands } from '../../workspace/detect';
import { repositoryFolders, requireGit } from '../../workspace/git';
import { projectPlanFolder } from '../../workspace/plan-location';
import { whyUnchangeable } from '../../workspace/scope';
import { variablesFor } from '../steps/prove';
import type { Store } from '../store/store';
import { type Opened, openReference } from './open-reference';
import { readPlanText } from './plan-file';

export interface RunRequest {
  folder: string;
  planPath: string;
  /** Stands in for the file, for a plan that is not saved yet. */
  planText?: string;
  settings: RunSettings;
  /** The model for every role that gives a verdict, whatever the settings say. */
  judgeModel?: string;
  /** How the user chose to run commands in this run. */
  commands?: CommandMode;
  /** How commands run if the user made no choice and the plan needs any. The default is `sandboxed`. */
  usualCommands?: CommandMode;
  /** Whether the user lets the plan's proof run outside the sandbox. */
  proofOutside?: boolean;
  defaults?: PlanDefaults;
  /** Whether a preview also runs the setup and the checks, which can take long. */
  triesChecks?: boolean;
}

/** A plan that has passed every test before launch, with its reference and what its run may reach. */
export interface Validated extends Opened {
  folder: string;
  planPath: string;
  plan: ReadPlan;
  /** Set if the work starts from a commit. */
  checkout?: Checkout;
  range?: BranchRange;
  included: Record<string, string>;
  scope: Scope;
  commands: RunCommands;
  /** Places that commands may not read. */
  forbidden: string[];
  settings: RunSettings;
  budget: Budget;
}

/** The plan needs commands, and this machine has no sandbox. The user must choose to run them unconfined or not at all. */
export class NoSandboxError extends UserError {}

/** Finds whatever would keep a run from starting. It writes nothing and spends nothing. */
export async function preflight(
  store: Store,
  request: RunRequest,
  stopped?: AbortSignal,
): Promise<Validated> {
  const folder = realPath(request.folder);
  const planPath = resolve(folder, request.planPath);
  const name = basename(planPath);
  const text = request.planText ?? readPlanText(planPath, `the plan "${request.planPath}"`);
  const reading = readPlan(text, store.modes, request.defaults, (path) => existsSync(resolve(folder, path)));
  const plan = await withDetectedChecks(folder, valueOrThrow(reading, name));
  const refusal = (key: string, message: string) =>
    new UserError(`${name}, line ${plan.lineOf(key)}: ${message}`);
  const under = async <T>(key: string, look: () => T | Promise<T>): Promise<T> => {
    try {
      return await look();
    } catch (error) {
      throw error instanceof UserError ? refusal(key, error.message) : error;
    }
  };
  await requireGit(folder);

  const { checkout, range } = await findStart(folder, plan.commits);
  const opened = await under('reference', () => openReference(folder, plan, stopped));
  const { reference, presentation } = opened;
  const included: Record<string, string> = {};
  for (const { key, path } of plan.includes ?? [])
    included[path] = await under(key, () => readPlanText(resolve(folder, path), `"${path}"`));

  const commands = commandsFor(plan, request);
  const ownFiles = [planPath, store.runsFolder, store.rescuedFolder, store.draftsFolder, store.memory.folder];
  const carried = commands.mode === 'off' ? [] : findCarried(folder, plan.keys.carry);
  const { readOnly, ...seen } = scopeOf(folder, plan, reference, ownFiles);
  const scope = {
    ...seen,
    carried,
    readOnly: [...(plan.readOnly ?? []), ...(checkout?.submodules ?? []), ...readOnly],
  };
  for (const pattern of plan.deliverable) {
    const path = globBase(pattern);
    const inReference = reference?.innerPaths.some((inner) => isWithin(path, inner));
    const why = inReference
      ? 'it is the reference'
      : isGlob(pattern)
        ? undefined
        : whyUnchangeable(scope, path);
    if (why)
      throw refusal(
        'deliverable',
        `"${pattern}" cannot be a deliverable, because ${why}. Name another path.`,
      );
  }

  const budget = { usd: plan.keys.budget_usd ?? null, requests: plan.keys.budget_requests ?? null };
  const settings = forMode(request.settings, plan.mode.roles, request.judgeModel);
  const unpriced = whyNoDollarBudget(budget, settings);
  if (unpriced) throw refusal('budget_usd', unpriced);

  const required = commands.checks.find((check) => check.required);
  if (required && commands.mode === 'off')
    throw refusal('checks', `The check "${required.name}" is required, but commands are off.`);
  if (plan.measures && commands.mode === 'off')
    throw refusal('measures', 'Nothing can be measured, because commands are off.');
  if (plan.needsCommands && commands.mode === 'off')
    throw refusal('checks', 'The checks decide how this run ends, but commands are off.');
  const needed = presentation.serve !== null ? 'serve' : presentation.start && 'start';
  if (needed && commands.mode === 'off')
    throw refusal(needed, `The work cannot be shown without running \`${needed}\`, but commands are off.`);
  if (presentation.start && process.platform === 'win32')
    throw refusal('start', "A program's probes need bash. On Windows, open the folder in WSL.");
  const unfit = process.platform === 'win32' ? unfitForCmd(commands, presentation.serve) : undefined;
  if (unfit) throw refusal(unfit.key, unfit.problem);
  if (plan.proof && commands.mode === 'off')
    throw refusal('prove', 'The proof cannot run, because commands are off.');
  const unsafe = plan.proof && whyNoReset(plan.proof, variablesFor(folder, plan.proof));
  if (unsafe) throw refusal('reset', `The reset is refused: ${unsafe}.`);
  const noSandbox = commands.mode === 'sandboxed' ? await whyNoSandbox() : undefined;
  if (noSandbox !== undefined) throw new NoSandboxError(noSandbox);

  const forbidden = [
    folder,
    ...(await repositoryFolders(folder)),
    ...ownFiles,
    ...(reference?.place ? [reference.place.path] : []),
  ];
  return {
    folder,
    planPath,
    plan,
    ...opened,
    checkout,
    range,
    included,
    scope,
    commands,
    forbidden,
    settings,
    budget,
  };
}

async function withDetectedChecks(folder: string, plan: ReadPlan): Promise<ReadPlan> {
  if (!plan.detectsChecks || plan.has('checks')) return plan;
  const found = Object.entries(await detectCommands(folder)).filter(
    ([key, value]) => value !== null && !plan.has(key),
  );
  return { ...plan, keys: sharedKeys.loose().parse({ ...plan.keys, ...Object.fromEntries(found) }) };
}

async function findStart(
  folder: string,
  wish: CommitWish | undefined,
): Promise<Pick<Validated, 'checkout' | 'range'>> {
  const checkout =
    wish && (await (wish.head === undefined ? inspectCheckout(folder) : inspectCommit(folder, wish.head)));
  if (checkout)
    return {
      checkout,
      range: wish.base === undefined ? undefined : await inspectRange(folder, checkout, wish.base),
    };
  if (!wish || wish.optional) return {};
  throw noRepository();
}

function commandsFor({ presentation, keys, proof, measures }: ReadPlan, request: RunRequest): RunCommands {
  const wanted =
    !mediumOf(presentation).needsNoCommands ||
    keys.setup !== undefined ||
    measures !== undefined ||
    Object.keys(keys.checks).length > 0;
  const mode = request.commands ?? (wanted ? (request.usualCommands ?? 'sandboxed') : 'off');
  const commands = { ...commandsOf(keys, mode), ...(measures && { measures }) };
  return proof && request.proofOutside && commands.mode === 'sandboxed'
    ? { ...commands, outside: commandsIn(proof) }
    : commands;
}

export function whyNoDollarBudget(budget: Budget, settings: RunSettings): string | undefined {
  const unpriced = modelsInUse(settings).find((model) => !priceOf(model, settings.prices));
  if (budget.usd === null || unpriced === undefined) return undefined;
  return `A budget in dollars needs a price for ${unpriced}, and none is known. Set its price, or budget requests.`;
}

function scopeOf(
  folder: string,
  plan: ReadPlan,
  reference: Source | null,
  ownFiles: string[],
): Omit<Scope, 'carried'> {
  const bothNames = ownFiles.flatMap((path) => [path, unlessMissing(() => realPath(path)) ?? path]);
  const own = [projectPlanFolder, ...new Set(bothNames.flatMap((path) => pathInside(folder, path) ?? []))];
  const inner = reference?.innerPaths ?? [];
  const deliverable = [...plan.deliverable];
  if (!plan.reference?.shared || reference?.kind === 'installed')
    return { deliverable, hidden: [...own, ...inner], readOnly: [] };
  return { deliverable, hidden: own, readOnly: inner.length > 0 ? inner : [sharedReferenceFolder] };
}
