import { expect } from '../../../core/errors';
import { agentStep, judgeRoot, type Step, toolsFor } from '../../../core/run/steps';
import { count } from '../../../core/text/format';
import { awaitsComparison } from '../contest/state';
import type { Defect } from '../events';
import { critiqueForm } from '../forms/critique';
import { integrationForm } from '../forms/integration';
import { crossCutting } from '../plan/schema';
import { briefMergeCritic } from '../prompts/critic';
import { briefIntegrator } from '../prompts/integrator';
import { bendsChecks, isGuard, lanesAtWorkSince, type Loop, mergedCommit, type State } from '../state';
import { checksTask, faultsIn } from './checks';
import { recordMeasurements, shortOfBars } from './measures';
import { sendBack, unaccepted } from './send-back';
import { withoutMinor } from './severity';

const lane = 'integration';

/** Integration waits for every aspect and every decision. */
export function advanceIntegration(loop: Loop): void {
  const { state, emit } = loop;
  const allDone = [...state.lanes.values()].every(({ phase }) => phase === 'done');
  const isHeld = state.stalls.length > 0 || (state.contest !== null && awaitsComparison(state.contest));
  if (state.phase === 'aspects' && allDone && !isHeld) emit({ type: 'integration-started' });
  if (state.phase === 'integrating' && !needsIntegrator(state)) emit({ type: 'merge-integrated' });
  if (state.phase === 'reviewing' && !needsCritic(state)) judgeMerge(loop, []);
}

/** A contest's aspects start from a whole, so there are seams only if several of them have changed it. */
function needsIntegrator(state: State): boolean {
  return (state.contest ? lanesAtWorkSince(state, state.merges.length - 1).length : state.lanes.size) > 1;
}

/** A lone aspect's critic has had the whole rubric. In a contest there may have been none, and no judge checks facts. */
function needsCritic({ plan, contest, lanes }: State): boolean {
  const wasCritiqued = lanes.get(plan.aspects[0]?.id ?? '')?.rounds.some(({ defects }) => defects !== null);
  return plan.aspects.length > 1 || (contest !== null && !wasCritiqued);
}

export function mergeStep({ state, emit }: Loop): Step {
  const previous = state.whole;
  const heads = [...state.lanes.values()].map(({ id, head }) => ({ name: id, commit: head }));
  return {
    kind: 'merge',
    ...stepName(state, 'merge'),
    task: () => ({
      copy: lane,
      parts: previous ? [{ name: lane, commit: previous }, ...heads] : heads,
      onConflict: 'mark',
    }),
    conclude: ({ commit, conflicts }) => emit({ type: 'aspects-merged', commit, conflicts }),
  };
}

export function integratorStep(loop: Loop): Step {
  const { state, emit } = loop;
  return agentStep(
    stepName(state, 'integrator'),
    integrationForm(state),
    () => ({
      ...briefIntegrator(state),
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: lane, commit: mergedCommit(state) },
    }),
    ({ summary, conflicts }, { commit }) => {
      emit({ type: 'integrator-returned', commit: expect(commit, 'a merged build'), summary });
      const defects = conflicts.map(({ item, path, problem }) => ({ item, path, line: null, problem }));
      const lost = unaccepted(state, defects);
      if (lost.length > 0) judgeMerge(loop, lost);
      else emit({ type: 'merge-integrated' });
    },
  );
}

export function mergeChecksStep(loop: Loop): Step {
  const { state, emit } = loop;
  return {
    kind: 'checks',
    ...stepName(state, 'checks'),
    task: () => checksTask(state, null, mergedCommit(state)),
    conclude(result) {
      const accepted = ({ item }: Defect) =>
        isGuard(item) && state.lanes.get(crossCutting)?.gates.get(item)?.state === 'accepted';
      const defects = faultsIn(state, null, result).filter((defect) => !accepted(defect));
      emit({
        type: 'merge-checked',
        results: result.results,
        capture: result.capture,
        passed: defects.length === 0,
        bent: bendsChecks(defects),
      });
      const commit = mergedCommit(state);
      recordMeasurements(
        loop,
        { on: `merge ${state.merges.length}`, commit, isMerge: true },
        result,
        defects,
      );
      const blocking = defects.length > 0 ? defects : unaccepted(state, shortOfBars(state, commit));
      if (blocking.length > 0) judgeMerge(loop, blocking);
    },
  };
}

export function mergeCriticStep(loop: Loop): Step {
  const { state } = loop;
  return agentStep(
    stepName(state, 'critic'),
    critiqueForm(state, [...new Set([...state.items.keys(), crossCutting])]),
    () => ({
      ...briefMergeCritic(state),
      tools: toolsFor(state.start, 'read'),
      root: judgeRoot(state.start, lane, mergedCommit(state)),
    }),
    ({ defects }) => {
      const found = unaccepted(state, defects);
      judgeMerge(
        loop,
        withoutMinor(loop, found, [...new Set(found.map(({ item }) => item))], mergedCommit(state)),
      );
    },
  );
}

function judgeMerge(loop: Loop, defects: Defect[]): void {
  const items = [...new Set(defects.map(({ item }) => item))].join(', ');
  const { contest, slices } = loop.state;
  const next = contest ? 'plays the best build' : slices.length > 0 ? 'goes to the panel' : 'has passed';
  const consequence = defects.length === 0 ? `the merge ${next}` : `${items} sent back`;
  loop.say({
    lane,
    round: loop.state.merges.length,
    text: `${count(defects.length, 'defect')}; ${consequence}`,
  });
  if (defects.length === 0) loop.emit({ type: 'merge-passed' });
  else sendBack(loop, 'integration', defects);
}

function stepName(state: State, role: string) {
  return { lane, round: state.merges.length, role };
}
