import { type Check, type CheckResult, statusWords } from '../../../core/commands';
import { isCaptured } from '../../../core/media/presentation';
import { globBase } from '../../../core/paths';
import type { ChecksResult, ChecksTask, Guard, Step } from '../../../core/steps';
import { checksIn, describeResults, usualGuards } from '../../shared/checks';
import type { Defect } from '../events';
import { isCheck, type Item, type Lane, type Loop, type State } from '../state';

/** What checks and guards mean, on the snapshot, in a round and on a merge. */

const guardTexts: Record<Guard, string> = {
  checks: 'The checks test as much as they did.',
  copying: 'Nothing is copied from the reference.',
  appeal: 'Nothing in the work speaks to its judges.',
};

/** No panel can judge what it cannot see, so this works like a required check. */
const captureCheck = 'check:capture';

function guardsOf({ start, plan }: State): Guard[] {
  const isOwnSite = /^route:/i.test(plan.reference);
  return [...usualGuards(start), ...(isOwnSite ? [] : (['copying'] as const))];
}

/**
 * A check blocks if it passed on the snapshot. One that was already failing blocks only if it is required: on a merge,
 * and in the aspect that it was sent to.
 */
function blockingChecks(state: State, lane: Lane | null): Check[] {
  const passedAtFirst = (name: string) =>
    state.checked[0]?.results.some((first) => first.name === name && first.status === 'pass');
  return checksIn(state.start).filter(
    ({ name, required }) => passedAtFirst(name) || (required && (lane?.gates.has(`check:${name}`) ?? true)),
  );
}

/** A round runs only the checks that could block it. A merge runs them all, for the report. */
export function checksTask(state: State, lane: Lane | null, commit: string): ChecksTask {
  const blocking = blockingChecks(state, lane);
  return {
    copy: lane?.id ?? 'integration',
    commit,
    base: state.start.snapshot,
    checks: lane ? blocking : checksIn(state.start),
    indispensable: blocking.map(({ name }) => name),
    guards: guardsOf(state),
    capture: isCaptured(state.plan.medium),
  };
}

/** No model is called before it is known which checks pass on the folder as it is. */
export function advanceBaseline({ state, emit }: Loop): void {
  const { mode, setup } = state.start.commands;
  const needed = checksIn(state.start).length > 0 || (mode !== 'off' && setup !== null);
  if (state.stage === 'baseline' && !needed) emit({ type: 'baseline-checked', results: [] });
}

export function baselineStep({ state, emit, say }: Loop): Step {
  return {
    kind: 'checks',
    lane: 'integration',
    round: 0,
    role: 'baseline',
    task: () => ({ ...checksTask(state, null, state.start.snapshot), guards: [], capture: false }),
    conclude({ results }) {
      emit({ type: 'baseline-checked', results });
      if (results.length > 0)
        say({ lane: null, round: null, text: `Checks on the folder as it is: ${describeResults(results)}.` });
    },
  };
}

/** The checks and guards that block, as defects. Where the user accepted a guard, it stays accepted for those files. */
export function faultsIn(
  state: State,
  lane: Lane | null,
  { results, findings, capture }: ChecksResult,
): Defect[] {
  const failures = blockingChecks(state, lane).flatMap((check) => {
    const result = results.find(({ name }) => name === check.name);
    return result && result.status !== 'pass' ? [failure(check, result)] : [];
  });
  const objections = findings
    .map(({ guard, path, line, problem }) => ({ item: `guard:${guard}`, path, line, problem }))
    .filter(({ item, path }) => !state.excused.get(item)?.has(path));
  const mustShow = lane?.gates.has(captureCheck) ?? true;
  const path = capture?.files.at(-1) ?? globBase(state.plan.deliverable[0] ?? '');
  const unseen =
    mustShow && capture?.problem ? [{ item: captureCheck, path, line: null, problem: capture.problem }] : [];
  return [...failures, ...unseen, ...objections];
}

function failure({ name, run }: Check, { status, log, excerpt }: CheckResult): Defect {
  return {
    item: `check:${name}`,
    path: log,
    line: null,
    problem: `\`${run}\` ${statusWords[status]}.\n${excerpt}`,
  };
}

/** Gives an aspect an item for each check and guard among the defects. */
export function addGates({ state, emit }: Loop, lane: Lane, defects: readonly Defect[]): void {
  for (const { item } of defects) {
    const text =
      item === captureCheck
        ? 'Judges can be shown all of the work.'
        : isCheck(item)
          ? checksIn(state.start).flatMap(({ name, run }) =>
              item === `check:${name}` ? [`\`${run}\` passes.`] : [],
            )[0]
          : Object.entries(guardTexts).find(([guard]) => item === `guard:${guard}`)?.[1];
    if (text !== undefined && !lane.gates.has(item)) emit({ type: 'gate-added', lane: lane.id, item, text });
  }
}

/** Every later round and merge holds the same change, and must not ask again. */
export function excuse({ emit }: Loop, guard: Item, defects: readonly Defect[]): void {
  emit({ type: 'files-excused', item: guard.id, paths: defects.map(({ path }) => path) });
}
