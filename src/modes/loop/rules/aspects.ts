import type { Step } from '../../../core/run/steps';
import { itemsOf, type Lane, laneOf, type Loop, needsWork, type State } from '../state';
import { builderStep, checksStep, criticStep } from './round';
import { atCap, stallAspect } from './stalls';

/** Starts each aspect that can start, and takes each that is between rounds into its next one or to its end. */
export function advanceAspects(loop: Loop): void {
  const { state, emit } = loop;
  if (state.phase === 'baseline') return;
  for (const lane of state.lanes.values()) {
    if (lane.phase === 'waiting' && lane.after.length === 0) {
      emit({ type: 'aspect-entered', lane: lane.id, commit: state.start.snapshot, conflicts: [] });
    }
    if (lane.phase !== 'between-rounds' || lane.halted) continue;

    if (!itemsOf(state, lane).some(needsWork)) {
      if (!state.stalls.some((stall) => stall.lane === lane.id)) emit({ type: 'aspect-done', lane: lane.id });
    } else if (atCap(state, lane)) {
      stallAspect(loop, lane, 'round-cap');
    } else if (!state.stalls.some((stall) => stall.lane === null)) {
      emit({ type: 'round-started', lane: lane.id });
    }
  }
}

export function aspectSteps(loop: Loop): Step[] {
  return [...loop.state.lanes.values()].flatMap((lane) => {
    if (lane.phase === 'building') return [builderStep(loop, lane)];
    if (lane.phase === 'checking') return [checksStep(loop, lane)];
    if (lane.phase === 'critiquing') return [criticStep(loop, lane)];
    return lane.phase === 'waiting' && unfinishedPredecessors(loop.state, lane).length === 0
      ? [entryStep(loop, lane)]
      : [];
  });
}

export function unfinishedPredecessors(state: State, lane: Lane): string[] {
  return lane.after.filter((id) => laneOf(state, id).phase !== 'done');
}

function entryStep({ state, emit }: Loop, lane: Lane): Step {
  return {
    kind: 'merge',
    lane: lane.id,
    round: 1,
    role: 'merge',
    task: () => ({
      copy: lane.id,
      parts: [...state.lanes.values()]
        .filter(({ id }) => lane.after.includes(id))
        .map(({ id, head }) => ({ name: id, commit: head })),
      onConflict: 'first-wins',
    }),
    conclude: ({ commit, conflicts }) => emit({ type: 'aspect-entered', lane: lane.id, commit, conflicts }),
  };
}
