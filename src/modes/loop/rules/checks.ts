import { globBase } from '../../../core/paths';
import type { ChecksResult, ChecksTask, Guard, Step } from '../../../core/run/steps';
import { baselineStep, needsBaseline } from '../../shared/baseline';
import { blockingFailures, type CheckRecord, hasPassed, hasRun } from '../../shared/check-rule';
import { checksIn, checksOn, usualGuards } from '../../shared/checks';
import type { Defect } from '../events';
import { type Checked, isCheck, type Item, type Lane, type Loop, type State } from '../state';
import { measuresFor, nextAttempt, recordMeasurements } from './measures';

/** What checks and guards mean, on the snapshot, in a round and on a merge. */

const guardTexts: Record<Guard, string> = {
  checks: 'The checks test as much as they did.',
  copying: 'Nothing is copied from the reference.',
  appeal: 'Nothing in the work speaks to its judges.',
};

/** No panel can judge what it cannot see, so this works like a required check. */
export const captureCheck = 'check:capture';

function guardsOf({ start, plan }: State): Guard[] {
  const isOthers = plan.reference !== null && !/^route:/i.test(plan.reference);
  return [...usualGuards(start), ...(isOthers ? (['copying'] as const) : [])];
}

/**
 * What is known of the checks, for judging a merge or a round of an aspect. An aspect answers only for the builds that
 * its copy descends from: it cannot keep a check green that another aspect has fixed in a copy of its own.
 */
export function checkRecord(state: State, lane: Lane | null = null): CheckRecord {
  const [first, ...later] = state.checked;
  const counts = (each: Checked) =>
    !each.bent && (lane === null || each.lane === lane.id || lane.inherited.has(each));
  const gates = [...state.lanes.values()].flatMap((each) => [...each.gates.values()]);
  return {
    start: state.start,
    base: first?.results ?? [],
    earlier: later.filter(counts).flatMap(({ results }) => results),
    accepted: gates.flatMap(({ id, state: standing }) =>
      isCheck(id) && standing === 'accepted' ? [checkNameOf(id)] : [],
    ),
  };
}

const checkNameOf = (item: string) => item.slice('check:'.length);

/** The user may go on without a check that has never run. One that has judged the work cannot be set aside. */
export function mayAcceptCheck(state: State, item: string): boolean {
  const check = checksIn(state.start).find(({ name }) => name === checkNameOf(item));
  return check !== undefined && !check.required && !hasRun(checkRecord(state), check.name);
}

/** A check that has yet to pass must do so on the merged build, and then in the aspect that it is sent to. */
function isOwedBy(state: State, lane: Lane | null, name: string): boolean {
  return lane === null || lane.gates.has(`check:${name}`) || hasPassed(checkRecord(state, lane), name);
}

export function checksTask(state: State, lane: Lane | null, commit: string): ChecksTask {
  const hangs = (name: string) =>
    checkRecord(state).base.some((result) => result.name === name && result.status === 'timeout');
  return checksOn(state.start, commit, {
    copy: lane?.id ?? 'integration',
    checks: checksIn(state.start).filter(({ name }) => isOwedBy(state, lane, name) || !hangs(name)),
    guards: guardsOf(state),
    capture: state.start.medium.isCaptured,
    wholeDeliverable: mustShow(lane),
    ...measuring(state, lane),
  });
}

function measuring(state: State, lane: Lane | null): Pick<ChecksTask, 'measuring'> {
  const measures = measuresFor(state, lane);
  const record = checkRecord(state, lane);
  const mustPass = checksIn(state.start)
    .map(({ name }) => name)
    .filter((name) => hasPassed(record, name) && !record.accepted?.includes(name));
  return measures.length > 0 ? { measuring: { measures, attempt: nextAttempt(state), mustPass } } : {};
}

/** One aspect need not have all of the work, unless a merge without it was sent there. */
function mustShow(lane: Lane | null): boolean {
  return lane?.gates.has(captureCheck) ?? true;
}

/** No model is called before it is known which checks pass on the folder as it is. */
export function advanceBaseline({ state, emit }: Loop): void {
  if (state.phase === 'baseline' && !needsBaseline(state.start))
    emit({ type: 'baseline-checked', results: [] });
}

export function firstChecksStep(loop: Loop): Step {
  const store = (result: ChecksResult) => {
    loop.emit({ type: 'baseline-checked', results: result.results });
    recordMeasurements(loop, { on: 'the folder as it was', commit: loop.state.start.snapshot }, result, []);
  };
  return baselineStep(loop, 'integration', checkRecord, store, measuring(loop.state, null));
}

/** The checks and guards that block, as defects. Where the user accepted a guard, it stays accepted for those files. */
export function faultsIn(
  state: State,
  lane: Lane | null,
  { results, findings, capture, missing = [] }: ChecksResult,
): Defect[] {
  const owed = results.filter(({ name }) => isOwedBy(state, lane, name));
  const failures = blockingFailures(checkRecord(state, lane), owed).map(({ key, ...fault }) => ({
    item: key,
    ...fault,
  }));
  const objections = findings
    .map(({ guard, path, line, problem }) => ({ item: `guard:${guard}`, path, line, problem }))
    .filter(({ item, path }) => !state.excused.get(item)?.has(path));
  const path = capture?.files.at(-1) ?? globBase(state.plan.deliverable[0] ?? '');
  const uncaptured =
    mustShow(lane) && capture?.problem ? [{ path, line: null, problem: capture.problem }] : [];
  const unseen = [...uncaptured, ...missing].map((fault) => ({ item: captureCheck, ...fault }));
  return [...failures, ...unseen, ...objections];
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
