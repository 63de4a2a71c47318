import { commandsIn } from '../../core/checks/proof';
import { describeMeasure } from '../../core/measures/measure';
import { describeConfinement } from '../../core/run/commands';
import { describeEstimate } from '../../core/run/estimate';
import { isEditorModel, modelFor } from '../../core/run/settings';
import { describeSize } from '../../core/run/steps';
import { count, paragraphs, truncate } from '../../core/text/format';
import type { Preview, Shown } from '../../core/view/wizard';
import { charactersOf, printSide, referenceSide, sizeOf } from '../../evidence/blind/sides';
import type { Exhibit, Frozen } from '../../evidence/exhibit';
import { hasSides, mediumOf } from '../../evidence/media';
import type { Capture } from '../../evidence/media/medium';
import { describeOpenings } from '../../exec/macos';
import { estimateWith } from '../../models/prices';
import { removeTree } from '../../storage/files';
import type { Edit } from '../../workspace/three-way';
import { networkOf } from '../steps/context';
import type { Store } from '../store/store';
import { copyFolder, uncommittedIn } from './create';
import { DryRun, type TriedCheck } from './dry-run';
import { NoSandboxError, preflight, type RunRequest, type Validated } from './preflight';

/** For the cost estimate: how much agents are assumed to read if the plan names no deliverable. */
const usualCharacters = 40_000;

export interface Previewed {
  preview: Preview;
  /** The copy of the reference that the user saw, which the run must use. */
  frozen: Frozen | null;
  checks: TriedCheck[];
  validated: Validated;
}

/** What the user should see of a run before they confirm it. It spends nothing, and leaves nothing behind. */
export async function preview(
  store: Store,
  request: RunRequest,
  seed: readonly Edit[] = [],
  stopped = new AbortController().signal,
): Promise<Previewed> {
  let noSandbox: string | undefined;
  const validated = await preflight(store, request, stopped).catch((error: unknown) => {
    if (!(error instanceof NoSandboxError)) throw error;
    noSandbox = error.message;
    return preflight(store, { ...request, commands: 'unconfined' }, stopped);
  });
  // The user has not agreed to any command yet, so without a sandbox none is tried.
  const { presentation, commands } = validated;
  const tried =
    noSandbox === undefined ? validated : { ...validated, commands: { ...commands, mode: 'off' as const } };

  const paths = store.allocate(validated.folder);
  try {
    const { commit, leftOut, seeded } = await copyFolder(
      paths,
      mediumOf(presentation).isCaptured || request.triesChecks ? validated : withoutCarrying(validated),
      seed,
    );
    const { value, unseen } = await DryRun.hold(
      paths,
      tried,
      await seeded(commit),
      stopped,
      async (dryRun) => ({
        frozen: await dryRun.reference(),
        own: hasSides(presentation) ? await dryRun.own() : undefined,
        checks: request.triesChecks ? await dryRun.checks() : [],
      }),
    );
    const { own, frozen = null, checks = [] } = value ?? {};
    const mayRunCommands = commands.mode === 'off' && request.usualCommands === 'sandboxed';
    return {
      preview: { ...describe(validated, { own, frozen, leftOut, noSandbox, unseen }), mayRunCommands },
      frozen,
      checks,
      validated,
    };
  } finally {
    removeTree(paths.directory);
  }
}

/** Dependencies take long to copy, and only captures and checks need them. */
function withoutCarrying(validated: Validated): Validated {
  const { scope } = validated;
  return { ...validated, scope: { ...scope, hidden: [...scope.hidden, ...scope.carried], carried: [] } };
}

interface Findings {
  own: Capture | undefined;
  unseen: string | undefined;
  frozen: Frozen | null;
  leftOut: string[];
  noSandbox: string | undefined;
}

