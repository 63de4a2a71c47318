import { readFileSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Budget } from '../core/cost';
import { decodeText } from '../core/encoding';
import type { Scope } from '../core/entries';
import { codeOf, messageOf, UserError } from '../core/errors';
import { globBase, isGlob, isWithin } from '../core/paths';
import { valueOrThrow } from '../core/plan/problems';
import { type ReadPlan, readPlan } from '../core/plan/read';
import { modelsInUse, type RunSettings } from '../core/settings';
import {
  readReference,
  type Reference,
  sharedReferenceFolder,
  whyNotComparable,
} from '../evidence/reference';
import { priceOf } from '../models/prices';
import { pathInside, unlessMissing } from '../storage/files';
import { requireGit } from '../workspace/git';
import { projectPlanFolder } from '../workspace/plan-location';
import { whyUnchangeable } from '../workspace/scope';
import type { Store } from './store';

export const commandModes = ['sandboxed', 'off', 'unconfined'] as const;
export type CommandMode = (typeof commandModes)[number];

export interface RunRequest {
  folder: string;
  planPath: string;
  /** Stands in for the file, for a plan that is not saved yet. */
  planText?: string;
  settings: RunSettings;
  commands?: CommandMode;
}

/** A plan that can be run on this folder. */
export interface Cleared {
  folder: string;
  planPath: string;
  plan: ReadPlan;
  reference: Reference | null;
  scope: Scope;
  settings: RunSettings;
  budget: Budget;
}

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

  const reference = await readPlannedReference(folder, plan).catch((error: unknown) => {
    throw error instanceof UserError ? refusal('reference', error.message) : error;
  });
  const scope = scopeOf(folder, plan, reference, [planPath, store.runsFolder, store.draftsFolder]);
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

  if (request.commands !== undefined && request.commands !== 'off') {
    throw new UserError(
      `This version of Gauntlet runs no commands, so it cannot run them ${request.commands}.`,
    );
  }
  const required = Object.entries(plan.keys.checks).find(([, check]) => check.required);
  if (required) throw refusal('checks', `The check "${required[0]}" is required, but commands are off.`);
  return { folder, planPath, plan, reference, scope, settings: request.settings, budget };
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

async function readPlannedReference(
  folder: string,
  { reference, presentation }: ReadPlan,
): Promise<Reference | null> {
  if (!reference) return null;
  const read = await readReference(folder, reference.location);
  const obstacle = presentation.withReference ? whyNotComparable(read, reference.location) : undefined;
  if (obstacle)
    throw new UserError(`${obstacle} Name a text file or a folder of them, or write \`panel: rubric\`.`);
  return read;
}

function scopeOf(folder: string, plan: ReadPlan, reference: Reference | null, ownFiles: string[]): Scope {
  const bothNames = ownFiles.flatMap((path) => [path, unlessMissing(() => realpathSync(path)) ?? path]);
  const own = [projectPlanFolder, ...new Set(bothNames.flatMap((path) => pathInside(folder, path) ?? []))];
  const inner = reference?.innerPaths ?? [];
  const deliverable = [...plan.deliverable];
  if (!plan.reference?.shared || !reference?.files.length)
    return { deliverable, hidden: [...own, ...inner], readOnly: [] };
  return { deliverable, hidden: own, readOnly: inner.length > 0 ? inner : [sharedReferenceFolder] };
}
