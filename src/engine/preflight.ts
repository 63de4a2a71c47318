import { readFileSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { CommandMode, RunCommands } from '../core/commands';
import type { Budget } from '../core/cost';
import { decodeText } from '../core/encoding';
import type { Scope } from '../core/entries';
import { codeOf, messageOf, UserError } from '../core/errors';
import { isCaptured, type Presentation } from '../core/media/presentation';
import { globBase, isGlob, isWithin } from '../core/paths';
import { commandsOf } from '../core/plan/keys';
import { valueOrThrow } from '../core/plan/problems';
import { type ReadPlan, readPlan } from '../core/plan/read';
import { modelsInUse, type RunSettings } from '../core/settings';
import { shotsAgainst } from '../evidence/freeze';
import {
  isAddress,
  openSource,
  sharedReferenceFolder,
  type Source,
  whyNotComparable,
} from '../evidence/source';
import { quote } from '../exec/quote';
import { whyNoSandbox } from '../exec/shell';
import { priceOf } from '../models/prices';
import { pathInside, unlessMissing } from '../storage/files';
import { findCarried } from '../workspace/carry';
import { repositoryFolders, requireGit } from '../workspace/git';
import { projectPlanFolder } from '../workspace/plan-location';
import { whyUnchangeable } from '../workspace/scope';
import type { Store } from './store';

export interface RunRequest {
  folder: string;
  planPath: string;
  /** Stands in for the file, for a plan that is not saved yet. */
  planText?: string;
  settings: RunSettings;
  /** The user's word for this run. */
  commands?: CommandMode;
  /** Without that, how commands run if the plan has a use for any. The default is `sandboxed`. */
  usualCommands?: CommandMode;
}

/** A plan that can be run on this folder. */
export interface Cleared {
  folder: string;
  planPath: string;
  plan: ReadPlan;
  reference: Source | null;
  /** The plan's, with each shot paired to the reference. */
  presentation: Presentation;
  scope: Scope;
  commands: RunCommands;
  /** Places that commands may not read. */
  forbidden: string[];
  settings: RunSettings;
  budget: Budget;
}

/** The plan needs commands, and this machine has no sandbox for them. Only the user can say what then. */
export class NoSandboxError extends UserError {}

const largestPlanKb = 500;

/** Finds whatever would keep a run from starting. It writes nothing and spends nothing. */
export async function preflight(store: Store, request: RunRequest): Promise<Cleared> {
  const folder = realpathSync(request.folder);
  const planPath = resolve(folder, request.planPath);
  const name = basename(planPath);
  const plan = valueOrThrow(
    readPlan(request.planText ?? readPlanFile(planPath, request.planPath), store.modes),
    name,
  );
  const refusal = (key: string, message: string) =>
    new UserError(`${name}, line ${plan.lineOf(key)}: ${message}`);
  await requireGit(folder);

  const { reference, presentation } = await openReference(folder, plan).catch((error: unknown) => {
    throw error instanceof UserError ? refusal('reference', error.message) : error;
  });
  const commands = commandsOf(
    plan.keys,
    request.commands ?? (wantsCommands(plan) ? (request.usualCommands ?? 'sandboxed') : 'off'),
  );
  const ownFiles = [planPath, store.runsFolder, store.draftsFolder];
  const carried = commands.mode === 'off' ? [] : findCarried(folder, plan.keys.carry);
  const scope = { ...scopeOf(folder, plan, reference, ownFiles), carried };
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
  const unpriced = whyNoDollarBudget(budget, request.settings);
  if (unpriced) throw refusal('budget_usd', unpriced);

  const required = commands.checks.find((check) => check.required);
  if (required && commands.mode === 'off')
    throw refusal('checks', `The check "${required.name}" is required, but commands are off.`);
  const needed = presentation.serve !== null ? 'serve' : presentation.start && 'start';
  if (needed && commands.mode === 'off')
    throw refusal(needed, `The work cannot be shown without running \`${needed}\`, but commands are off.`);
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
    reference,
    presentation,
    scope,
    commands,
    forbidden,
    settings: request.settings,
    budget,
  };
}

/** Prose needs none, unless its plan names some. */
function wantsCommands({ presentation, keys }: ReadPlan): boolean {
  return presentation.medium !== 'text' || keys.setup !== undefined || Object.keys(keys.checks).length > 0;
}

export function whyNoDollarBudget(budget: Budget, settings: RunSettings): string | undefined {
  const unpriced = modelsInUse(settings).find((model) => !priceOf(model, settings.prices));
  if (budget.usd === null || unpriced === undefined) return undefined;
  return `A budget in dollars needs a price for ${unpriced}, and none is known. Set its price, or budget requests.`;
}

function readPlanFile(path: string, given: string): string {
  let bytes;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const causes: Partial<Record<string, string>> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
    };
    throw new UserError(
      `Cannot read the plan "${given}": ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`,
    );
  }
  if (bytes.length > largestPlanKb * 1000)
    throw new UserError(`The plan "${given}" is over ${largestPlanKb} KB.`);
  const decoded = decodeText(bytes);
  if (!decoded) throw new UserError(`The plan "${given}" is not a text file. Save it as Markdown.`);
  return decoded.text;
}

async function openReference(folder: string, { reference: named, presentation }: ReadPlan) {
  if (!named) return { reference: null, presentation };
  const reference = await openSource(folder, named.location);
  const { medium, withReference, live, shots, start } = presentation;
  if (!withReference) return { reference, presentation };

  // Whether a file is prose or code is only a guess from its name, so the plan has the last word on that.
  const obstacle = whyNotComparable(
    reference,
    isCaptured(medium) || reference.kind === 'site' ? [medium] : [medium, 'text', 'code'],
  );
  if (obstacle) throw new UserError(`${obstacle} Name another reference, or write \`panel: rubric\`.`);
  if (live && (!isAddress(named.location) || reference.kind === 'route'))
    throw new UserError('Only a reference at an address can be live. Remove `live_reference`.');
  if (start?.reference === null && reference.place?.isFolder)
    throw new UserError(
      'The reference is a folder, so say how to start it: `start: {build: …, reference: …}`.',
    );
  const { place, location } = reference;
  const starts = start && {
    ...start,
    reference: start.reference ?? (place ? quote(`./${basename(place.path)}`) : location),
  };
  return {
    reference,
    presentation: { ...presentation, start: starts, shots: shotsAgainst(reference, shots) },
  };
}

function scopeOf(
  folder: string,
  plan: ReadPlan,
  reference: Source | null,
  ownFiles: string[],
): Omit<Scope, 'carried'> {
  const bothNames = ownFiles.flatMap((path) => [path, unlessMissing(() => realpathSync(path)) ?? path]);
  const own = [projectPlanFolder, ...new Set(bothNames.flatMap((path) => pathInside(folder, path) ?? []))];
  const inner = reference?.innerPaths ?? [];
  const deliverable = [...plan.deliverable];
  if (!plan.reference?.shared || reference?.kind === 'installed')
    return { deliverable, hidden: [...own, ...inner], readOnly: [] };
  return { deliverable, hidden: own, readOnly: inner.length > 0 ? inner : [sharedReferenceFolder] };
}
