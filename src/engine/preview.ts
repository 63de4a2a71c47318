import { describeConfinement } from '../core/commands';
import { estimate } from '../core/estimate';
import { formatUsd } from '../core/cost';
import { modelFor } from '../core/settings';
import { truncate } from '../core/text';
import type { Preview } from '../core/wizard';
import { textFiles } from '../evidence/pair';
import { deliverablePaths, neutralSide, printSide } from '../evidence/sides';
import { costOf } from '../models/prices';
import { surveyFolder } from '../workspace/snapshot';
import type { Edit } from '../workspace/three-way';
import { versionOnDisk } from '../workspace/versions';
import { type Cleared, NoSandboxError, preflight, type RunRequest } from './preflight';
import type { Store } from './store';

const mostShownCharacters = 20_000;

/** What the user should see of a run before they confirm it. It writes nothing and spends nothing. */
export async function preview(
  store: Store,
  request: RunRequest,
  seed: readonly Edit[] = [],
): Promise<Preview> {
  try {
    return await describe(await preflight(store, request), seed, undefined);
  } catch (error) {
    if (!(error instanceof NoSandboxError)) throw error;
    return describe(await preflight(store, { ...request, commands: 'unconfined' }), seed, error.message);
  }
}

async function describe(
  cleared: Cleared,
  seed: readonly Edit[],
  noSandbox: string | undefined,
): Promise<Preview> {
  const { folder, plan, reference, scope, settings } = cleared;
  const { files, leftOut } = await surveyFolder(folder, scope);
  const seeded = new Map(seed.map(({ path, after }) => [path, after]));
  const paths = deliverablePaths([...new Set([...files, ...seeded.keys()])].sort(), plan.presentation, scope);
  const own = textFiles(paths, (path) =>
    seeded.has(path) ? (seeded.get(path) ?? null) : versionOnDisk(folder, path),
  );
  const sides = [
    { label: 'Yours, as the run starts', text: printSide(neutralSide(own, plan.presentation)) },
    ...(reference && plan.presentation.withReference
      ? [{ label: 'The reference', text: printSide(neutralSide(reference.files, plan.presentation)) }]
      : []),
  ];

  const size = Math.max(...sides.map(({ text }) => text.length));
  const { usd, requests } = estimate(plan.calls, size, (role, usage) =>
    costOf(modelFor(settings, role).model, usage, settings.prices),
  );
  const range = usd
    ? `${formatUsd(usd.low)} to ${formatUsd(usd.high)}`.replaceAll('.00', '')
    : `${requests.low} to ${requests.high} requests, at an unknown price`;
  const unused = [...leftOut, ...(reference?.unused ?? [])];
  return {
    facts: [
      { label: 'Models', value: describeModels(cleared) },
      ...describeCommands(cleared, noSandbox),
      { label: 'Estimated cost', value: `${range}. This is a rough estimate, not a limit.` },
      ...(unused.length > 0 ? [{ label: 'Not used', value: truncate(unused.join(', '), 600) }] : []),
    ],
    sides: sides.map(({ label, text }) => ({ label, text: truncate(text, mostShownCharacters) })),
    noSandbox: noSandbox !== undefined,
    budget: usd ? { key: 'budget_usd', amount: usd.high } : { key: 'budget_requests', amount: requests.high },
  };
}

function describeModels({ plan, settings }: Cleared): string {
  const rolesByModel = new Map<string, string[]>();
  for (const { role } of plan.calls.filter(({ many }) => many > 0)) {
    const { model, effort } = modelFor(settings, role);
    const name = `${model} at ${effort} effort`;
    rolesByModel.set(name, [...(rolesByModel.get(name) ?? []), role]);
  }
  return [...rolesByModel]
    .map(([name, roles]) => `${name} for ${rolesByModel.size === 1 ? 'every role' : roles.join(', ')}`)
    .join('\n');
}

function describeCommands({ commands, scope }: Cleared, noSandbox: string | undefined): Preview['facts'] {
  const { mode, setup, checks } = commands;
  const notRun = mode === 'off' ? ' (not run)' : '';
  return [
    {
      label: 'Commands',
      value:
        noSandbox === undefined
          ? describeConfinement(commands)
          : `There is no sandbox here. ${noSandbox} Or choose below how to go on without one.`,
    },
    { label: `Setup${notRun}`, value: setup ?? '' },
    {
      label: `Checks${notRun}`,
      value: checks
        .map(({ name, run, required }) => `${name}${required ? ' (required)' : ''}: ${run}`)
        .join('\n'),
    },
    { label: 'Carried', value: scope.carried.join(', ') },
  ].filter(({ value }) => value !== '');
}
