import { expect } from '../../../core/errors';
import { agentStep, type ChecksResult, judgeRoot, type Step, toolsFor } from '../../../core/run/steps';
import { count } from '../../../core/text/format';
import type { Defect } from '../events';
import { buildForm } from '../forms/build';
import { critiqueForm } from '../forms/critique';
import { briefBuilder } from '../prompts/builder';
import { briefCritic } from '../prompts/critic';
import {
  currentRound,
  inPlay,
  itemIn,
  itemsOf,
  judgedItemsOf,
  type Lane,
  type Loop,
  nameOf,
  needsWork,
} from '../state';
import { addGates, checksTask, excuse, faultsIn } from './checks';
import { changedSince, evidenceThatCounts } from './evidence';
import { recordMeasurements, shortOfBars } from './measures';
import { withoutMinor } from './severity';
import { stallAfterRound } from './stalls';

export function builderStep(loop: Loop, lane: Lane): Step {
  const { state, emit } = loop;
  return agentStep(
    { lane: lane.id, round: currentRound(lane).number, role: 'builder' },
    buildForm(itemsOf(state, lane).map(({ id }) => id)),
    () => ({
      ...briefBuilder(state, lane),
      conversation: `${lane.id}/builder-${lane.builder}`,
      tools: toolsFor(state.start, 'write'),
      root: { kind: 'copy', name: lane.id, commit: lane.head },
      compareWith: [...new Set(itemsOf(state, lane).map((item) => changedSince(item, lane)))],
    }),
    ({ summary, evidence: claims, blocked }, { commit, changes }) => {
      const evidence = evidenceThatCounts(claims, (item) =>
        changes.get(changedSince(itemIn(state, { lane: lane.id, item }), lane)),
      );
      emit({
        type: 'build-returned',
        lane: lane.id,
        commit: expect(commit, 'a build'),
        summary,
        evidence,
        blocked,
      });
      if (blocked !== null) endRound(loop, lane, 'the builder is blocked');
    },
  );
}

export function checksStep(loop: Loop, lane: Lane): Step {
  return {
    kind: 'checks',
    lane: lane.id,
    round: currentRound(lane).number,
    role: 'checks',
    task: () => checksTask(loop.state, lane, lane.head),
    conclude: (result) => moveGates(loop, lane, result),
  };
}

/** What a check or a guard raises is the round's only defect: no critic is paid, and no other item moves. */
function moveGates(loop: Loop, lane: Lane, result: ChecksResult): void {
  const { state, emit } = loop;
  const raised = faultsIn(state, lane, result);
  addGates(loop, lane, raised);
  const gates = [...lane.gates.values()];
  const defects = raised.filter(({ item }) => gates.some((gate) => gate.id === item && inPlay(gate)));
  emit({ type: 'build-checked', lane: lane.id, results: result.results, capture: result.capture, defects });
  recordMeasurements(
    loop,
    { on: `round ${currentRound(lane).number} of ${lane.id}`, commit: lane.head },
    result,
    defects,
  );
  for (const gate of gates) {
    const named = raised.filter(({ item }) => item === gate.id);
    if (gate.state === 'accepted' && named.length > 0) excuse(loop, gate, named);
    if (!inPlay(gate)) continue;
    if (named.length > 0)
      emit({ type: 'item-opened', ...nameOf(gate), defects: named, regressed: gate.state === 'closed' });
    else if (gate.state !== 'closed') emit({ type: 'item-closed', ...nameOf(gate) });
  }
  if (defects.length > 0 || !judgedItemsOf(state, lane).some(inPlay))
    endRound(loop, lane, count(defects.length, 'defect'));
}

export function criticStep(loop: Loop, lane: Lane): Step {
  const { state } = loop;
  const shown = judgedItemsOf(state, lane).filter(inPlay);
  return agentStep(
    { lane: lane.id, round: currentRound(lane).number, role: 'critic' },
    critiqueForm(state, lane.items),
    () => ({
      ...briefCritic(state, lane, shown),
      tools: toolsFor(state.start, 'read'),
      root: judgeRoot(state.start, lane.id, lane.head),
    }),
    (critique) => {
      const named = critique.defects.filter((defect) => shown.some(({ id }) => id === defect.item));
      const defects = [
        ...shortOfBars(state, lane.head, lane),
        ...withoutMinor(loop, named, lane.items, lane.head),
      ];
      moveItems(loop, lane, defects);
      endRound(loop, lane, count(defects.length, 'defect'));
    },
  );
}

/** The ledger: a named item is open, and an open one closes only when the critic and the evidence agree. */
function moveItems({ state, emit }: Loop, lane: Lane, defects: Defect[]): void {
  emit({ type: 'critique-returned', lane: lane.id, defects });
  const { evidence } = expect(currentRound(lane).build, 'a build');
  for (const item of judgedItemsOf(state, lane).filter(inPlay)) {
    const named = defects.filter((defect) => defect.item === item.id);
    const covered = item.measure !== undefined || evidence.some((place) => place.item === item.id);
    if (named.length > 0) {
      emit({ type: 'item-opened', ...nameOf(item), defects: named, regressed: item.state === 'closed' });
    } else if (item.state === 'open' && !covered) {
      emit({ type: 'item-unconfirmed', ...nameOf(item) });
    } else if (item.state !== 'closed') {
      emit({ type: 'item-closed', ...nameOf(item) });
    }
  }
}

function endRound(loop: Loop, lane: Lane, verdict: string): void {
  loop.emit({ type: 'round-ended', lane: lane.id });
  const left = itemsOf(loop.state, lane).filter(needsWork);
  const standing = left.length === 0 ? 'nothing open' : `${left.map(({ id }) => id).join(', ')} open`;
  const stall = stallAfterRound(loop, lane) ? 'stalled' : 'not stalled';
  loop.say({ lane: lane.id, round: currentRound(lane).number, text: `${verdict}; ${standing}; ${stall}` });
}
