import { expect } from '../../../core/errors';
import { agentStep, readingTools, type Step, writingTools } from '../../../core/steps';
import { count } from '../../../core/text';
import type { Defect } from '../events';
import { buildForm } from '../forms/build';
import { critiqueForm } from '../forms/critique';
import { briefBuilder } from '../prompts/builder';
import { briefCritic } from '../prompts/critic';
import { currentRound, inPlay, itemsOf, type Lane, type Loop, needsWork } from '../state';
import { changedSince, evidenceThatCounts } from './evidence';
import { stallAfterRound } from './stalls';

export function builderStep(loop: Loop, lane: Lane): Step {
  const { state, emit } = loop;
  return agentStep(
    { lane: lane.id, round: currentRound(lane).number, role: 'builder' },
    buildForm(lane.items),
    () => ({
      ...briefBuilder(state, lane),
      conversation: `${lane.id}/builder-${lane.builder}`,
      tools: writingTools,
      root: { kind: 'copy', name: lane.id, commit: lane.head },
      compareWith: [...new Set(itemsOf(state, lane).map((item) => changedSince(item, lane)))],
    }),
    ({ summary, evidence: claims, blocked }, { commit, changes }) => {
      const evidence = evidenceThatCounts(state, lane, claims, changes);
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

export function criticStep(loop: Loop, lane: Lane): Step {
  const { state } = loop;
  const shown = itemsOf(state, lane).filter(inPlay);
  return agentStep(
    { lane: lane.id, round: currentRound(lane).number, role: 'critic' },
    critiqueForm(state, lane.items),
    () => ({
      ...briefCritic(state, lane, shown),
      tools: readingTools,
      root: { kind: 'copy', name: lane.id, commit: lane.head },
    }),
    (critique) => {
      const defects = critique.defects.filter((defect) => shown.some(({ id }) => id === defect.item));
      moveItems(loop, lane, defects);
      endRound(loop, lane, count(defects.length, 'defect'));
    },
  );
}

/** The ledger: a named item is open, and an open one closes only when the critic and the evidence agree. */
function moveItems({ state, emit }: Loop, lane: Lane, defects: Defect[]): void {
  emit({ type: 'critique-returned', lane: lane.id, defects });
  const { evidence } = expect(currentRound(lane).build, 'a build');
  for (const item of itemsOf(state, lane).filter(inPlay)) {
    const named = defects.filter((defect) => defect.item === item.id);
    const covered = evidence.some((place) => place.item === item.id);
    if (named.length > 0) {
      emit({ type: 'item-opened', item: item.id, defects: named, regressed: item.state === 'closed' });
    } else if (item.state === 'open' && !covered) {
      emit({ type: 'item-unconfirmed', item: item.id });
    } else if (item.state !== 'closed') {
      emit({ type: 'item-closed', item: item.id });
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