function describe(
  validated: Validated,
  { own, frozen, leftOut, noSandbox, unseen }: Findings,
): Omit<Preview, 'mayRunCommands'> {
  const { plan, presentation, settings } = validated;
  const reference =
    presentation.withReference && frozen
      ? referenceSide(frozen.shown, own ?? frozen.shown, presentation)
      : undefined;
  const sizes = [own, reference].map((side) => (side ? charactersOf(side) : 0));
  const { usd, requests } = estimateWith(settings, plan.calls, Math.max(...sizes, own ? 0 : usualCharacters));
  const range = describeEstimate({ usd, requests });
  const unused = [...leftOut, ...(frozen?.unused ?? [])];
  return {
    facts: [
      ...describeStart(validated),
      ...(unseen === undefined ? [] : [{ label: 'Cannot be shown', value: unseen }]),
      { label: 'Models', value: describeModels(validated) },
      ...describeCommands(validated, noSandbox),
      { label: 'Estimated cost', value: `${range}. This is a rough estimate, not a limit.` },
      ...(unused.length > 0 ? [{ label: 'Not used', value: truncate(unused.join(', '), 600) }] : []),
    ],
    sides: [
      ...(own ? [toShown('Yours, as the run starts', own, own.problem)] : []),
      ...(reference
        ? [toShown(presentation.live ? 'The reference, as it is now' : 'The reference', reference)]
        : []),
    ],
    warnings: [...(frozen?.warnings ?? []), ...(own?.problem === undefined ? (own?.warnings ?? []) : [])],
    noSandbox: noSandbox !== undefined,
    proof: plan.proof && validated.commands.mode === 'sandboxed' ? commandsIn(plan.proof) : [],
    budget: usd ? { key: 'budget_usd', amount: usd.high } : { key: 'budget_requests', amount: requests.high },
  };
}

/** All of a side, since what is missing from it is as telling as what is there. */
function toShown(label: string, side: Exhibit, problem?: string): Shown {
  return {
    label: `${label} (${describeSize(sizeOf(side))})`,
    text: paragraphs(problem !== undefined && `It cannot be shown yet. ${problem}`, printSide(side)),
    pictures: side.pictures.map(({ path, base64 }) => ({
      name: path,
      source: `data:image/jpeg;base64,${base64}`,
    })),
  };
}

function describeStart(validated: Validated): Preview['facts'] {
  const { checkout, range } = validated;
  if (!checkout) return [];
  const uncommitted = uncommittedIn(validated);
  const lines = range?.files.reduce((sum, file) => sum + file.lines, 0) ?? 0;
  const beyond = range
    ? `: ${count(range.files.length, 'file')} and ${count(lines, 'line')} beyond ${range.baseName}`
    : '';
  return [
    { label: 'Starts from', value: `${checkout.name} at ${checkout.head.slice(0, 8)}${beyond}` },
    {
      label: 'Left out',
      value: `Uncommitted changes${uncommitted.length > 0 ? `, in ${uncommitted.join(', ')}` : '. You have none.'}`,
    },
  ];
}

function describeModels({ plan, settings }: Validated): string {
  const rolesByModel = new Map<string, string[]>();
  for (const { role } of plan.calls.filter(({ many }) => many > 0)) {
    const { model, effort } = modelFor(settings, role);
    const name = isEditorModel(model) ? model : `${model} at ${effort} effort`;
    rolesByModel.set(name, [...(rolesByModel.get(name) ?? []), role]);
  }
  return [...rolesByModel]
    .map(([name, roles]) => `${name} for ${rolesByModel.size === 1 ? 'every role' : roles.join(', ')}`)
    .join('\n');
}

function describeCommands(
  { commands, scope, presentation }: Validated,
  noSandbox: string | undefined,
): Preview['facts'] {
  const { mode, setup, checks, measures = [] } = commands;
  const onMac =
    process.platform === 'darwin' && mode === 'sandboxed'
      ? describeOpenings(networkOf({ commands, presentation }))
      : [];
  const notRun = mode === 'off' ? ' (not run)' : '';
  return [
    {
      label: 'Commands',
      value:
        noSandbox === undefined
          ? [describeConfinement(commands), ...onMac].join('\n')
          : `There is no sandbox here. ${noSandbox}`,
    },
    { label: `Setup${notRun}`, value: setup ?? '' },
    {
      label: `Checks${notRun}`,
      value: checks
        .map(({ name, run, required }) => `${name}${required ? ' (required)' : ''}: ${run}`)
        .join('\n'),
    },
    { label: 'Measures', value: measures.map((each) => `${each.name}: ${describeMeasure(each)}`).join('\n') },
    { label: 'Server', value: presentation.serve ?? '' },
    {
      label: 'Programs',
      value: [presentation.start?.build, presentation.start?.reference].filter(Boolean).join('\n'),
    },
    { label: 'Carried', value: scope.carried.join(', ') },
  ].filter(({ value }) => value !== '');
}
